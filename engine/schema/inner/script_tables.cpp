#include "engine/schema/inner/script_tables.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "engine/schema/inner/table_fitter.h"

#include <algorithm>
#include <set>

namespace fernbench::schema {
namespace {

bool isServersOwn(const ScriptTable& table) {
    return table.database == "mysql" || table.database == "sys" ||
           table.database == "performance_schema";
}

} // namespace

// The database that a script starts in is unknown, so it may be any that the script names.
ScriptTable* ScriptTables::find(const TableName& name, bool ignoresCase) {
    const std::string& database = name.database.empty() ? database_ : name.database;
    ScriptTable* best = nullptr;
    const auto [first, last] = byName_.equal_range(lowered(name.table));
    for (auto entry = first; entry != last; ++entry) {
        ScriptTable& table = *entry->second;
        const bool isSame = table.database == database && table.draft.name == name.table;
        const bool isLike = database.empty() || table.database.empty() ||
                            equalIgnoringCase(table.database, database);
        if ((ignoresCase ? isLike : isSame) && (best == nullptr || table.isTemporary)) {
            best = &table;
        }
    }
    return best;
}

ScriptTable* ScriptTables::find(const TableName& name) {
    return find(name, false);
}

Result<ScriptTable*> ScriptTables::require(const TableName& name) {
    for (const bool ignoresCase : {false, true}) {
        if (ScriptTable* table = find(name, ignoresCase)) {
            return table;
        }
    }
    return invalid(ErrorKind::NoSuchTable, "table '{}' is not defined above", name.table);
}

ScriptTable& ScriptTables::add(const TableName& name, bool isTemporary, int line) {
    tables_.push_back(
        {name.database.empty() ? database_ : name.database, isTemporary, {name.table, line}});
    byName_.emplace(lowered(name.table), std::prev(tables_.end()));
    return tables_.back();
}

Result<TableDraft> ScriptTables::copyOf(const TableDraft& model) {
    constexpr std::size_t copiedBytesLimit = 16 * mebibyte;
    constexpr std::size_t bytesOfAWord = 16;
    if (copiedBytes_ > copiedBytesLimit) {
        return invalid(ErrorKind::BadTable,
                       "the definitions that LIKE copies are larger than {} MiB",
                       copiedBytesLimit / mebibyte);
    }
    for (const ColumnDraft& draft : model.columns) {
        const auto* text = std::get_if<std::string>(&draft.column.defaultValue);
        for (const std::string& choice : draft.column.type.choices) {
            copiedBytes_ += choice.size() + 3;
        }
        copiedBytes_ += draft.column.name.size() + (text != nullptr ? text->size() : 0) +
                        (1 + draft.losses.size()) * bytesOfAWord;
    }
    for (const KeyDraft& key : model.keys) {
        copiedBytes_ += key.name.size() + key.parts.size() * bytesOfAWord;
    }
    return model;
}

ScriptTables::Place ScriptTables::unlist(const ScriptTable& table) {
    auto entry = byName_.lower_bound(lowered(table.draft.name));
    while (&*entry->second != &table) {
        ++entry;
    }
    const Place place = entry->second;
    byName_.erase(entry);
    return place;
}

Status ScriptTables::rename(ScriptTable& table, const TableName& name) {
    if (const ScriptTable* other = find(name);
        other != nullptr && other != &table && other->isTemporary == table.isTemporary) {
        return invalid(ErrorKind::TableExists, "there is a table '{}' already", name.table);
    }
    byName_.emplace(lowered(name.table), unlist(table));
    table.database = name.database.empty() ? database_ : name.database;
    table.draft.name = name.table;
    return {};
}

void ScriptTables::drop(const ScriptTable& table) {
    tables_.erase(unlist(table));
    hasDropped_ = true;
}

void ScriptTables::dropDatabase(const std::string& database) {
    for (auto table = tables_.begin(); table != tables_.end();) {
        if (const ScriptTable& one = *table++; one.database == database) {
            drop(one);
        }
    }
}

/// Temporary tables too, which end with the script. They stay if there is nothing else.
void ScriptTables::leaveOutServersOwn(Notices& notices) {
    const auto isUsers = [](const ScriptTable& t) { return !t.isTemporary && !isServersOwn(t); };
    if (std::ranges::none_of(tables_, isUsers)) {
        return;
    }
    for (auto next = tables_.begin(); next != tables_.end();) {
        if (const ScriptTable& table = *next++; !isUsers(table)) {
            notices.note(
                table.draft.line,
                table.isTemporary
                    ? fmt::format("table '{}' is left out, since it is temporary", table.draft.name)
                    : fmt::format("the server's own tables in '{}' are left out", table.database));
            drop(table);
        }
    }
}

/// All tables go into one database, where letter case does not count.
Status ScriptTables::tellApart(Notices& notices) {
    std::set<std::string> taken;
    for (ScriptTable& table : tables_) {
        std::string& name = table.draft.name;
        if (taken.insert(lowered(name)).second) {
            continue;
        }
        if (notices.isStrict()) {
            return invalid(ErrorKind::TableExists, "line {}: table '{}' is defined twice",
                           table.draft.line, name);
        }
        std::string other = table.database + "_" + name;
        for (int number = 2; other.starts_with('_') || other.size() > nameLimit ||
                             byName_.contains(lowered(other)) || taken.contains(lowered(other));
             ++number) {
            other = fmt::format("t{}_{}", number, excerpt(name));
        }
        taken.insert(lowered(other));
        notices.note(
            table.draft.line,
            fmt::format("another table is named '{}' too, so this one becomes '{}'", name, other));
        name = other;
    }
    return {};
}

Result<Dump> ScriptTables::finish(Notices& notices, std::optional<Error> fault) {
    if (notices.tolerance() == Tolerance::Tables) {
        leaveOutServersOwn(notices);
    }
    FB_TRY(tellApart(notices));
    Dump dump;
    for (const ScriptTable& table : tables_) {
        Notices own(notices.tolerance());
        Result<TableSchema> fitted =
            table.fault ? Failure(*table.fault) : fitTable(table.draft, own);
        if (fitted) {
            dump.tables.push_back(std::move(*fitted));
            notices.take(std::move(own));
            for (const ColumnDraft& column : table.draft.columns) {
                if (column.isBit) {
                    dump.bitColumns.emplace_back(table.draft.name, column.column.name);
                }
            }
            continue;
        }
        if (notices.tolerance() != Tolerance::Tables) {
            return Failure(fitted.error());
        }
        fault = dump.leftOut.empty() ? fitted.error() : fault;
        dump.leftOut.emplace(table.draft.name, fitted.error());
        std::string_view cause = fitted.error().message;
        const std::string ownLine = fmt::format("line {}: ", table.draft.line);
        cause.remove_prefix(cause.starts_with(ownLine) ? ownLine.size() : 0);
        notices.note(table.draft.line,
                     fmt::format("table '{}' is left out: {}", table.draft.name, cause));
    }
    if (dump.tables.empty()) {
        return fault ? Failure(*fault)
                     : invalid(ErrorKind::EmptyStatement, "{}",
                               hasDropped_ ? "each table that it makes is dropped again"
                                           : "there is no CREATE TABLE statement");
    }
    dump.notices = notices.all();
    return dump;
}

} // namespace fernbench::schema
