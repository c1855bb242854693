// A connection's commands on prepared statements.
#pragma once

#include "engine/mysql/wire/parameters.h"
#include "engine/mysql/wire/replies.h"

#include <unordered_map>

namespace fernbench::mysql::wire {

/// Each takes its packet after the command's byte. The caller sends an error that one returns.
class PreparedStatements {
public:
    PreparedStatements(Session& session, Replies& replies) : session_(session), replies_(replies) {}

    Status prepare(Bytes text);
    /// A request for a cursor is answered with the rows at once, as the protocol allows.
    Status execute(ByteReader packet);
    Status reset(ByteReader packet);
    // These two have no answer.
    void addLongData(ByteReader packet);
    void close(ByteReader packet);

    /// For when the session has forgotten them all.
    void clear();

private:
    Result<Bindings*> find(std::uint32_t id, std::string_view command);
    void forgetLongData(Bindings& bindings);

    Session& session_;
    Replies& replies_;
    std::unordered_map<std::uint32_t, Bindings> statements_;
    /// Of all the statements, which share `packetLimitBytes`.
    std::size_t longDataBytes_ = 0;
    std::vector<Typed> values_;
    /// What has passed through `values_`, whose strings may hold on to as much.
    std::size_t boundBytes_ = 0;
};

} // namespace fernbench::mysql::wire
