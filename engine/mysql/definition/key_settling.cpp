// A table's keys and its AUTO_INCREMENT column, by a server's rules.
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/definition/settling.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace fernbench::mysql {
namespace {

constexpr std::uint32_t keyBytesLimit = 3072;

std::uint32_t bytesPerUnit(const schema::ColumnType& type) {
    return type.isBinary() ? 1 : 4;
}

/// A prefix that is the whole column is none.
Result<schema::Index> indexOfKey(const schema::KeyDraft& key, const schema::TableSchema& table) {
    schema::Index index{key.name, {}, key.isUnique, key.isClustering};
    for (const schema::KeyPart& part : key.parts) {
        index.columns.push_back(FB_TRY(table.findColumn(part.column)));
        const schema::ColumnType& type = table.columns[index.columns.back()].type;
        if (type.isJson) {
            return unsupported("a key on the JSON column '{}'", part.column);
        }
        if (part.prefix > 0 && (!type.isString() || part.prefix > type.length)) {
            return refuse(Errno::BadPrefix,
                          "Incorrect prefix key: column '{}' is no string, or is shorter than {}",
                          part.column, part.prefix);
        }
        index.prefixes.push_back(part.prefix == type.length && !type.isLarge() ? 0 : part.prefix);
    }
    return index;
}

std::uint64_t bytesOfKey(const schema::Index& index, const schema::TableSchema& table) {
    std::uint64_t bytes = 0;
    for (std::size_t part = 0; part < index.columns.size(); ++part) {
        const schema::ColumnType& type = table.columns[index.columns[part]].type;
        const std::uint64_t units = index.prefixes[part] > 0 ? index.prefixes[part] : type.length;
        bytes += type.isString() ? units * bytesPerUnit(type) : type.width();
    }
    return bytes;
}

Error keyTooLong() {
    return errorOf(Errno::KeyTooLong,
                   "Specified key was too long; max key length is {} bytes, at 4 bytes a character",
                   keyBytesLimit);
}

Status settlePrimaryKey(const schema::Index& key, schema::TableSchema& table) {
    for (std::size_t part = 0; part < key.columns.size(); ++part) {
        const schema::Column& column = table.columns[key.columns[part]];
        if (key.prefixes[part] > 0) {
            return unsupported("a prefix of column '{}' in the primary key", column.name);
        }
        if (column.type.isLarge()) {
            return refuse(Errno::KeyNeedsPrefix,
                          "BLOB/TEXT column '{}' used in key specification without a key length",
                          column.name);
        }
    }
    table.primaryKey = key.columns;
    return bytesOfKey(key, table) > keyBytesLimit ? Failure(keyTooLong()) : Status();
}

Status settleIndex(schema::Index index, schema::TableSchema& table, Diagnostics& diagnostics) {
    FB_TRY(checkName("an index", index.name, Errno::BadIndexName));
    bool holdsLargeWhole = false;
    for (std::size_t part = 0; part < index.columns.size(); ++part) {
        holdsLargeWhole |=
            table.columns[index.columns[part]].type.isLarge() && index.prefixes[part] == 0;
    }
    if (holdsLargeWhole || bytesOfKey(index, table) > keyBytesLimit) {
        if (index.unique) {
            return unsupported("the unique key '{}' of more than {} bytes, at 4 bytes a character, "
                               "or on a whole TEXT or BLOB",
                               index.name, keyBytesLimit);
        }
        if (index.columns.size() > 1) {
            return Failure(keyTooLong());
        }
        const schema::ColumnType& type = table.columns[index.columns.front()].type;
        index.prefixes.front() = std::min(keyBytesLimit / bytesPerUnit(type), type.length);
        diagnostics.warn(keyTooLong(), Warning::Level::Note);
    }
    return table.addIndex(std::move(index));
}

/// An upsert that meets several rows changes the one of the first key in this order.
void sortAsMysql(schema::TableSchema& table) {
    const auto isNullable = [&](std::size_t column) { return table.columns[column].nullable; };
    std::multimap<std::tuple<bool, bool, bool>, schema::Index> byRank;
    for (const schema::Index& index : table.indexes) {
        byRank.emplace(std::tuple(!index.unique,
                                  index.unique && std::ranges::any_of(index.columns, isNullable),
                                  index.unique && !index.prefixes.empty()),
                       index);
    }
    std::ranges::transform(byRank, table.indexes.begin(),
                           [](const auto& ranked) { return ranked.second; });
}

Status checkAutoIncrement(const schema::TableSchema& table) {
    const auto found = std::ranges::find_if(table.columns, &schema::Column::autoIncrement);
    if (found == table.columns.end()) {
        return {};
    }
    const auto column = static_cast<std::size_t>(found - table.columns.begin());
    const bool leadsPrimaryKey = !table.primaryKey.empty() && table.primaryKey.front() == column;
    const bool leadsIndex = std::ranges::any_of(
        table.indexes, [&](const schema::Index& index) { return index.columns.front() == column; });
    if (std::ranges::count_if(table.columns, &schema::Column::autoIncrement) > 1 ||
        (!leadsPrimaryKey && !leadsIndex)) {
        return refuse(Errno::BadAutoIncrement,
                      "Incorrect table definition; there can be only one auto column and it must "
                      "be defined as a key");
    }
    return {};
}

} // namespace

Status settleKeys(const schema::TableDraft& draft, schema::TableSchema& definition,
                  Diagnostics& diagnostics) {
    if (draft.keys.size() >
        schema::indexLimit + (draft.key(schema::primaryKeyName) != nullptr ? 1 : 0)) {
        return refuse(Errno::TooManyKeys, "Too many keys specified; max {} keys allowed",
                      schema::indexLimit);
    }
    for (const schema::KeyDraft& key : draft.keys) {
        for (const schema::Loss& loss : key.losses) {
            diagnostics.warn(unsupported("{}; {}", loss.what, loss.instead).value());
        }
        schema::Index index = FB_TRY(indexOfKey(key, definition));
        FB_TRY(key.kind == schema::KeyDraft::Kind::Primary
                   ? settlePrimaryKey(index, definition)
                   : settleIndex(std::move(index), definition, diagnostics));
    }
    sortAsMysql(definition);
    return checkAutoIncrement(definition);
}

} // namespace fernbench::mysql
