#include "engine/mysql/catalog/catalog.h"

#include "engine/base/text.h"
#include "engine/mysql/values/errors.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace fernbench::mysql {
namespace {

TableInfoPtr describeTable(const table::TablePtr& table) {
    auto info = std::make_shared<TableInfo>(TableInfo{table, table->database()});
    for (const schema::Column& column : table->schema().columns) {
        info->columns.push_back(describeColumn(column, table->traits().of(info->columns.size())));
    }
    return info;
}

std::string declaredTypeOf(const schema::ColumnType& type) {
    const std::string text = type.toSql();
    const std::size_t wordsEnd = type.choices.empty() ? text.size() : text.find('(');
    return lowered(text.substr(0, wordsEnd)) + text.substr(wordsEnd);
}

} // namespace

TableInfo::Column describeColumn(const schema::Column& column, const schema::ColumnTraits& traits) {
    TableInfo::Column described{typeOf(column.type), traits.defaultsToNow, traits.updatesToNow,
                                declaredTypeOf(column.type), traits.comment};
    if (const unsigned scale = column.type.scale;
        traits.meaning == schema::ColumnTraits::Meaning::Time) {
        described.type = scaledType(Kind::Time, scale);
        described.type.column = &column.type;
        described.declaredType = scale > 0 ? fmt::format("time({})", scale) : "time";
    } else if (traits.meaning == schema::ColumnTraits::Meaning::Year) {
        described.type = typeOf(yearColumn);
        described.declaredType = "year";
    }
    return described;
}

/// Orders names of tables, each after its database's, whatever their letter case.
struct TableNameOrder {
    using is_transparent = void;
    using Name = std::pair<std::string_view, std::string_view>;

    static int compare(std::string_view a, std::string_view b) {
        if (a.size() != b.size()) {
            return a.size() < b.size() ? -1 : 1;
        }
        const auto folded = [](char c) { return isLetter(c) ? c | 0x20 : c; };
        const auto [left, right] = std::ranges::mismatch(a, b, {}, folded, folded);
        return left == a.end() ? 0 : folded(*left) - folded(*right);
    }

    bool operator()(const Name& a, const Name& b) const {
        const int order = compare(a.second, b.second);
        return (order != 0 ? order : compare(a.first, b.first)) < 0;
    }
};

/// The tables that have been asked for since the definitions last changed.
struct Catalog::Known {
    std::shared_mutex mutex;
    std::uint64_t version = 0;
    /// A key refers to its value.
    std::map<TableNameOrder::Name, TableInfoPtr, TableNameOrder> tables;
};

Catalog::Catalog(table::Database& database)
    : database_(database), known_(std::make_unique<Known>()) {}
Catalog::~Catalog() = default;

std::uint64_t Catalog::version() const {
    return database_.definitionsVersion();
}

Result<std::string> Catalog::findDatabase(std::string_view name) const {
    if (equalIgnoringCase(name, informationSchema)) {
        return std::string(informationSchema);
    }
    if (std::optional<std::string> found = database_.findDatabase(name)) {
        return std::move(*found);
    }
    return refuse(Errno::UnknownDatabase, "Unknown database '{}'", excerpt(name));
}

std::vector<std::string> Catalog::databases() const {
    return database_.databases();
}

Result<TableInfoPtr> Catalog::find(const syntax::TableName& name, std::string_view current) const {
    const std::string_view databaseName = name.database.empty() ? current : name.database;
    if (databaseName.empty()) {
        return refuse(Errno::NoDatabaseSelected, "No database selected");
    }
    const std::uint64_t now = version();
    {
        const std::shared_lock lock(known_->mutex);
        const auto found = known_->tables.find(TableNameOrder::Name{databaseName, name.name});
        if (found != known_->tables.end() && known_->version >= now) {
            return found->second;
        }
    }
    const table::TablePtr table = database_.findTable(databaseName, name.name);
    if (!table) {
        return refuse(Errno::NoSuchTable, "Table '{}.{}' doesn't exist", excerpt(databaseName),
                      excerpt(name.name));
    }
    TableInfoPtr info = describeTable(table);
    const std::lock_guard lock(known_->mutex);
    if (known_->version < now) {
        known_->tables.clear();
        known_->version = now;
    }
    if (known_->version == now) {
        known_->tables.emplace(TableNameOrder::Name{info->database, info->schema().name}, info);
    }
    return info;
}

std::vector<TableInfoPtr> Catalog::tables(std::string_view databaseName) const {
    std::vector<TableInfoPtr> found;
    for (const table::TablePtr& table : database_.allTables()) {
        if (equalIgnoringCase(table->database(), databaseName)) {
            found.push_back(describeTable(table));
        }
    }
    std::ranges::sort(found, {}, [](const TableInfoPtr& info) -> const std::string& {
        return info->schema().name;
    });
    return found;
}

std::optional<std::uint64_t> Catalog::nextAutoIncrement(const TableInfo& table) const {
    return database_.nextNumber(*table.table);
}

} // namespace fernbench::mysql
