#include "engine/mysql/wire/prepared_statements.h"

#include "engine/mysql/wire/characters.h"

namespace fernbench::mysql::wire {

Status PreparedStatements::prepare(Bytes text) {
    StatementText sent(text);
    const Prepared statement =
        FB_TRY(session_.prepare(FB_TRY(sent.rest(session_.context().variables.clientCharacters))));
    if (statement.columns.size() > UINT16_MAX) {
        session_.forget(statement.id);
        return refuse(Errno::TooManyColumns, "A prepared statement has at most {} columns",
                      UINT16_MAX);
    }
    statements_.insert_or_assign(statement.id, Bindings(statement.parameterCount));
    replies_.prepared(statement);
    return {};
}

Status PreparedStatements::execute(ByteReader packet) {
    const auto id = packet.fixed<std::uint32_t>();
    packet.take(5); // The kind of cursor, and a count that is always one.
    if (!packet.ok()) {
        return malformedPacket();
    }
    Bindings& bindings = *FB_TRY(find(id, "mysqld_stmt_execute"));
    values_.resize(std::max(values_.size(), bindings.count()));
    const std::span<Typed> values(values_.data(), bindings.count());
    boundBytes_ += packet.rest().size() + bindings.longDataBytes();
    Status read = bindings.read(packet, session_.context().variables.clientCharacters, values);
    forgetLongData(bindings);

    Result<Outcome> outcome =
        read ? session_.execute(id, values, replies_.begin(Replies::Rows::AsBinary))
             : Failure(std::move(read.error()));
    if (boundBytes_ > 4 * keptBufferBytes) {
        values_.clear();
        boundBytes_ = 0;
    }
    replies_.finish(FB_TRY(std::move(outcome)), false);
    return {};
}

Status PreparedStatements::reset(ByteReader packet) {
    forgetLongData(*FB_TRY(find(packet.fixed<std::uint32_t>(), "mysqld_stmt_reset")));
    replies_.ok();
    return {};
}

void PreparedStatements::addLongData(ByteReader packet) {
    const auto found = statements_.find(packet.fixed<std::uint32_t>());
    const auto parameter = packet.fixed<std::uint16_t>();
    if (packet.ok() && found != statements_.end()) {
        Bindings& bindings = found->second;
        const std::size_t others = longDataBytes_ - bindings.longDataBytes();
        bindings.addLongData(parameter, packet.rest(), packetLimitBytes - longDataBytes_);
        longDataBytes_ = others + bindings.longDataBytes();
    }
}

void PreparedStatements::close(ByteReader packet) {
    if (const auto found = statements_.find(packet.fixed<std::uint32_t>());
        found != statements_.end()) {
        forgetLongData(found->second);
        session_.forget(found->first);
        statements_.erase(found);
    }
}

void PreparedStatements::clear() {
    statements_.clear();
    longDataBytes_ = 0;
}

Result<Bindings*> PreparedStatements::find(std::uint32_t id, std::string_view command) {
    const auto found = statements_.find(id);
    if (found == statements_.end()) {
        return refuse(Errno::UnknownStatement,
                      "Unknown prepared statement handler ({}) given to {}", id, command);
    }
    return &found->second;
}

void PreparedStatements::forgetLongData(Bindings& bindings) {
    longDataBytes_ -= bindings.longDataBytes();
    bindings.forgetLongData();
}

} // namespace fernbench::mysql::wire
