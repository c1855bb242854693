#include "engine/schema/inner/alteration_reader.h"

#include "engine/base/text.h"
#include "engine/schema/inner/column_reader.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

bool isListed(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::any_of(
        names, [&](const std::string& other) { return equalIgnoringCase(other, name); });
}

auto clauseFor(std::vector<Alteration::ColumnClause>& clauses, std::string_view name) {
    return std::ranges::find_if(clauses, [&](const Alteration::ColumnClause& clause) {
        return equalIgnoringCase(clause.draft.column.name, name);
    });
}

} // namespace

void AlterationReader::addKey(KeyDefinition read) {
    if (read.key && read.isOnlyIfNew) {
        const KeyDraft& key = *read.key;
        const std::string_view own = key.name.empty() ? key.parts[0].column : key.name;
        const std::string_view name = key.kind == KeyDraft::Kind::Primary ? primaryKeyName : own;
        if (table_.key(name) != nullptr && !isListed(alteration_.droppedKeys, name)) {
            return;
        }
    }
    if (read.key) {
        alteration_.keys.push_back(std::move(*read.key));
    }
    if (read.constraint) {
        alteration_.constraints.push_back(std::move(*read.constraint));
    }
}

Status AlterationReader::readColumnClause(const std::optional<std::string>& formerName,
                                          bool isOptional) {
    const ColumnDefinition read = FB_TRY(readColumn(in_));
    const std::string& name = read.draft.column.name;
    Alteration::ColumnClause clause{formerName.value_or(name), read.draft, in_.accept("FIRST")};
    if (in_.accept("AFTER")) {
        clause.after = FB_TRY(in_.identifier("a column name"));
    }
    if (name.empty()) {
        return invalid(ErrorKind::BadName, "a column has no name");
    }
    const bool isNew = clause.formerName.empty();
    const bool isThere = table_.column(isNew ? name : clause.formerName) != nullptr;
    const KeyDraft key{.parts = {{name}}, .line = read.draft.line};
    const bool isSkipped = isOptional && isThere == isNew;
    // MariaDB skips a column that exists, but not its key.
    if ((read.isPrimary || read.isUnique) && (isNew || !isSkipped)) {
        KeyDraft unique = key;
        unique.kind = read.isPrimary ? KeyDraft::Kind::Primary : KeyDraft::Kind::Secondary;
        unique.isUnique = true;
        addKey({.key = std::move(unique), .isOnlyIfNew = isNew && isOptional});
    }
    if (isSkipped) {
        return {};
    }
    std::vector<Alteration::ColumnClause>& clauses = alteration_.columns;
    if (const auto added = isNew || isThere ? clauses.end() : clauseFor(clauses, clause.formerName);
        added != clauses.end()) {
        clause.formerName = added->formerName;
        clauses.erase(added);
    }
    clauses.push_back(std::move(clause));
    if (clauses.size() > draftPartLimit) {
        return invalid(ErrorKind::BadTable, "a table may have up to {} columns", columnLimit);
    }

    if (read.isForeign) {
        KeyDefinition foreign = foreignKey(key);
        foreign.constraint->loss.instead += ", which MySQL before 9 would not make";
        addKey(std::move(foreign));
    }
    return {};
}

Status AlterationReader::readDefinition(bool isOnlyIfNew) {
    if (in_.atPhrase({"PERIOD", "FOR"}) || in_.atPhrase({"SYSTEM", "VERSIONING"})) {
        const Loss loss{in_.peek().line, in_.at("PERIOD") ? "the PERIOD" : "the versioning"};
        alteration_.constraints.push_back({"", loss});
        in_.skipDefinition();
    } else if (atKey(in_)) {
        addKey(FB_TRY(readKey(in_)));
    } else {
        return readColumnClause("", isOnlyIfNew);
    }
    return {};
}

Status AlterationReader::readDefinitions(bool isOnlyIfNew) {
    FB_TRY(in_.expect("("));
    do {
        FB_TRY(readDefinition(isOnlyIfNew));
    } while (in_.accept(","));
    return in_.accept(")") ? Status() : in_.unexpected("',' or ')'");
}

void AlterationReader::readOption() {
    const int line = in_.peek().line;
    if (in_.acceptPhrase({"PARTITION", "BY"})) {
        alteration_.partitionLine = line;
    } else if (in_.acceptPhrase({"REMOVE", "PARTITIONING"})) {
        alteration_.partitionLine = 0;
    } else if (in_.acceptPhrase({"WITH", "SYSTEM", "VERSIONING"}) && !in_.notices().isStrict()) {
        alteration_.constraints.push_back({"", {line, "the versioning"}});
    } else if (const std::optional<bool> isBinary = acceptCharacterSet(in_)) {
        alteration_.isBinary = *isBinary && !in_.notices().isStrict();
        in_.notices().note(line, "character sets and collations are not kept; all text is UTF-8, "
                                 "and compares byte by byte");
    } else {
        in_.skipTerm();
    }
}

