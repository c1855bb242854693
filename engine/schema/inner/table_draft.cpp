#include "engine/schema/inner/table_draft.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

using KeyKind = KeyDraft::Kind;

bool startsWithColumnsOf(const KeyDraft& key, const KeyDraft& implied) {
    const auto isSame = [](const KeyPart& a, const KeyPart& b) {
        return equalIgnoringCase(a.column, b.column) && a.prefix == b.prefix;
    };
    return key.kind != KeyKind::LeftOut &&
           std::ranges::mismatch(implied.parts, key.parts, isSame).in1 == implied.parts.end();
}

class TableAlterer {
public:
    TableAlterer(const TableDraft& before, const Alteration& alteration, int line)
        : before_(before), alteration_(alteration), line_(line), table_(before) {}

    Result<TableDraft> run() && {
        table_.isBinary = alteration_.isBinary.value_or(table_.isBinary);
        table_.partitionLine = alteration_.partitionLine.value_or(table_.partitionLine);
        FB_TRY(onLine(line_, checkSize()));
        FB_TRY(onLine(line_, dropAndRenameKeys()));
        FB_TRY(onLine(line_, dropAndChangeColumns()));
        for (const Alteration::ColumnClause& clause : alteration_.columns) {
            FB_TRY(onLine(clause.draft.line, placeColumn(clause)));
        }
        followColumns();
        for (const KeyDraft& key : alteration_.keys) {
            FB_TRY(onLine(key.line, addKey(key)));
        }
        settleKeyParts();
        dropNeedlessKeys();
        FB_TRY(nameKeys());
        std::ranges::copy(alteration_.constraints, std::back_inserter(table_.constraints));
        return std::move(table_);
    }

private:
    Status checkSize() const {
        if (table_.columns.size() + alteration_.columns.size() > draftPartLimit ||
            table_.keys.size() + table_.constraints.size() + alteration_.keys.size() +
                    alteration_.constraints.size() >
                draftPartLimit) {
            return invalid(ErrorKind::BadTable,
                           "table '{}' may have up to {} columns and {} indexes", table_.name,
                           columnLimit, indexLimit);
        }
        return {};
    }

    Result<std::size_t> placeOfKey(const std::string& name) const {
        if (const KeyDraft* key = before_.key(name)) {
            return key - before_.keys.data();
        }
        return invalid(ErrorKind::NoSuchIndex, "table '{}' has no index '{}'", table_.name, name);
    }

    /// A key without parts is one that has been dropped.
    Status dropAndRenameKeys() {
        for (const std::string& name : alteration_.droppedKeys) {
            table_.keys[FB_TRY(placeOfKey(name))].parts.clear();
        }
        for (const auto& [from, to] : alteration_.renamedKeys) {
            KeyDraft& key = table_.keys[FB_TRY(placeOfKey(from))];
            key.name = to;
            key.kind = key.kind == KeyKind::Implied ? KeyKind::Secondary : key.kind;
        }
        for (const std::string& name : alteration_.droppedConstraints) {
            std::erase_if(table_.constraints, [&](const ConstraintDraft& constraint) {
                return equalIgnoringCase(constraint.name, name);
            });
        }
        return {};
    }

    ColumnDraft inTablesCharacterSet(ColumnDraft draft) const {
        if (table_.isBinary && !draft.hasOwnCharacterSet) {
            draft.makeBinary();
        }
        draft.hasOwnCharacterSet = true;
        return draft;
    }

    Status dropAndChangeColumns() {
        for (const Alteration::ColumnClause& clause : alteration_.columns) {
            if (!clause.formerName.empty()) {
                table_.columns[FB_TRY(before_.placeOf(clause.formerName))] =
                    inTablesCharacterSet(clause.draft);
                newNames_[lowered(clause.formerName)] = clause.draft.column.name;
            }
        }
        for (const std::string& name : alteration_.droppedColumns) {
            table_.columns[FB_TRY(before_.placeOf(name))].column.name.clear();
            newNames_[lowered(name)].clear();
        }
        std::erase_if(table_.columns, [](const ColumnDraft& c) { return c.column.name.empty(); });
        return {};
    }

    Status placeColumn(const Alteration::ColumnClause& clause) {
        std::vector<ColumnDraft>& columns = table_.columns;
        const std::string& name = clause.draft.column.name;
        const bool isNew = clause.formerName.empty();
        const auto isNamesake = [&](const ColumnDraft& other) {
            return equalIgnoringCase(other.column.name, name);
        };
        if (std::ranges::count_if(columns, isNamesake) > (isNew ? 0 : 1)) {
            return invalid(ErrorKind::ColumnExists, "the name '{}' is used twice for a column",
                           name);
        }
        if (!isNew && !clause.isFirst && clause.after.empty()) {
            return {};
        }
        std::erase_if(columns, isNamesake);
        std::size_t place = clause.isFirst ? 0 : columns.size();
        if (!clause.after.empty()) {
            place = FB_TRY(table_.placeOf(clause.after)) + 1;
        }
        columns.insert(columns.begin() + static_cast<std::ptrdiff_t>(place),
                       inTablesCharacterSet(clause.draft));
        return {};
    }

    /// Keys follow a renamed column, and lose a dropped one unless another takes its name.
    void followColumns() {
        for (KeyDraft& key : table_.keys) {
            std::vector<KeyPart> parts;
            for (KeyPart& part : key.parts) {
                const auto changed = newNames_.find(lowered(part.column));
                if (changed == newNames_.end()) {
                    parts.push_back(std::move(part));
                } else if (const ColumnDraft* draft = successorOf(part.column, changed->second)) {
                    const ColumnType& type = draft->column.type;
                    const bool keepsPrefix =
                        type.isLarge() || (type.isString() && part.prefix < type.length);
                    parts.push_back({draft->column.name, keepsPrefix ? part.prefix : 0});
                }
            }
            key.parts = std::move(parts);
        }
        std::erase_if(table_.keys, [](const KeyDraft& key) { return key.parts.empty(); });
    }

