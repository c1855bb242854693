#include "harness/workload/phase_stream.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

std::uint64_t pickRow(Pick pick, RowNumbers numbers, std::uint64_t nth, Random& random) {
    const std::uint64_t count = std::max<std::uint64_t>(numbers.next - numbers.oldest, 1);
    switch (pick) {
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
    case Pick::Latest:
        break;
    }
    return numbers.oldest + count - 1 - random.zipfian(count);
}

/// Whether a column tells which row is meant, rather than what to write to it.
bool identifies(const Step& step, const schema::TableSchema& table, std::size_t column) {
    if (step.action == Action::Range) {
        return column ==
               (step.index ? table.indexes[*step.index].columns : table.primaryKey).front();
    }
    return step.pick == Pick::New || (step.action != Action::Scan && table.isKeyColumn(column));
}

} // namespace

PhaseStream::PhaseStream(const Workload& workload, std::size_t phase,
                         std::vector<RowNumbers>& numbers)
    : workload_(workload), phase_(workload.profile.phases[phase]),
      phaseSeed_(combineSeeds(workload.seed, phase)),
      limit_(phase_.rows ? phase_.rows : phase_.times), numbers_(numbers),
      doneByShare_(phase_.mix.size()) {}

Result<std::unique_ptr<PhaseStream>> PhaseStream::open(const Workload& workload, std::size_t phase,
                                                       std::vector<RowNumbers>& numbers) {
    std::unique_ptr<PhaseStream> stream(new PhaseStream(workload, phase, numbers));
    if (stream->phase_.loadsFile) {
        const std::size_t table = workload.stepsOf(stream->phase_).front()->table;
        stream->file_ = FB_TRY(CsvRows::open(workload.dataFile, workload.profile.tables[table],
                                             stream->phase_.hasHeader));
    }
    return stream;
}

std::optional<double> PhaseStream::progress() const {
    return phase_.duration ? std::nullopt : std::optional<double>(progress_);
}

// The operation that is furthest behind its share goes next, so the mix holds over any stretch.
const Operation& PhaseStream::chooseOperation(std::uint64_t& count) {
    const auto& operations = workload_.profile.operations;
    const auto sizeOf = [&](std::size_t share) {
        return operations[phase_.mix[share].operation].writes() ? *phase_.batch : 1;
    };
    const auto lead = [&](std::size_t share) {
        return static_cast<double>(2 * doneByShare_[share] + sizeOf(share)) /
               phase_.mix[share].weight;
    };
    std::size_t chosen = 0;
    for (std::size_t share = 1; share < phase_.mix.size(); ++share) {
        chosen = lead(share) < lead(chosen) ? share : chosen;
    }
    count = std::min(sizeOf(chosen), limit_.value_or(UINT64_MAX) - done_);
    doneByShare_[chosen] += count;
    return operations[phase_.mix[chosen].operation];
}

Result<bool> PhaseStream::nextFromFile(Transaction& transaction, std::uint64_t count) {
    Statement& statement = transaction.statements.front();
    std::size_t read = 0;
    while (read < count && FB_TRY(file_->next(statement.rows[read]))) {
        ++read;
    }
    statement.rows.resize(read);
    transaction.operations = read;
    numbers_[statement.step->table].next += read;
    progress_ = std::max<double>(progress_, file_->progress());
    return read > 0;
}

Result<bool> PhaseStream::next(Transaction& transaction) {
    std::unique_lock lock(mutex_);
    std::uint64_t count = 0;
    const Operation& operation = chooseOperation(count);
    const std::uint64_t serial = std::exchange(done_, done_ + count);
    if (limit_) {
        progress_ = static_cast<double>(done_) / static_cast<double>(*limit_);
    }
    transaction.operations = count;
    transaction.statements.resize(operation.steps.size());
    for (std::size_t i = 0; i < operation.steps.size(); ++i) {
        transaction.statements[i].step = &operation.steps[i];
        transaction.statements[i].rows.resize(count);
    }
    if (file_) {
        return nextFromFile(transaction, count);
    }
    thread_local std::vector<RowNumbers> before;
    before.clear();
    for (const Step& step : operation.steps) {
        RowNumbers& numbers = numbers_[step.table];
        before.push_back(numbers);
        if (step.pick == Pick::New) {
            numbers.next += count;
        } else if (step.pick == Pick::Oldest && step.action == Action::Delete) {
            numbers.oldest = std::min(numbers.oldest + count, numbers.next);
        }
    }
    lock.unlock();

    for (std::size_t i = 0; i < operation.steps.size(); ++i) {
        FB_TRY(fill(transaction.statements[i], before[i], combineSeeds(phaseSeed_ + i, serial)));
    }
    return count > 0;
}

Status PhaseStream::fill(Statement& statement, RowNumbers numbers, std::uint64_t salt) const {
    const Step& step = *statement.step;
    const schema::TableSchema& table = workload_.profile.tables[step.table];
    Random random(salt);
    for (std::size_t nth = 0; nth < statement.rows.size(); ++nth) {
        schema::Row& row = statement.rows[nth];
        row.resize(table.columns.size());
        const std::uint64_t number = pickRow(step.pick, numbers, nth, random);
        const std::uint64_t freshSeed = random.next();
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (identifies(step, table, column)) {
                FB_TRY(workload_.rowMaker.make(step.table, column, workload_.seed, number,
                                               row[column]));
            } else if (step.action == Action::Upsert ||
                       std::ranges::count(step.assignments, column, &schema::Assignment::column) >
                           0) {
                FB_TRY(workload_.rowMaker.make(step.table, column, freshSeed, number, row[column]));
            }
        }
    }
    return {};
}

} // namespace fernbench::workload
