#include "engine/mysql/query/stages/window.h"

#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/query/sorting/sorter.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

/// So many sort buffers may one partition's arguments take.
constexpr std::size_t partitionBuffers = 32;

/// Computes the function for one partition's rows, in their order.
class Partition {
public:
    Partition(Environment& environment, const WindowPlan& plan, std::int64_t number)
        : environment_(environment), plan_(plan), number_(number) {}

    std::int64_t size() const { return static_cast<std::int64_t>(startsPeers_.size()); }

    /// Takes the reader's row and all after it in its partition. False if there is no other.
    bool load(Sorter::Reader& reader) {
        const std::string partition(reader.key().substr(0, ByteReader(reader.payload()).varint()));
        std::string peers;
        std::size_t bytes = 0;
        do {
            if (!reader.key().starts_with(partition)) {
                return true;
            }
            startsPeers_.push_back(startsPeers_.empty() || reader.key() != peers);
            peers = reader.key();
            if (!plan_.aggregate.arguments.empty()) {
                ByteReader record(reader.payload());
                record.varint();
                readRecord(record, arguments_.emplace_back());
                bytes += sizeof(Value) + reader.payload().size() - record.rest().size();
            }
            if (bytes > partitionBuffers * environment_.memoryBytes()) {
                return environment_.fail(refuse(
                    Errno::OutOfSortMemory,
                    "A window's partition takes over {} times sort_buffer_size", partitionBuffers));
            }
        } while (reader.next());
        return false;
    }

    void compute(std::int64_t row, const Value& fallback) {
        using enum WindowPlan::Function;
        if (startsPeers_[row]) {
            ++peerGroups_;
            peersStart_ = row;
            for (peersEnd_ = row + 1; peersEnd_ < size() && !startsPeers_[peersEnd_];) {
                ++peersEnd_;
            }
        }
        const std::int64_t first = frameEdge(plan_.frame.first, row, peersStart_);
        const std::int64_t end = frameEdge(plan_.frame.last, row + 1, peersEnd_);
        Value& out = plan_.aggregate.result.value();
        const Value null;
        switch (plan_.function) {
        case Aggregate:
            return tally(first, std::max(first, end));
        case RowNumber:
            out = Int128{row + 1};
            return;
        case Rank:
            out = Int128{peersStart_ + 1};
            return;
        case DenseRank:
            out = Int128{peerGroups_};
            return;
        case PercentRank:
            out = static_cast<double>(peersStart_) / std::max(1.0, static_cast<double>(size() - 1));
            return;
        case CumulativeShare:
            out = static_cast<double>(peersEnd_) / static_cast<double>(size());
            return;
        case Tile:
            out = Int128{tileOf(row)};
            return;
        case Lag:
            out = number_ <= row ? arguments_[row - number_] : fallback;
            return;
        case Lead:
            out = number_ < size() - row ? arguments_[row + number_] : fallback;
            return;
        case LastValue:
            out = first < end ? arguments_[end - 1] : null;
            return;
        case FirstValue:
        case NthValue:
            out = number_ <= end - first ? arguments_[first + number_ - 1] : null;
        }
    }

private:
    std::int64_t frameEdge(std::int64_t distance, std::int64_t row, std::int64_t peer) const {
        const std::int64_t from = plan_.frame.isRange ? peer : row;
        return from + std::clamp(distance, -from, size() - from);
    }

    // The first tiles have a row more than the others.
    std::int64_t tileOf(std::int64_t row) const {
        const std::int64_t rows = size() / number_;
        const std::int64_t larger = size() % number_;
        return 1 + (row < larger * (rows + 1) ? row / (rows + 1) : (row - larger) / rows);
    }

