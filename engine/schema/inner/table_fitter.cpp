#include "engine/schema/inner/table_fitter.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

/// Text takes 4 bytes a character here, so a key that fits in a narrower character set may not.
constexpr std::uint32_t keyRoom = 3072;

class TableFitter {
public:
    TableFitter(const TableDraft& draft, Notices& notices)
        : draft_(draft), notices_(notices), table_{draft.name},
          ofTable_(fmt::format(" of table '{}'", draft.name)) {}

    Result<TableSchema> run() && {
        FB_TRY(noteLosses());
        for (const ColumnDraft& column : draft_.columns) {
            table_.columns.push_back(column.column);
        }
        for (const KeyDraft& key : draft_.keys) {
            if (key.kind == KeyDraft::Kind::Primary) {
                FB_TRY(onLine(key.line, addPrimaryKey(key)));
            }
        }
        for (const KeyDraft& key : draft_.keys) {
            if (key.kind == KeyDraft::Kind::Secondary || key.kind == KeyDraft::Kind::Implied) {
                FB_TRY(onLine(key.line, addIndex(key)));
            }
        }
        FB_TRY(onLine(draft_.line, fitAutoIncrement()));
        FB_TRY(onLine(draft_.line, table_.validate()));
        return std::move(table_);
    }

private:
    Status noteLosses() {
        const auto note = [&](const Loss& loss, std::string_view owner) {
            return onLine(loss.line, notices_.leaveOut(loss, owner));
        };
        for (const ColumnDraft& column : draft_.columns) {
            const std::string owner = fmt::format(" of column '{}'", column.column.name);
            for (const Loss& loss : column.losses) {
                const bool isOpaque = column.column.type.kind == TypeKind::Blob;
                FB_TRY(note(loss, isOpaque ? owner + ofTable_ : owner));
            }
            FB_TRY(column.lostDefault ? note(*column.lostDefault, owner) : Status());
        }
        for (const KeyDraft& key : draft_.keys) {
            for (const Loss& loss : key.losses) {
                FB_TRY(note(loss, ofTable_));
            }
        }
        for (const ConstraintDraft& constraint : draft_.constraints) {
            FB_TRY(note(constraint.loss, ofTable_));
        }
        return draft_.partitionLine > 0 ? note({draft_.partitionLine, "partitioning"}, "")
                                        : Status();
    }

    Result<Index> indexOf(const KeyDraft& key) const {
        Index index{key.name, {}, key.isUnique, key.isClustering};
        for (const KeyPart& part : key.parts) {
            index.columns.push_back(FB_TRY(table_.findColumn(part.column)));
            const ColumnType& type = table_.columns[index.columns.back()].type;
            // A stored definition must read back as it was written.
            const bool isWhole = !notices_.isStrict() && type.isString() && !type.isLarge() &&
                                 part.prefix >= type.length;
            index.prefixes.push_back(isWhole ? 0 : part.prefix);
        }
        return index;
    }

    /// The characters of a text that the key holds; zero for another type.
    std::uint32_t heldBy(const Index& index, std::size_t part) const {
        const ColumnType& type = table_.columns[index.columns[part]].type;
        const std::uint32_t held = index.prefixes[part] > 0 ? index.prefixes[part] : type.length;
        return type.isString() ? std::min(held, type.length) : 0;
    }

    /// The most characters that each of its texts may have, so that the key fits.
    std::uint32_t roomForTexts(const Index& index) const {
        const auto bytesWith = [&](std::uint32_t most) {
            std::size_t bytes = 0;
            for (std::size_t part = 0; part < index.columns.size(); ++part) {
                const ColumnType& type = table_.columns[index.columns[part]].type;
                bytes +=
                    type.width() + std::min(heldBy(index, part), most) * (type.isBinary() ? 1 : 4);
            }
            return bytes;
        };
        std::uint32_t most = 0;
        for (std::uint32_t step = 2048; step > 0; step /= 2) {
            most += bytesWith(most + step) <= keyRoom ? step : 0;
        }
        return std::max(most, 1U);
    }

