#include "engine/base/text.h"
#include "engine/mysql/definition/definitions.h"
#include "engine/mysql/system/inner/character_sets.h"
#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/inner/server_tables.h"
#include "engine/mysql/system/inner/system_views.h"
#include "engine/mysql/values/like.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using system::Listing;
using system::renamed;

/// A SHOW whose answer is empty, since Fernbench has no such things.
struct EmptyShow {
    std::string_view what;
    std::string_view columns;
};

constexpr std::string_view routineColumns =
    "Db,Name,Type,Definer,@Modified,@Created,Security_type,Comment,character_set_client,"
    "collation_connection,Database Collation";

constexpr auto emptyShows = std::to_array<EmptyShow>({
    {"events", "Db,Name,Definer,Time zone,Type,@Execute at,Interval value,Interval field,@Starts,"
               "@Ends,Status,#Originator,character_set_client,collation_connection,"
               "Database Collation"},
    {"function status", routineColumns},
    {"master status", "File,#Position,Binlog_Do_DB,Binlog_Ignore_DB,Executed_Gtid_Set"},
    {"package body status", routineColumns},
    {"package status", routineColumns},
    {"plugins", "Name,Status,Type,Library,License"},
    {"procedure status", routineColumns},
    {"triggers", "Trigger,Event,Table,Statement,Timing,@Created,sql_mode,Definer,"
                 "character_set_client,collation_connection,Database Collation"},
});

/// Answers one SHOW, before its LIKE is applied.
class ShowAnswerer {
public:
    ShowAnswerer(const syntax::Show& statement, const Asker& asker)
        : statement_(statement), asker_(asker), catalog_(asker.instance.catalog()) {}

    Result<MemoryTable> answer() const {
        using Part = Result<MemoryTable> (ShowAnswerer::*)() const;
        static const std::map<std::string_view, Part> parts{
            {"character set", &ShowAnswerer::characterSets},
            {"collation", &ShowAnswerer::collations},
            {"columns", &ShowAnswerer::columns},
            {"create database", &ShowAnswerer::databaseCreation},
            {"create table", &ShowAnswerer::tableCreation},
            {"databases", &ShowAnswerer::databases},
            {"engine status", &ShowAnswerer::engineStatus},
            {"engines", &ShowAnswerer::engines},
            {"error count", &ShowAnswerer::warningCount},
            {"errors", &ShowAnswerer::warnings},
            {"grants", &ShowAnswerer::grants},
            {"index", &ShowAnswerer::indexes},
            {"processlist", &ShowAnswerer::processes},
            {"status", &ShowAnswerer::namedValues},
            {"table status", &ShowAnswerer::tableStatus},
            {"tables", &ShowAnswerer::tables},
            {"variables", &ShowAnswerer::namedValues},
            {"warning count", &ShowAnswerer::warningCount},
            {"warnings", &ShowAnswerer::warnings},
        };
        const std::string& what = statement_.what;
        if (const auto part = parts.find(what); part != parts.end()) {
            return (this->*part->second)();
        }
        const auto* empty = std::ranges::find(emptyShows, what, &EmptyShow::what);
        if (empty == emptyShows.end()) {
            return unsupported("SHOW {}", what);
        }
        if (what == "events" || what == "triggers") {
            FB_TRY(database());
        }
        return Listing(empty->columns).table();
    }

private:
    Result<std::string> database() const {
        const std::string& named = statement_.subject.database;
        if (named.empty() && asker_.context.database.empty()) {
            return refuse(Errno::NoDatabaseSelected, "No database selected");
        }
        return catalog_.findDatabase(named.empty() ? asker_.context.database : named);
    }

    Result<system::Subjects> tablesOfDatabase() const {
        const std::string name = FB_TRY(database());
        return name == informationSchema ? system::Subjects{.views = system::systemViews(asker_)}
                                         : system::Subjects{.tables = catalog_.tables(name)};
    }

    Result<system::Subjects> namedTable() const {
        const syntax::TableName& name = statement_.subject;
        if (database().value_or("") == informationSchema) {
            return system::Subjects{
                .views = {{name.name, FB_TRY(system::readSystemView(name.name, asker_)).columns}}};
        }
        return system::Subjects{.tables = {FB_TRY(catalog_.find(name, asker_.context.database))}};
    }