    const ColumnDraft* successorOf(const std::string& name, const std::string& newName) const {
        const auto replacesIt = [&](const Alteration::ColumnClause& clause) {
            return clause.formerName.empty() && equalIgnoringCase(clause.draft.column.name, name);
        };
        const bool isReplaced =
            newName.empty() && std::ranges::any_of(alteration_.columns, replacesIt);
        return table_.column(isReplaced ? name : newName);
    }

    Status addKey(KeyDraft key) {
        for (KeyPart& part : key.parts) {
            if (!part.column.empty()) {
                part.column = table_.columns[FB_TRY(table_.placeOf(part.column))].column.name;
            }
        }
        if (key.kind == KeyKind::Primary) {
            key.name = primaryKeyName;
            const auto other = std::ranges::find(table_.keys, key.kind, &KeyDraft::kind);
            if (other != table_.keys.end()) {
                const bool isRestated = before_.key(primaryKeyName) != nullptr &&
                                        other->parts.size() == key.parts.size() &&
                                        startsWithColumnsOf(*other, key);
                return isRestated ? Status()
                                  : invalid(ErrorKind::BadKey, "table '{}' has two primary keys",
                                            table_.name);
            }
        }
        table_.keys.push_back(std::move(key));
        return {};
    }

    /// A primary key's columns stay NOT NULL after it has been dropped.
    void settleKeyParts() {
        const auto primary = std::ranges::find(table_.keys, KeyKind::Primary, &KeyDraft::kind);
        if (primary != table_.keys.end()) {
            for (const KeyPart& part : primary->parts) {
                table_.columns[*table_.placeOf(part.column)].column.nullable = false;
            }
        }
    }

    /// Whether the key starts with all of the other's columns, each of them whole.
    bool serves(KeyDraft key, const KeyDraft& implied) const {
        for (KeyPart& part : key.parts) {
            const ColumnDraft* draft = part.prefix > 0 ? table_.column(part.column) : nullptr;
            if (draft != nullptr && !draft->column.type.isLarge() &&
                part.prefix == draft->column.type.length) {
                part.prefix = 0;
            }
        }
        return startsWithColumnsOf(key, implied);
    }

    /// Of two foreign keys on the same columns, the later keeps its index.
    void dropNeedlessKeys() {
        std::vector<KeyDraft>& keys = table_.keys;
        for (auto key = keys.begin(); key != keys.end();) {
            const auto replacesIt = [&](const KeyDraft& other) {
                return &other != &*key && other.parts[0].column == key->parts[0].column &&
                       serves(other, *key);
            };
            const bool isNeedless =
                key->kind == KeyKind::Implied && std::ranges::any_of(keys, replacesIt);
            key = isNeedless ? keys.erase(key) : key + 1;
        }
    }

    Status nameKeys() {
        std::map<std::string, int> uses{{lowered(primaryKeyName), 1}};
        for (const KeyDraft& key : table_.keys) {
            if (!key.name.empty() && key.kind != KeyKind::Primary &&
                uses[lowered(key.name)]++ > 0) {
                return invalid(ErrorKind::IndexExists,
                               "line {}: the name '{}' is used twice for an index", key.line,
                               key.name);
            }
        }
        for (KeyDraft& key : table_.keys) {
            const std::string& first = key.parts[0].column;
            const std::string stem = first.empty() ? "functional_index" : first;
            for (int attempt = 1; key.name.empty(); ++attempt) {
                const std::string name = attempt > 1 ? fmt::format("{}_{}", stem, attempt) : stem;
                key.name = uses[lowered(name)]++ == 0 ? name : "";
            }
        }
        return {};
    }

    const TableDraft& before_;
    const Alteration& alteration_;
    int line_;
    TableDraft table_;
    /// By the former name in lower case. Empty for a dropped column.
    std::map<std::string, std::string> newNames_;
};

} // namespace

void ColumnDraft::makeBinary() {
    TypeKind& kind = column.type.kind;
    if (kind == TypeKind::Char || kind == TypeKind::Varchar) {
        kind = kind == TypeKind::Char ? TypeKind::Binary : TypeKind::Varbinary;
    } else if (kind == TypeKind::Text && !column.type.isJson) {
        kind = TypeKind::Blob;
    }
    if (!conform(column.type, column.defaultValue)) {
        column.defaultValue = Null();
        lostDefault = {line, "so long a default"};
    }
}

const ColumnDraft* TableDraft::column(std::string_view columnName) const {
    const auto found = std::ranges::find_if(columns, [&](const ColumnDraft& draft) {
        return equalIgnoringCase(draft.column.name, columnName);
    });
    return found != columns.end() ? &*found : nullptr;
}

const KeyDraft* TableDraft::key(std::string_view keyName) const {
    const auto found = std::ranges::find_if(
        keys, [&](const KeyDraft& draft) { return equalIgnoringCase(draft.name, keyName); });
    return found != keys.end() ? &*found : nullptr;
}

Result<std::size_t> TableDraft::placeOf(std::string_view columnName) const {
    if (const ColumnDraft* found = column(columnName)) {
        return found - columns.data();
    }
    TableSchema names{name};
    for (const ColumnDraft& draft : columns) {
        names.columns.push_back({draft.column.name});
    }
    return names.findColumn(columnName);
}

Result<TableDraft> TableDraft::altered(const Alteration& alteration, int statementLine) const {
    return TableAlterer(*this, alteration, statementLine).run();
}

} // namespace fernbench::schema
