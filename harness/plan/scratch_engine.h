// Our engine on a store of no lasting worth, to plan or try a profile's own statements.
#pragma once

#include "harness/plan/control.h"
#include "harness/plan/try_operation.h"

namespace fernbench::run {

/// One thread at a time may use it.
class ScratchEngine {
public:
    /// Makes the store if the folder has none.
    static Result<ScratchEngine> open(const std::string& folder);
    ScratchEngine(ScratchEngine&&) noexcept;
    ~ScratchEngine();

    Status createTables(const std::vector<schema::TableSchema>& tables);
    /// Makes a dump's tables, and gives each its rows from up to so many bytes of statements. False
    /// if the engine refused a definition.
    Result<bool> restore(const workload::NamedFile& dump, std::uint64_t bytesPerTable,
                         const Control& control);

    /// Parses and plans a statement. An error has MySQL's number.
    Status plan(const std::string& text);
    /// In the one session, so `BEGIN` and user variables last. A stop ends it as a failure.
    TriedStatement run(const workload::BoundStatement& bound, const Control& control);
    Status execute(std::string_view text);

private:
    struct Parts;
    explicit ScratchEngine(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace fernbench::run
