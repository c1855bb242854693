#include "engine/table/inner/backfill.h"

#include "engine/table/inner/row_writer.h"

#include <span>

namespace fernbench::table {
namespace {

constexpr std::size_t rowsPerStep = 2048;
/// Writers may be waiting for the rows that a step has locked so far.
constexpr std::chrono::milliseconds lockTimeout{100};

struct ChangedRow {
    std::string key;
    std::optional<std::string> loadedValue;
};

/// Walks the rows of two snapshots side by side.
class RowComparison {
public:
    Status open(const std::optional<ft::Snapshot>& loaded, const ft::Snapshot& told,
                ft::TreeId tree) {
        if (loaded) {
            loaded_.emplace(FB_TRY(loaded->scan(tree)));
        }
        told_.emplace(FB_TRY(told.scan(tree)));
        FB_TRY(advance(loaded_));
        return advance(told_);
    }

    bool isAtEnd() const { return !loaded_ && !told_; }

    /// Passes a step's worth of rows, and gives those that differ.
    Result<std::vector<ChangedRow>> takeSome(std::uint64_t mostBytes) {
        std::vector<ChangedRow> changed;
        std::uint64_t bytes = 0;
        for (std::size_t rows = 0; rows < rowsPerStep && bytes < mostBytes && !isAtEnd(); ++rows) {
            const bool wasThere = loaded_ && (!told_ || loaded_->key() <= told_->key());
            const bool isThere = told_ && (!loaded_ || told_->key() <= loaded_->key());
            if (!wasThere || !isThere || loaded_->value() != told_->value()) {
                const ft::Cursor& row = wasThere ? *loaded_ : *told_;
                changed.push_back({std::string(row.key())});
                if (wasThere) {
                    changed.back().loadedValue = row.value();
                }
                bytes += row.key().size() + row.value().size();
            }
            FB_TRY(wasThere ? advance(loaded_) : Status());
            FB_TRY(isThere ? advance(told_) : Status());
            passed_ += isThere ? 1 : 0;
        }
        return changed;
    }

    /// Of the later snapshot's rows.
    double passed() const { return passed_; }

private:
    static Status advance(std::optional<ft::Cursor>& cursor) {
        if (cursor && !FB_TRY(cursor->next())) {
            cursor.reset();
        }
        return {};
    }

    std::optional<ft::Cursor> loaded_;
    std::optional<ft::Cursor> told_;
    double passed_ = 0;
};

/// Gives how many of the rows it has mended, which is at least one.
Result<std::size_t> mendSome(DatabaseParts& parts, const Table& table,
                             std::span<const ChangedRow> rows, std::uint64_t mostBytes) {
    WriteSet writes(parts, lockTimeout, true);
    const HeldTable& held = *FB_TRY(writes.hold(table));
    RowWriter writer(writes, true);
    schema::Row loaded;
    schema::Row now;
    std::size_t done = 0;
    for (; done < rows.size() && writes.batch().memoryBytes() < mostBytes; ++done) {
        const auto& [key, loadedValue] = rows[done];
        FB_TRY(loadedValue ? table.codec().readRow(key, *loadedValue, loaded) : Status());
        const bool exists = FB_TRY(writer.read(held, key, now));
        FB_TRY(writer.backfill(held, {key, loadedValue ? &loaded : nullptr},
                               {key, exists ? &now : nullptr}));
    }
    FB_TRY(writes.commit());
    return done;
}

} // namespace

Status backfill(DatabaseParts& parts, const Table& table, const std::optional<ft::Snapshot>& loaded,
                const ft::Snapshot& told, const Progress& progress) {
    const auto total = static_cast<double>(FB_TRY(told.estimateEntries(table.rowTree())));
    const std::uint64_t mostBytes =
        std::min(parts.store->options().memoryBytes / 16, 16 * mebibyte);
    RowComparison comparison;
    FB_TRY(comparison.open(loaded, told, table.rowTree()));
    std::vector<ChangedRow> changed;
    std::span<const ChangedRow> left;
    for (std::size_t size = rowsPerStep; !left.empty() || !comparison.isAtEnd();) {
        FB_TRY(report(progress, comparison.passed(), total));
        if (left.empty()) {
            changed = FB_TRY(comparison.takeSome(mostBytes));
            left = changed;
        }
        const Result<std::size_t> mended =
            left.empty()
                ? Result<std::size_t>(0)
                : mendSome(parts, table, left.first(std::min(size, left.size())), mostBytes);
        if (!mended && mended.error().isRetryable()) {
            size = size / 2 + 1;
        } else {
            left = left.subspan(FB_TRY(mended));
            size = std::min(2 * size, rowsPerStep);
        }
    }
    return {};
}

} // namespace fernbench::table