Status AlterationReader::readServersOption() {
    if (in_.atAny({"PARTITION", "REMOVE"}) || in_.at("PARTITION", 1)) {
        return invalid(ErrorKind::NotSupported, "partitions");
    }
    const bool converts = in_.acceptPhrase({"CONVERT", "TO"});
    in_.accept("DEFAULT");
    if (const std::optional<bool> isBinary = acceptCharacterSet(in_)) {
        alteration_.isBinary = isBinary;
        return converts && *isBinary
                   ? invalid(ErrorKind::NotSupported, "CONVERT TO CHARACTER SET binary")
                   : Status();
    }
    TableOption option{lowered(FB_TRY(in_.name("an option")))};
    in_.accept("DIRECTORY");
    if (const bool needsValue = in_.accept("="); !in_.atDefinitionEnd()) {
        option.value = in_.peek();
        in_.skipTerm();
    } else if (needsValue) {
        return in_.unexpected("the option's value");
    }
    if (option.name == "with" || option.name == "order") {
        return invalid(ErrorKind::NotSupported, "{}",
                       option.name == "with" ? "the versioning" : "ALTER TABLE ... ORDER BY");
    }
    alteration_.options.push_back(std::move(option));
    return {};
}

Status AlterationReader::readOptions() {
    while (!in_.atEnd()) {
        FB_TRY(readServersOption());
        in_.accept(",");
    }
    return {};
}

Status AlterationReader::readCreation() {
    if (in_.isForServer()) {
        FB_TRY(readDefinitions(false));
        return readOptions();
    }
    const auto atQuery = [this] {
        return in_.atAny({"AS", "SELECT"}) || in_.atPhrase({"(", "SELECT"});
    };
    const bool hasDefinitions = in_.at("(") && !atQuery();
    FB_TRY(hasDefinitions ? readDefinitions(false) : Status());
    if (!hasDefinitions && !atQuery() && !in_.atAny({"ENGINE", "DEFAULT"})) {
        return in_.expect("(");
    }
    while (!in_.atStatementEnd() && !atQuery()) {
        readOption();
    }
    if (!hasDefinitions) {
        return invalid(ErrorKind::NotSupported,
                       "the columns of CREATE TABLE ... SELECT are known only to a server");
    }
    if (atQuery()) {
        in_.notices().note(
            in_.peek().line,
            fmt::format("any column that the SELECT adds to table '{}' is left out", table_.name));
    }
    return {};
}

Status AlterationReader::readDrop() {
    if (in_.acceptPhrase({"PRIMARY", "KEY"})) {
        alteration_.droppedKeys.emplace_back(primaryKeyName);
        return {};
    }
    if (in_.atPhrase({"SYSTEM", "VERSIONING"}) || in_.atPhrase({"PERIOD", "FOR"})) {
        in_.skipDefinition();
        return in_.isForServer() ? invalid(ErrorKind::NotSupported, "periods and versioning")
                                 : Status();
    }
    const bool isKey = in_.acceptAny({"KEY", "INDEX"});
    const bool mayBeKey = !isKey && in_.accept("CONSTRAINT");
    const bool isConstraint =
        mayBeKey || in_.acceptPhrase({"FOREIGN", "KEY"}) || in_.accept("CHECK");
    in_.accept("COLUMN");
    const bool isOptional = in_.acceptIfExists();
    const std::string name = FB_TRY(in_.identifier("a name"));
    in_.acceptAny({"RESTRICT", "CASCADE"});
    const KeyDraft* key = table_.key(name);
    const bool isUniqueKey =
        mayBeKey && key != nullptr && (key->isUnique || key->kind == KeyDraft::Kind::Primary);
    if (isConstraint && in_.isForServer() && !isUniqueKey && !isOptional) {
        return invalid(ErrorKind::NoSuchIndex, "table '{}' has no constraint '{}'", table_.name,
                       name);
    }
    if (isConstraint) {
        alteration_.droppedConstraints.push_back(name);
        if (isUniqueKey) {
            alteration_.droppedKeys.push_back(name);
        }
    } else if (!isOptional || (isKey ? key != nullptr : table_.column(name) != nullptr)) {
        (isKey ? alteration_.droppedKeys : alteration_.droppedColumns).push_back(name);
    }
    return {};
}

/// The draft of a clause that changes only a part of the column's definition.
Result<ColumnDraft*> AlterationReader::changedColumn(const std::string& name) {
    if (const auto clause = clauseFor(alteration_.columns, name);
        clause != alteration_.columns.end()) {
        return &clause->draft;
    }
    alteration_.columns.push_back({name, table_.columns[FB_TRY(table_.placeOf(name))]});
    return &alteration_.columns.back().draft;
}