    /// A primary key holds whole columns, so a column that is too long for it is shortened.
    Status addPrimaryKey(const KeyDraft& key) {
        const Index given = FB_TRY(indexOf(key));
        table_.primaryKey = given.columns;
        if (std::ranges::any_of(given.prefixes, std::identity())) {
            FB_TRY(notices_.leaveOut(
                {key.line, "a prefix in the primary key", "it has the whole column"}, ofTable_));
        }
        if (notices_.isStrict()) {
            return {};
        }
        const Index whole{.columns = given.columns,
                          .prefixes = std::vector<std::uint32_t>(given.columns.size())};
        const std::uint32_t most = roomForTexts(whole);
        for (std::size_t part = 0; part < given.columns.size(); ++part) {
            Column& column = table_.columns[given.columns[part]];
            const ColumnType before = column.type;
            if (before.isLarge() ? given.prefixes[part] > 0 : heldBy(whole, part) > most) {
                column.type = {before.isBinary() ? TypeKind::Varbinary : TypeKind::Varchar,
                               std::min(before.length, most)};
                if (!conform(column.type, column.defaultValue)) {
                    column.defaultValue = Null();
                }
                FB_TRY(notices_.leaveOut(
                    {key.line,
                     fmt::format("the {} column '{}' in the primary key", before.toSql(),
                                 column.name),
                     fmt::format(
                         "it becomes {}, since a key holds {} bytes, at 4 bytes a character",
                         column.type.toSql(), keyRoom)},
                    ofTable_));
            }
        }
        return {};
    }

    /// Returns the columns that get a prefix, or a shorter one.
    std::vector<std::string> shorten(Index& index) {
        std::vector<std::string> shortened;
        const std::uint32_t most = roomForTexts(index);
        for (std::size_t part = 0; part < index.columns.size(); ++part) {
            const Column& column = table_.columns[index.columns[part]];
            const std::uint32_t held = heldBy(index, part);
            if (held > most || (column.type.isLarge() && index.prefixes[part] != held)) {
                index.prefixes[part] = std::min(held, most);
                shortened.push_back(fmt::format("'{}'({})", column.name, index.prefixes[part]));
            }
        }
        return shortened;
    }

    Status addIndex(const KeyDraft& key) {
        Index index = FB_TRY(indexOf(key));
        if (notices_.isStrict()) {
            return table_.addIndex(std::move(index));
        }
        const std::vector<std::string> shortened = shorten(index);
        const Status added = table_.addIndex(std::move(index));
        if (!added) {
            return notices_.leaveOut({key.line, fmt::format("the key '{}'", key.name),
                                      "it is left out: " + added.error().message},
                                     ofTable_);
        }
        if (shortened.empty()) {
            return {};
        }
        return notices_.leaveOut(
            {key.line,
             fmt::format("so long a key as '{}'{}, at 4 bytes a character,", key.name, ofTable_),
             fmt::format("it holds prefixes{}: {}", key.isUnique ? ", which must be unique" : "",
                         join(shortened, ", "))});
    }

    Status fitAutoIncrement() {
        for (std::size_t i = 0; i < table_.columns.size(); ++i) {
            Column& column = table_.columns[i];
            const bool leads = !table_.primaryKey.empty() && table_.primaryKey[0] == i;
            const bool isReal = column.type.isReal() && !notices_.isStrict();
            if (column.autoIncrement && (!leads || isReal)) {
                column.autoIncrement = false;
                FB_TRY(notices_.leaveOut(
                    {draft_.line,
                     fmt::format("AUTO_INCREMENT on '{}', which is not {},", column.name,
                                 leads ? "an integer" : "the first column of the primary key"),
                     "it becomes a plain column"}));
            }
        }
        return {};
    }

    const TableDraft& draft_;
    Notices& notices_;
    TableSchema table_;
    std::string ofTable_;
};

} // namespace

Result<TableSchema> fitTable(const TableDraft& draft, Notices& notices) {
    return TableFitter(draft, notices).run();
}

} // namespace fernbench::schema