    void tally(std::int64_t first, std::int64_t end) {
        const Value any = Int128{1};
        const auto valueAt = [&](std::int64_t row) -> const Value& {
            return arguments_.empty() ? any : arguments_[row];
        };
        for (; talliedStart_ < first; ++talliedStart_) {
            if (talliedStart_ == talliedEnd_ ||
                !plan_.aggregate.remove(tally_, valueAt(talliedStart_))) {
                tally_ = {};
                talliedStart_ = talliedEnd_ = first;
                break;
            }
        }
        for (; talliedEnd_ < end && environment_.goesOn(); ++talliedEnd_) {
            plan_.aggregate.add(tally_, valueAt(talliedEnd_), environment_.context);
        }
        plan_.aggregate.finish(tally_);
    }

    Environment& environment_;
    const WindowPlan& plan_;
    std::int64_t number_;
    std::vector<bool> startsPeers_;
    Row arguments_;
    std::int64_t peerGroups_ = 0;
    std::int64_t peersStart_ = 0;
    std::int64_t peersEnd_ = 0;
    Tally tally_;
    std::int64_t talliedStart_ = 0;
    std::int64_t talliedEnd_ = 0;
};

class Windowed final : public Access {
public:
    Windowed(Environment& environment, AccessPtr input, WindowPlan plan, std::vector<Slot> carried)
        : environment_(environment), input_(std::move(input)), plan_(std::move(plan)),
          carried_(std::move(carried)) {}

    bool run(Visit<> next) override {
        const std::optional<std::int64_t> number = evaluateNumber();
        Sorter rows(environment_);
        if (!number || !sortInto(rows)) {
            return false;
        }
        Sorter::Reader ahead = rows.read();
        Sorter::Reader current = rows.read();
        Value fallback;
        for (bool hasMore = ahead.next(); hasMore;) {
            Partition partition(environment_, plan_, *number);
            hasMore = partition.load(ahead);
            for (std::int64_t row = 0; row < partition.size() && current.next(); ++row) {
                ByteReader record(current.payload());
                record.varint();
                readRecord(record, fallback); // The argument.
                readRecord(record, fallback);
                for (const Slot& slot : carried_) {
                    readRecord(record, slot.value());
                }
                partition.compute(row, fallback);
                if (!next()) {
                    return false;
                }
            }
        }
        return environment_.isWell();
    }

    void explain(Explanation& explanation) const override { input_->explain(explanation); }

private:
    std::optional<std::int64_t> evaluateNumber() {
        if (!plan_.number) {
            return 1;
        }
        const bool isDistance = plan_.function == WindowPlan::Function::Lag ||
                                plan_.function == WindowPlan::Function::Lead;
        const auto* number = std::get_if<Int128>(&plan_.number->evaluate());
        if (number == nullptr || *number < (isDistance ? 0 : 1)) {
            environment_.fail(
                refuse(Errno::WrongArguments, "Incorrect arguments to a window function"));
            return {};
        }
        return static_cast<std::int64_t>(std::min<Int128>(*number, INT64_MAX));
    }

    bool sortInto(Sorter& rows) {
        const Expressions& arguments = plan_.aggregate.arguments;
        const Value null;
        std::string key;
        std::string record;
        return input_->run([&] {
            key.clear();
            record.clear();
            appendSortKey(key, plan_.partition);
            appendVarint(record, key.size());
            appendSortKey(key, plan_.order);
            appendRecord(record, arguments.empty() ? null : arguments[0]->evaluate());
            appendRecord(record, plan_.fallback ? plan_.fallback->evaluate() : null);
            for (const Slot& slot : carried_) {
                appendRecord(record, slot.value());
            }
            return rows.add(key, record);
        });
    }

    Environment& environment_;
    AccessPtr input_;
    WindowPlan plan_;
    std::vector<Slot> carried_;
};

} // namespace

AccessPtr windowed(Environment& environment, AccessPtr input, WindowPlan plan,
                   std::vector<Slot> carried) {
    return std::make_unique<Windowed>(environment, std::move(input), std::move(plan),
                                      std::move(carried));
}

} // namespace fernbench::mysql