Status AlterationReader::readRename() {
    const bool isColumn = in_.accept("COLUMN");
    if (!isColumn && !in_.acceptAny({"KEY", "INDEX"})) {
        in_.acceptAny({"TO", "AS", "="});
        newName_ = FB_TRY(in_.tableName());
        return {};
    }
    const bool isOptional = in_.acceptIfExists();
    const std::string from = FB_TRY(in_.identifier("a name"));
    FB_TRY(in_.expect("TO"));
    const std::string to = FB_TRY(in_.identifier("a name"));
    if (to.empty()) {
        return invalid(ErrorKind::BadName, "'{}' is given an empty name", from);
    }
    if (isColumn && (!isOptional || table_.column(from) != nullptr)) {
        alteration_.columns.push_back({from, table_.columns[FB_TRY(table_.placeOf(from))]});
        alteration_.columns.back().draft.column.name = to;
    } else if (!isColumn && (!isOptional || table_.key(from) != nullptr)) {
        alteration_.renamedKeys.emplace_back(from, to);
    }
    return {};
}

Status AlterationReader::readAlterColumn() {
    if (!in_.atAny({"INDEX", "KEY", "CHECK", "CONSTRAINT"})) {
        in_.accept("COLUMN");
        const bool isOptional = in_.acceptIfExists();
        const std::string name = FB_TRY(in_.identifier("a column name"));
        const bool applies = !isOptional || table_.column(name) != nullptr;
        if (applies && in_.acceptPhrase({"SET", "DEFAULT"})) {
            return readColumnDefault(in_, *FB_TRY(changedColumn(name)));
        }
        if (applies && in_.acceptPhrase({"DROP", "DEFAULT"})) {
            ColumnDraft& draft = *FB_TRY(changedColumn(name));
            draft.column.defaultValue = Null();
            draft.lostDefault.reset();
            draft.traits.defaultsToNow = false;
        } else if (applies && !in_.at("VISIBLE", 1) && !in_.at("INVISIBLE", 1)) {
            return in_.unexpected("SET DEFAULT or DROP DEFAULT");
        } else if (applies && in_.isForServer()) {
            return invalid(ErrorKind::NotSupported, "invisible columns");
        }
    } else if (in_.isForServer()) {
        return invalid(ErrorKind::NotSupported, "ALTER TABLE ... ALTER {}", in_.peek().text);
    }
    in_.skipDefinition();
    return {};
}

Status AlterationReader::readClause() {
    if (in_.isForServer() && (in_.at("PARTITION", 1) ||
                              !in_.atAny({"ADD", "MODIFY", "CHANGE", "DROP", "RENAME", "ALTER"}))) {
        do {
            FB_TRY(readServersOption());
        } while (!in_.atDefinitionEnd());
        return {};
    }
    if (in_.atPhrase({"ORDER", "BY"}) || in_.at("PARTITION", 1)) { // Their lists have commas.
        while (!in_.atStatementEnd()) {
            readOption();
        }
        return {};
    }
    if (in_.accept("ADD")) {
        in_.accept("COLUMN");
        const bool isOnlyIfNew = in_.acceptIfNotExists();
        return in_.at("(") ? readDefinitions(isOnlyIfNew) : readDefinition(isOnlyIfNew);
    }
    if (const bool isRenamed = in_.at("CHANGE"); in_.acceptAny({"MODIFY", "CHANGE"})) {
        in_.accept("COLUMN");
        const bool isOptional = in_.acceptIfExists();
        return readColumnClause(isRenamed ? std::optional(FB_TRY(in_.identifier("a column name")))
                                          : std::nullopt,
                                isOptional);
    }
    if (in_.accept("DROP")) {
        return readDrop();
    }
    if (in_.accept("RENAME")) {
        return readRename();
    }
    if (in_.accept("ALTER")) {
        return readAlterColumn();
    }
    if (!in_.at("=", 1) && !in_.at("KEYS", 1) && !in_.at("TABLESPACE", 1) &&
        !in_.atAny({"ENGINE", "AUTO_INCREMENT", "COMMENT", "ROW_FORMAT", "KEY_BLOCK_SIZE",
                    "DEFAULT", "CHARACTER", "CHARSET", "COLLATE", "CONVERT", "ALGORITHM", "LOCK",
                    "FORCE", "PARTITION", "REMOVE", "TABLESPACE", "WITH", "WITHOUT"})) {
        FB_TRY(in_.notices().leaveOut(
            {in_.peek().line, "ALTER TABLE ... " + excerpt(in_.peek().text)}));
    }
    while (!in_.atDefinitionEnd()) {
        readOption();
    }
    return {};
}

Status AlterationReader::readClauses() {
    if (in_.accept("WAIT")) {
        in_.take();
    }
    in_.accept("NOWAIT");
    for (std::size_t clauses = 0; !in_.atStatementEnd();) {
        FB_TRY(readClause());
        if (in_.isForServer() && ++clauses > draftPartLimit) {
            return invalid(ErrorKind::NotSupported, "more than {} clauses", draftPartLimit);
        }
        if (!in_.accept(",") && !in_.atStatementEnd() && !in_.atAny({"PARTITION", "REMOVE"})) {
            return in_.unexpected("',' or ';'");
        }
    }
    return {};
}

} // namespace fernbench::schema
