#include "engine/schema/inner/table_statements.h"

#include "engine/base/text.h"
#include "engine/schema/inner/alteration_reader.h"

namespace fernbench::schema {
namespace {

class TableStatement {
public:
    TableStatement(SchemaText& in, ScriptTables& tables)
        : in_(in), tables_(tables), line_(in.peek().line) {}

    Status follow() {
        Status status;
        if (in_.accept("CREATE")) {
            status = create();
        } else if (in_.accept("ALTER")) {
            status = alter();
        } else if (in_.accept("DROP")) {
            status = drop();
        } else if (in_.accept("RENAME") && in_.acceptAny({"TABLE", "TABLES"})) {
            status = rename();
        }
        return hasLine_ ? status : onLine(in_.line(), status);
    }

private:
    Status apply(ScriptTable& table, const Alteration& alteration) {
        Result<TableDraft> after = table.draft.altered(alteration, line_);
        hasLine_ = !after;
        table.draft = FB_TRY(std::move(after));
        return {};
    }

    /// A copy has no foreign keys, but it has their indexes.
    Status copyDefinition(ScriptTable& table) {
        const ScriptTable& model = *FB_TRY(tables_.require(FB_TRY(in_.tableName())));
        if (model.fault || model.draft.columns.empty()) {
            return invalid(ErrorKind::NoSuchTable, "it is like table '{}', which is left out",
                           model.draft.name);
        }
        TableDraft copy = FB_TRY(tables_.copyOf(model.draft));
        copy.name = table.draft.name;
        copy.line = line_;
        copy.constraints.clear();
        table.draft = std::move(copy);
        return {};
    }

    Status define(ScriptTable& table) {
        if (in_.accept("LIKE") || in_.acceptPhrase({"(", "LIKE"})) {
            return copyDefinition(table);
        }
        AlterationReader reader(in_, table.draft);
        FB_TRY(reader.readCreation());
        return apply(table, reader.alteration());
    }

    Status createTable(bool replaces, bool isTemporary) {
        const bool isOnlyIfNew = in_.acceptIfNotExists();
        const TableName name = FB_TRY(in_.tableName());
        const ScriptTable* other = tables_.find(name);
        if (other != nullptr && other->isTemporary == isTemporary) {
            if (isOnlyIfNew) {
                return {};
            }
            if (!replaces) {
                return invalid(ErrorKind::TableExists, "table '{}' is defined twice", name.table);
            }
            tables_.drop(*other);
        }
        // Made apart from the others, so that a temporary table can be like the one that it hides.
        ScriptTable made{.draft = {name.table, line_}};
        Status defined = define(made);
        if (!defined && in_.notices().tolerance() != Tolerance::Tables) {
            return defined;
        }
        ScriptTable& table = tables_.add(name, isTemporary, line_);
        table.draft = std::move(made.draft);
        if (!defined) {
            table.fault = (hasLine_ ? defined : onLine(in_.line(), defined)).error();
        }
        return {};
    }

    Status createIndex(bool replaces) {
        KeyDraft key = readKeyKind(in_);
        const bool isOnlyIfNew = in_.acceptIfNotExists();
        key.name = FB_TRY(in_.identifier("an index name"));
        readKeyOptions(in_, key);
        FB_TRY(in_.expect("ON"));
        ScriptTable& table = *FB_TRY(tables_.require(FB_TRY(in_.tableName())));
        FB_TRY(readKeyParts(in_, key));
        const bool isThere = table.draft.key(key.name) != nullptr;
        Alteration alteration{.keys = {key}};
        if (isThere && replaces) {
            alteration.droppedKeys = {key.name};
        }
        return table.fault || (isThere && isOnlyIfNew) ? Status() : apply(table, alteration);
    }

