// What the server says of itself: variables, SHOW and `information_schema`.
#pragma once

#include "engine/mysql/system/instance.h"
#include "engine/mysql/transaction/session_transaction.h"
#include "engine/mysql/values/result_set.h"

namespace fernbench::mysql {

/// The session that asks.
struct Asker {
    Instance& instance;
    Context& context;
    SessionTransaction& transaction;
    const Presence& presence;
};

/// `variable` is a SystemVariable. Its type is the same each time.
Result<Typed> readVariable(const syntax::Expr& variable, const Asker& asker);

/// A change of a system variable. Without a value, it gets its default.
struct VariableChange {
    const syntax::Set::Change* change = nullptr;
    std::optional<Typed> value;
};
/// All take effect, or none. A value that would ask for behaviour that we lack is error 1235.
Status setVariables(std::span<const VariableChange> changes, const Asker& asker);

/// It applies the LIKE, and leaves the WHERE and the LIMIT to the caller.
Result<MemoryTable> show(const syntax::Show& statement, const Asker& asker);
/// A table of `information_schema`, by its name in any case.
Result<MemoryTable> systemTable(std::string_view name, const Asker& asker);
/// Without columns for a statement that has no result.
Result<MemoryTable> maintain(const syntax::Maintenance& statement, const Asker& asker);

} // namespace fernbench::mysql