    /// MySQL names the pattern in the first column's name.
    MemoryTable withPattern(MemoryTable table) const {
        table.columns.front().name += statement_.like ? " (" + *statement_.like + ")" : "";
        return table;
    }

    Result<MemoryTable> databases() const {
        return withPattern(renamed(system::schemataTable(catalog_), "SCHEMA_NAME=Database"));
    }

    Result<MemoryTable> tables() const {
        const system::Subjects subjects = FB_TRY(tablesOfDatabase());
        Listing listing("Name,Type");
        for (const system::SystemView& view : subjects.views) {
            listing.add(view.name, "SYSTEM VIEW");
        }
        for (const TableInfoPtr& info : subjects.tables) {
            listing.add(info->schema().name, "BASE TABLE");
        }
        MemoryTable table = renamed(std::move(listing).table(),
                                    statement_.isFull ? "Name=Name,Type=Table_type" : "Name=Name");
        table.columns.front().name = "Tables_in_" + FB_TRY(database());
        return withPattern(std::move(table));
    }

    Result<MemoryTable> tableStatus() const {
        system::Subjects subjects = FB_TRY(tablesOfDatabase());
        // Measuring a table walks its trees, and a dump asks for one table after another.
        std::erase_if(subjects.tables, [&](const TableInfoPtr& info) {
            return statement_.like && !matchesLike(info->schema().name, *statement_.like, true);
        });
        return renamed(
            system::tablesTable(subjects, catalog_),
            "TABLE_NAME=Name,ENGINE=Engine,VERSION=Version,ROW_FORMAT=Row_format,TABLE_ROWS=Rows,"
            "AVG_ROW_LENGTH=Avg_row_length,DATA_LENGTH=Data_length,MAX_DATA_LENGTH=Max_data_length,"
            "INDEX_LENGTH=Index_length,DATA_FREE=Data_free,AUTO_INCREMENT=Auto_increment,"
            "CREATE_TIME=Create_time,UPDATE_TIME=Update_time,CHECK_TIME=Check_time,"
            "TABLE_COLLATION=Collation,CHECKSUM=Checksum,CREATE_OPTIONS=Create_options,"
            "TABLE_COMMENT=Comment");
    }

    Result<MemoryTable> columns() const {
        const bool isFull = statement_.isFull;
        return renamed(system::columnsTable(FB_TRY(namedTable())),
                       fmt::format("COLUMN_NAME=Field,COLUMN_TYPE=Type,{}IS_NULLABLE=Null,"
                                   "COLUMN_KEY=Key,COLUMN_DEFAULT=Default,EXTRA=Extra{}",
                                   isFull ? "COLLATION_NAME=Collation," : "",
                                   isFull ? ",PRIVILEGES=Privileges,COLUMN_COMMENT=Comment" : ""));
    }

    Result<MemoryTable> indexes() const {
        return renamed(system::statisticsTable(FB_TRY(namedTable()), catalog_),
                       "TABLE_NAME=Table,NON_UNIQUE=Non_unique,INDEX_NAME=Key_name,"
                       "SEQ_IN_INDEX=Seq_in_index,COLUMN_NAME=Column_name,COLLATION=Collation,"
                       "CARDINALITY=Cardinality,SUB_PART=Sub_part,PACKED=Packed,NULLABLE=Null,"
                       "INDEX_TYPE=Index_type,COMMENT=Comment,INDEX_COMMENT=Index_comment,"
                       "IS_VISIBLE=Visible,EXPRESSION=Expression");
    }

    Result<MemoryTable> tableCreation() const {
        const system::Subjects subjects = FB_TRY(namedTable());
        if (subjects.tables.empty()) {
            return unsupported("SHOW CREATE TABLE in information_schema");
        }
        const TableInfo& info = *subjects.tables.front();
        Listing listing("Table,Create Table");
        listing.add(info.schema().name, creationOf(info, catalog_, asker_.context));
        return std::move(listing).table();
    }

    Result<MemoryTable> databaseCreation() const {
        const std::string name = FB_TRY(database());
        Listing listing("Database,Create Database");
        listing.add(
            name, fmt::format("CREATE DATABASE {}{} {}",
                              statement_.saysIfNotExists ? "/*!32312 IF NOT EXISTS*/ " : "",
                              enclosed(name, asker_.context.variables.mode.ansiQuotes ? '"' : '`'),
                              ownCharacterSet));
        return std::move(listing).table();
    }

