#include "harness/workload/phase_stream.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {
namespace {

/// The step's share of the picks falls among the first rows, and the others on the rest.
std::uint64_t pickHotspot(const Step& step, std::uint64_t count, Random& random) {
    const auto hot = std::clamp<std::uint64_t>(
        static_cast<std::uint64_t>(step.hotRows * static_cast<double>(count)), 1, count);
    return hot == count || random.fraction() < step.hotPicks ? random.uniform(hot)
                                                             : hot + random.uniform(count - hot);
}

/// `startRows` is how many the table had as the phase began.
std::uint64_t pickRow(const Step& step, RowNumbers numbers, std::uint64_t startRows,
                      std::uint64_t serial, std::uint64_t nth, Random& random) {
    const std::uint64_t count = std::max<std::uint64_t>(numbers.next - numbers.oldest, 1);
    switch (step.pick) {
    case Pick::New:
        return numbers.next + nth;
    case Pick::Oldest:
        return numbers.oldest + nth;
    case Pick::Uniform:
        return numbers.oldest + random.uniform(count);
    case Pick::Zipfian: // The hot rows are spread over the table.
        return numbers.oldest + scramble(random.zipfian(count)) % count;
    case Pick::Pareto:
        return numbers.oldest + random.pareto(count);
    case Pick::Sequential:
        return numbers.oldest + (serial + nth) % count;
    case Pick::Hotspot:
        return numbers.oldest + pickHotspot(step, count, random);
    case Pick::Special:
        return numbers.oldest + random.special(count);
    case Pick::Exponential: { // As in YCSB, the hot stretch moves on with inserts, and does not
                              // grow.
        const double hot = step.hotRows * static_cast<double>(startRows > 0 ? startRows : count);
        return numbers.oldest + count - 1 -
               random.exponential(count, hot / -std::log1p(-step.hotPicks));
    }
    case Pick::Latest:
    case Pick::Same:
        break;
    }
    return numbers.oldest + count - 1 - random.zipfian(count);
}

/// Zero if the step's own limit holds.
std::uint64_t drawLimit(const Step& step, Random& random) {
    if (step.leastLimit == 0) {
        return 0;
    }
    const std::uint64_t choices = step.limit - step.leastLimit + 1;
    return step.leastLimit +
           (step.favoursShort ? random.zipfian(choices) : random.uniform(choices));
}

/// Whether a column tells which row is meant, rather than what to write to it.
bool identifies(const Step& step, const schema::TableSchema& table, std::size_t column) {
    if (step.action == Action::Range) {
        return column ==
               (step.index ? table.indexes[*step.index].columns : table.primaryKey).front();
    }
    return step.pick == Pick::New || (step.action != Action::Scan && table.isKeyColumn(column));
}

/// The main phase's first group goes on with the series of its head start.
std::uint64_t seedOfGroup(const Workload& workload, std::size_t phase, std::size_t group,
                          bool goesOn) {
    const std::uint64_t seed =
        combineSeeds(workload.seed, phase - (goesOn ? 1 : 0) + (group << 32));
    return phase == workload.profile.mainPhase && workload.draw != 0
               ? combineSeeds(seed, workload.draw)
               : seed;
}

} // namespace

std::uint64_t RowNumbering::take(const Workload& workload, std::size_t operation) {
    const std::vector<std::size_t>& tables = workload.sqlBinder.tablesAddedTo(operation);
    const std::uint64_t count = workload.profile.operations[operation].sql.newRows;
    if (tables.empty()) {
        return (byTable.back().next += count) - count;
    }
    std::uint64_t row = 0;
    for (const std::size_t table : tables) {
        row = std::max(row, byTable[table].next);
    }
    for (const std::size_t table : tables) {
        byTable[table].next = row + count;
    }
    return row;
}

PhaseStream::PhaseStream(const Workload& workload, std::size_t phase, RowNumbering& numbering,
                         std::size_t group)
    : workload_(workload), phase_(workload.profile.phases[phase]), group_(*phase_.groups()[group]),
      firstSerial_(
          phase == workload.profile.mainPhase && group == 0 ? workload.profile.headStartRows : 0),
      phaseSeed_(seedOfGroup(workload, phase, group, firstSerial_ > 0)),
      limit_(group > 0 ? std::nullopt : (phase_.rows ? phase_.rows : phase_.times)),
      startNumbers_(numbering.byTable), numbering_(numbering), doneByShare_(group_.mix.size()) {}

Result<std::unique_ptr<PhaseStream>> PhaseStream::open(const Workload& workload, std::size_t phase,
                                                       RowNumbering& numbering, std::size_t group) {
    std::unique_ptr<PhaseStream> stream(new PhaseStream(workload, phase, numbering, group));
    if (stream->phase_.loadsFile) {
        stream->file_ = FB_TRY(CsvRows::open(workload.dataFile, *workload.loadedTable(),
                                             workload.profile.file, workload.notations));
    }
    return stream;
}

std::optional<double> PhaseStream::progress() const {
    if (phase_.hasTimeLimit()) {
        const double elapsed = toSeconds(systemClock().now() - opened_);
        return std::clamp(elapsed / toSeconds(*phase_.duration), progress_.load(), 1.0);
    }
    return phase_.duration ? std::nullopt : std::optional<double>(progress_);
}

