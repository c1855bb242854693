#include "harness/targets/mysql/client/server_port.h"

namespace fernbench::targets {

Status ServerPort::prepare(const workload::OwnStatement& statement) {
    if (!prepared_.contains(&statement)) {
        prepared_.emplace(&statement, FB_TRY(connection_.prepare(statement.text)));
    }
    return {};
}

Result<std::uint64_t> ServerPort::run(const workload::BoundStatement& bound, bool mustCount) {
    // A type matters only to a whole number.
    static const schema::ColumnType signedType{.length = 8};
    static const schema::ColumnType unsignedType{.length = 8, .isUnsigned = true};
    parameters_.clear();
    for (const schema::Value& value : bound.values) {
        const auto* whole = std::get_if<Int128>(&value);
        parameters_.push_back(
            {whole != nullptr && *whole > INT64_MAX ? &unsignedType : &signedType, &value});
    }
    return connection_.execute(prepared_.at(bound.statement), parameters_, mustCount);
}

} // namespace fernbench::targets