    Result<MemoryTable> namedValues() const {
        const bool isGlobal = statement_.scope == syntax::VariableScope::Global;
        return renamed(statement_.what == "status" ? system::statusTable(asker_, isGlobal)
                                                   : system::variablesTable(asker_, isGlobal),
                       "VARIABLE_NAME=Variable_name,VARIABLE_VALUE=Value");
    }

    Result<MemoryTable> warnings() const {
        constexpr std::array levels{"Note", "Warning", "Error"};
        Listing listing("Level,#Code,Message");
        for (const Warning& warning : asker_.context.diagnostics.warnings()) {
            if (statement_.what == "warnings" || warning.level == Warning::Level::Error) {
                listing.add(levels[static_cast<std::size_t>(warning.level)],
                            static_cast<int>(warning.number), warning.message);
            }
        }
        return std::move(listing).table();
    }

    Result<MemoryTable> warningCount() const {
        const syntax::Expr variable{.form = syntax::Form::SystemVariable,
                                    .name = join(split(statement_.what, ' '), "_")};
        Listing listing("#@@session." + variable.name);
        listing.add(FB_TRY(readVariable(variable, asker_)).value);
        return std::move(listing).table();
    }

    Result<MemoryTable> processes() const {
        return renamed(system::processesTable(asker_, statement_.isFull ? SIZE_MAX : 100),
                       "ID=Id,USER=User,HOST=Host,DB=db,COMMAND=Command,TIME=Time,STATE=State,"
                       "INFO=Info");
    }

    Result<MemoryTable> engines() const {
        return renamed(system::enginesTable(), "ENGINE=Engine,SUPPORT=Support,COMMENT=Comment,"
                                               "TRANSACTIONS=Transactions,XA=XA,"
                                               "SAVEPOINTS=Savepoints");
    }

    Result<MemoryTable> engineStatus() const {
        if (!equalIgnoringCase(statement_.subject.name, system::engineName)) {
            return unsupported("the engine '{}'; its own is named {}",
                               excerpt(statement_.subject.name), system::engineName);
        }
        Listing listing("Type,Name,Status");
        listing.add(system::engineName, "", system::engineReport(asker_));
        return std::move(listing).table();
    }

    Result<MemoryTable> collations() const {
        return renamed(system::collationsTable(),
                       "COLLATION_NAME=Collation,CHARACTER_SET_NAME=Charset,ID=Id,"
                       "IS_DEFAULT=Default,IS_COMPILED=Compiled,SORTLEN=Sortlen,"
                       "PAD_ATTRIBUTE=Pad_attribute");
    }

    Result<MemoryTable> characterSets() const {
        return renamed(system::characterSetsTable(),
                       "CHARACTER_SET_NAME=Charset,DESCRIPTION=Description,"
                       "DEFAULT_COLLATE_NAME=Default collation,MAXLEN=Maxlen");
    }

    Result<MemoryTable> grants() const {
        const Context& context = asker_.context;
        Listing listing("Grants");
        listing.add(fmt::format("GRANT ALL PRIVILEGES ON *.* TO {}@{}",
                                schema::quotedName(context.user),
                                schema::quotedName(context.host)));
        MemoryTable table = std::move(listing).table();
        table.columns.front().name += fmt::format(" for {}@{}", context.user, context.host);
        return table;
    }

    const syntax::Show& statement_;
    const Asker& asker_;
    const Catalog& catalog_;
};

} // namespace

Result<MemoryTable> show(const syntax::Show& statement, const Asker& asker) {
    MemoryTable table = FB_TRY(ShowAnswerer(statement, asker).answer());
    if (statement.like) {
        const LikePattern pattern(*statement.like, {.ignoresCase = true});
        std::erase_if(table.rows, [&](const Row& row) {
            const auto* name = std::get_if<std::string>(&row.front());
            return name == nullptr || !pattern.matches(*name);
        });
    }
    return table;
}

Result<MemoryTable> systemTable(std::string_view name, const Asker& asker) {
    return system::readSystemView(name, asker);
}

} // namespace fernbench::mysql
