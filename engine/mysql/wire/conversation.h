// One client's commands, from its greeting to its end.
#pragma once

#include "engine/mysql/wire/handshake.h"
#include "engine/mysql/wire/prepared_statements.h"

namespace fernbench::mysql::wire {

class Conversation {
public:
    /// `isCutOff` may be set by any thread. No statement starts after that.
    Conversation(Instance& instance, Session& session, int socket,
                 std::optional<std::string> password, const std::atomic<bool>& isCutOff);

    /// Whether the client was let in.
    bool open();
    /// Answers commands until the connection ends. True if the client said that it was leaving.
    bool serve();

private:
    /// Tells the client how its login went.
    bool admit(Result<Login> login);
    /// Sends the answer, unless that is an error.
    Status answer(Command command, ByteReader packet);
    Status query(Bytes text);
    Status listFields(ByteReader packet);
    void tellStatistics();
    Status setOption(ByteReader packet);
    void restoreLoginsChoices();
    std::string inUtf8(Bytes text) const;

    Instance& instance_;
    Session& session_;
    Variables& variables_;
    const std::atomic<bool>& isCutOff_;
    Channel channel_;
    Replies replies_;
    Handshake handshake_;
    PreparedStatements statements_;
    Login login_;
    bool maySplit_ = false;
};

} // namespace fernbench::mysql::wire
