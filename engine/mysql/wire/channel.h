// A connection's packets, both ways. A small command and its answer take one system call each.
#pragma once

#include "engine/mysql/session/session.h"
#include "engine/mysql/wire/protocol.h"

#include <vector>

namespace fernbench::mysql::wire {

/// A buffer that has grown beyond this is given back after its command.
constexpr std::size_t keptBufferBytes = mebibyte;

/// The session's variables say how long it waits, and the session counts its bytes.
class Channel {
public:
    /// The socket must be a blocking one, and outlive the channel.
    Channel(int socket, Session& session);

    /// The next packet that comes is the first of an exchange.
    void startExchange() { sequence_ = 0; }
    /// A whole payload, valid until the next call. Memory grows with what arrives, not with what a
    /// header claims. Errors 1153 and 1156 can still be told to the client; after any error,
    /// nothing more can be received.
    Result<Bytes> receive(std::size_t limitBytes);

    /// Gives the buffer to append a payload to, which `endPacket` then frames.
    std::string& beginPacket() {
        packetStart_ = out_.size();
        out_.append(headerBytes, 0);
        return out_;
    }
    /// It sends what has gathered, if that is much.
    void endPacket();
    void flush();

    /// Once the client has gone or has been given up, all that is written is dropped.
    bool isLost() const { return isLost_; }

private:
    struct Header {
        std::size_t size = 0;
        std::uint8_t sequence = 0;
    };

    Header headerAt(std::size_t offset) const;
    /// Waits until so many bytes are unread. `patience` is for the first of them.
    bool gather(std::size_t size, Duration patience);
    bool receiveMore(Duration patience);
    void makeRoom();
    void skipPayload();
    void sendInParts();
    void send(Bytes bytes);

    int socket_;
    Session& session_;
    const Variables& variables_;
    Presence& presence_;
    std::uint8_t sequence_ = 0;
    bool isLost_ = false;

    std::vector<char> in_;
    std::size_t unreadStart_ = 0;
    std::size_t unreadEnd_ = 0;

    std::string out_;
    std::size_t packetStart_ = 0;
};

/// What a lost channel fails with.
Failure clientGone();

} // namespace fernbench::mysql::wire
