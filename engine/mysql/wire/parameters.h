// The values that a client binds to a prepared statement.
#pragma once

#include "engine/mysql/expression/variables.h"
#include "engine/mysql/values/errors.h"
#include "engine/mysql/values/type.h"

#include <map>
#include <vector>

namespace fernbench::mysql::wire {

Failure malformedPacket();

/// What the protocol remembers of one statement from packet to packet.
class Bindings {
public:
    explicit Bindings(std::size_t count) : count_(count) {}

    std::size_t count() const { return count_; }

    /// Adds to a parameter's long data. That command has no answer, so `read` tells of a fault.
    void addLongData(std::size_t parameter, Bytes part, std::size_t roomBytes);
    std::size_t longDataBytes() const { return longDataBytes_; }
    void forgetLongData();

    /// Reads what COM_STMT_EXECUTE has after its fixed fields into `count()` values. Their strings
    /// are used again, so that nothing is allocated for a parameter.
    Status read(ByteReader& reader, CharacterSet characters, std::span<Typed> values);

private:
    std::size_t count_;
    std::string types_; ///< Two bytes each, as last sent.
    std::map<std::size_t, std::string> longData_;
    std::size_t longDataBytes_ = 0;
    std::optional<Error> longDataError_;
};

} // namespace fernbench::mysql::wire