// The operation that is furthest behind its share goes next, so the mix holds over any stretch.
std::size_t PhaseStream::chooseOperation(std::uint64_t& count) {
    const auto& operations = workload_.profile.operations;
    const auto sizeOf = [&](std::size_t share) {
        const Operation& operation = operations[group_.mix[share].operation];
        return operation.sql.empty() && operation.writes() ? *group_.batch : 1;
    };
    const auto lead = [&](std::size_t share) {
        return static_cast<double>(2 * doneByShare_[share] + sizeOf(share)) /
               group_.mix[share].weight;
    };
    std::size_t chosen = 0;
    for (std::size_t share = 1; share < group_.mix.size(); ++share) {
        chosen = lead(share) < lead(chosen) ? share : chosen;
    }
    count = std::min(sizeOf(chosen), limit_.value_or(UINT64_MAX) - done_);
    doneByShare_[chosen] += count;
    return group_.mix[chosen].operation;
}

Result<bool> PhaseStream::nextFromFile(Transaction& transaction, std::uint64_t count) {
    Statement& statement = transaction.statements.front();
    std::size_t read = 0;
    while (read < count && FB_TRY(file_->next(statement.rows[read]))) {
        ++read;
    }
    statement.rows.resize(read);
    transaction.operations = read;
    numbering_.byTable[statement.step->table].next += read;
    progress_ = std::max<double>(progress_, file_->progress());
    return read > 0;
}

Result<bool> PhaseStream::next(Transaction& transaction) {
    std::unique_lock lock(numbering_.mutex);
    std::uint64_t count = 0;
    transaction.operation = chooseOperation(count);
    const Operation& operation = workload_.profile.operations[transaction.operation];
    const std::uint64_t serial = firstSerial_ + std::exchange(done_, done_ + count);
    if (limit_) {
        progress_ = static_cast<double>(done_) / static_cast<double>(*limit_);
    }
    transaction.operations = count;
    transaction.statements.resize(operation.steps.size());
    for (std::size_t i = 0; i < operation.steps.size(); ++i) {
        transaction.statements[i].step = &operation.steps[i];
        transaction.statements[i].rows.resize(count);
    }
    transaction.sql.clear();
    transaction.rollsBack = false;
    if (file_) {
        return nextFromFile(transaction, count);
    }
    if (!operation.sql.empty() && count > 0) {
        const SqlBinder::Occasion occasion{workload_.seed,
                                           combineSeeds(phaseSeed_ + numbering_.reruns, serial),
                                           numbering_.take(workload_, transaction.operation)};
        lock.unlock();
        transaction.rollsBack = FB_TRY(workload_.sqlBinder.bind(
            workload_.profile, transaction.operation, occasion, transaction.sql));
        return true;
    }
    thread_local std::vector<RowNumbers> before;
    before.clear();
    for (const Step& step : operation.steps) {
        RowNumbers& numbers = numbering_.byTable[step.table];
        before.push_back(numbers);
        if (step.pick == Pick::New) {
            numbers.next += count;
        } else if (step.pick == Pick::Oldest && step.action == Action::Delete) {
            numbers.oldest = std::min(numbers.oldest + count, numbers.next);
        }
    }
    lock.unlock();
    thread_local std::vector<std::uint64_t> picked;
    picked.resize(count);

    for (std::size_t i = 0; i < operation.steps.size(); ++i) {
        FB_TRY(fill(transaction.statements[i], before[i], serial,
                    combineSeeds(phaseSeed_ + i, serial), picked));
    }
    return count > 0;
}

Status PhaseStream::fill(Statement& statement, RowNumbers numbers, std::uint64_t serial,
                         std::uint64_t salt, std::vector<std::uint64_t>& picked) const {
    Random random(salt);
    if (const std::vector<Step>& variants = statement.step->variants; !variants.empty()) {
        statement.step = &variants[random.uniform(variants.size())];
    }
    const Step& step = *statement.step;
    const schema::TableSchema& table = workload_.profile.tables[step.table];
    statement.limit = drawLimit(step, random);
    const RowNumbers start = startNumbers_[step.table];
    for (std::size_t nth = 0; nth < statement.rows.size(); ++nth) {
        schema::Row& row = statement.rows[nth];
        row.resize(table.columns.size());
        const std::uint64_t number =
            step.pick == Pick::Same
                ? picked[nth]
                : pickRow(step, numbers, start.next - start.oldest, serial, nth, random);
        picked[nth] = number;
        const std::uint64_t freshSeed = random.next();
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (identifies(step, table, column)) {
                FB_TRY(workload_.rowMaker.make(step.table, column, workload_.seed, number,
                                               row[column]));
            } else if (const auto addend = step.addends.find(column);
                       addend != step.addends.end()) {
                row[column] = addend->second;
            } else if (step.action <= Action::Upsert ||
                       std::ranges::count(step.assignments, column, &schema::Assignment::column) >
                           0) {
                FB_TRY(workload_.rowMaker.make(step.table, column, freshSeed, number, row[column]));
            }
        }
    }
    return {};
}

} // namespace fernbench::workload