    Status create() {
        const bool replaces = in_.acceptPhrase({"OR", "REPLACE"});
        const bool isTemporary = in_.accept("TEMPORARY");
        if (in_.accept("TABLE")) {
            return createTable(replaces, isTemporary);
        }
        if (in_.acceptAny({"DATABASE", "SCHEMA"})) {
            return replaces ? dropDatabase() : Status();
        }
        in_.acceptAny({"ONLINE", "OFFLINE"});
        if (in_.atAny({"INDEX", "UNIQUE"}) || in_.at("INDEX", 1)) {
            return createIndex(replaces);
        }
        if (in_.at("(", 2) && !in_.at("TABLESPACE")) {
            return in_.unexpected("'TABLE'");
        }
        return in_.notices().leaveOut({line_, "CREATE " + excerpt(in_.take().text)});
    }

    Status alter() {
        in_.acceptAny({"ONLINE", "OFFLINE"});
        in_.accept("IGNORE");
        if (!in_.accept("TABLE")) {
            return {};
        }
        const bool isOptional = in_.acceptIfExists();
        const TableName name = FB_TRY(in_.tableName());
        // A dump disables the keys even of a table that it does not define.
        if (in_.acceptPhrase({"DISABLE", "KEYS"}) || in_.acceptPhrase({"ENABLE", "KEYS"})) {
            in_.accept(",");
        }
        if (in_.atEnd() || (isOptional && tables_.find(name) == nullptr)) {
            return {};
        }
        ScriptTable& table = *FB_TRY(tables_.require(name));
        AlterationReader reader(in_, table.draft);
        const Status read = reader.readClauses();
        if (!table.fault) {
            FB_TRY(within(fmt::format("table '{}'", name.table), read));
            FB_TRY(apply(table, reader.alteration()));
        }
        return reader.newName() ? tables_.rename(table, *reader.newName()) : Status();
    }

    Status dropDatabase() {
        tables_.dropDatabase(FB_TRY(in_.identifier("a database's name")));
        return {};
    }

    Status dropTables(bool onlyTemporary) {
        const bool isOptional = in_.acceptIfExists();
        do {
            // Scripts often start by dropping what an earlier run has left.
            const TableName name = FB_TRY(in_.tableName());
            const ScriptTable* table =
                isOptional ? tables_.find(name) : tables_.require(name).value_or(nullptr);
            if (table != nullptr && (table->isTemporary || !onlyTemporary)) {
                tables_.drop(*table);
            }
        } while (in_.accept(","));
        return {};
    }

    Status dropIndex() {
        const bool isOptional = in_.acceptIfExists();
        const std::string name = FB_TRY(in_.identifier("an index name"));
        FB_TRY(in_.expect("ON"));
        ScriptTable* table = tables_.require(FB_TRY(in_.tableName())).value_or(nullptr);
        if (table == nullptr || table->fault || (isOptional && table->draft.key(name) == nullptr)) {
            return {};
        }
        return apply(*table, {.droppedKeys = {name}});
    }

    Status drop() {
        const bool isTemporary = in_.accept("TEMPORARY");
        if (in_.acceptAny({"TABLE", "TABLES"})) {
            return dropTables(isTemporary);
        }
        if (in_.acceptAny({"DATABASE", "SCHEMA"})) {
            in_.acceptIfExists();
            return dropDatabase();
        }
        return in_.accept("INDEX") ? dropIndex() : Status();
    }

    Status rename() {
        const bool isOptional = in_.acceptIfExists();
        do {
            const TableName from = FB_TRY(in_.tableName());
            FB_TRY(in_.expect("TO"));
            const TableName to = FB_TRY(in_.tableName());
            if (!isOptional || tables_.find(from) != nullptr) {
                FB_TRY(tables_.rename(*FB_TRY(tables_.require(from)), to));
            }
        } while (in_.accept(","));
        return {};
    }

    SchemaText& in_;
    ScriptTables& tables_;
    int line_;
    /// The error names a line of its own.
    bool hasLine_ = false;
};

} // namespace

Status followTableStatement(SchemaText& in, ScriptTables& tables) {
    return TableStatement(in, tables).follow();
}

} // namespace fernbench::schema
