// A phase's transactions. The series depends on the seed alone: threads only decide who runs which.
#pragma once

#include "harness/import/csv/csv_rows.h"
#include "harness/workload/experiment.h"

#include <mutex>

namespace fernbench::workload {

/// A step done for each of some rows. A row has the columns that the step needs: all for an insert
/// or an upsert, the key for a get or a delete, the key and the changed ones for an update, and
/// the index's first for a range.
struct Statement {
    const Step* step = nullptr;
    std::vector<schema::Row> rows;
    /// For a range, in place of the step's if it is set.
    std::uint64_t limit = 0;

    std::uint64_t rangeLimit() const { return limit > 0 ? limit : step->limit; }
};

/// The last value of the key's first column in a range with a span, which starts at that row.
inline schema::Value endOfSpan(const Step& step, const schema::TableSchema& table,
                               const schema::Row& start) {
    const std::size_t column = table.keyColumns(step.index).front();
    return std::min(table.columns[column].type.most(),
                    std::get<Int128>(start[column]) + step.span - 1);
}

/// Up to a batch of one operation. An operation that only reads, or is in SQL, comes singly.
struct Transaction {
    std::vector<Statement> statements;
    std::uint64_t operations = 0;
    /// Its place among the profile's operations.
    std::size_t operation = 0;
    /// In place of `statements`. There may be none, if each was to be repeated zero times.
    std::vector<BoundStatement> sql;
    /// After those it is rolled back on purpose, which is no error.
    bool rollsBack = false;

    bool isOwnSql() const { return statements.empty(); }
};

/// The row numbers of a table that are in use. They carry over from phase to phase.
struct RowNumbers {
    std::uint64_t oldest = 0;
    std::uint64_t next = 0;
};

/// Those of all tables, which the groups of a phase share.
struct RowNumbering {
    explicit RowNumbering(std::size_t tables) : byTable(tables + 1) {}

    /// The `row` of an operation in SQL. It is new in each table that the operation inserts into,
    /// whatever else has inserted there. The caller holds the mutex.
    std::uint64_t take(const Workload& workload, std::size_t operation);

    std::mutex mutex;
    /// The last is for the operations in SQL that insert into none of them.
    std::vector<RowNumbers> byTable;
    /// How often a phase has been run again. Own SQL then draws other values, or each random key
    /// that it inserts would be a duplicate.
    std::uint64_t reruns = 0;
};

/// Any thread may call any method.
class PhaseStream {
public:
    /// The numbering and the workload must outlive the stream. Only that of the phase's first group
    /// has an end. A phase's streams are all opened before any is read.
    static Result<std::unique_ptr<PhaseStream>> open(const Workload& workload, std::size_t phase,
                                                     RowNumbering& numbering,
                                                     std::size_t group = 0);

    /// Fills in the next transaction, reusing its memory; false at the end of a phase that has one.
    Result<bool> next(Transaction& transaction);

    /// The share handed out, or that of the time limit if it is more. Empty if the phase is timed.
    std::optional<double> progress() const;
    /// Its operations, if their number is known.
    std::optional<std::uint64_t> limit() const { return limit_; }

private:
    PhaseStream(const Workload& workload, std::size_t phase, RowNumbering& numbering,
                std::size_t group);

    std::size_t chooseOperation(std::uint64_t& count);
    Result<bool> nextFromFile(Transaction& transaction, std::uint64_t count);
    /// `picked` has the numbers of the rows of the step before, and then those of this one.
    Status fill(Statement& statement, RowNumbers numbers, std::uint64_t serial, std::uint64_t salt,
                std::vector<std::uint64_t>& picked) const;

    const Workload& workload_;
    const Phase& phase_;
    const Group& group_;
    const std::uint64_t firstSerial_; ///< The operations of its head start.
    const std::uint64_t phaseSeed_;
    const std::optional<std::uint64_t> limit_;
    const std::vector<RowNumbers> startNumbers_;
    const TimePoint opened_ = systemClock().now();
    std::atomic<double> progress_ = 0;

    /// Its mutex also guards the members below.
    RowNumbering& numbering_;
    std::vector<std::uint64_t> doneByShare_;
    std::uint64_t done_ = 0;
    std::optional<CsvRows> file_;
};

} // namespace fernbench::workload
