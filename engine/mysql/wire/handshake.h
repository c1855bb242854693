// The greeting, and a client's proof that it knows the password, by `mysql_native_password`.
#pragma once

#include "engine/mysql/wire/channel.h"

namespace fernbench::mysql::wire {

/// Who a client is, and what it asks for. The texts are in UTF-8.
struct Login {
    std::uint32_t capabilities = 0; ///< Those that both sides have.
    CharacterSet characters = CharacterSet::Utf8;
    std::string user;
    std::string database;
};

/// It sends neither the closing OK nor an error.
class Handshake {
public:
    /// Without a password, everybody is let in.
    Handshake(Channel& channel, std::optional<std::string> password)
        : channel_(channel), password_(std::move(password)) {}

    Result<Login> greet(std::uint32_t connectionId, std::uint16_t statusFlags);
    /// Reads COM_CHANGE_USER, after its first byte.
    Result<Login> changeUser(ByteReader packet, const Login& earlier);

private:
    void sendGreeting(std::uint32_t connectionId, std::uint16_t statusFlags);
    /// Asks again if the proof is by another method. `login` has its texts as they were sent.
    Result<Login> admit(Login login, Bytes proof, Bytes method);

    Channel& channel_;
    std::optional<std::string> password_;
    std::string challenge_;
};

} // namespace fernbench::mysql::wire
