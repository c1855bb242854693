// Writes an INSERT's or a REPLACE's rows, deals with those that are duplicates, and counts them.
#pragma once

#include "engine/mysql/change/assignments.h"
#include "engine/mysql/change/blind_upsert.h"

namespace fernbench::mysql {

class RowInserter {
public:
    /// The target gets the row that a new one collides with.
    RowInserter(Environment& environment, const syntax::Insert& statement, Source& target,
                bool countsFound);

    void begin();
    /// It may fill in the row's AUTO_INCREMENT.
    bool insert(Row& row);
    /// It also sets what LAST_INSERT_ID() gives.
    Outcome finish();

    std::uint64_t rowCount() const { return counts_.rows; }
    std::optional<std::size_t> autoIncrement() const { return autoIncrement_; }

    std::optional<Assignments> onDuplicate;
    std::optional<BlindUpsert> blindly;

private:
    struct Counts {
        std::uint64_t rows = 0;
        std::uint64_t inserted = 0;
        std::uint64_t duplicates = 0;
        std::uint64_t affected = 0;
        std::uint64_t firstGenerated = 0;
        std::uint64_t lastNumber = 0;
    };

    bool insertOrResolve(Row& row, bool generates);
    bool update(table::Conflict& conflict);
    bool isLastUniqueKey(ft::TreeId tree) const;
    bool noteInserted(const Row& row, bool generates);
    void noteNumber(const Row& row);

    Environment& environment_;
    const syntax::Insert& statement_;
    Source& target_;
    const table::Table& table_;
    bool countsFound_;
    std::optional<std::size_t> autoIncrement_;
    table::Transaction* writer_ = nullptr;
    bool isBlind_ = false;
    /// After `SET insert_id`, the number for the next row that needs one. Otherwise zero.
    Int128 forcedNumber_ = 0;
    Counts counts_;
};

} // namespace fernbench::mysql
