#include "engine/schema/create_table.h"

#include "engine/base/text.h"
#include "engine/schema/inner/table_reader.h"

#include <algorithm>
#include <array>
#include <deque>

namespace fernbench::schema {

namespace {

class StatementReader {
public:
    explicit StatementReader(SchemaText& in) : in_(in) {}

    Result<std::vector<TableSchema>> read() {
        const Status status = readAll();
        FB_TRY(within(fmt::format("line {}", in_.line()), status));
        std::vector<TableSchema> finished;
        for (TableReader& table : tables_) {
            TableSchema one = FB_TRY(std::move(table).finish());
            finished.push_back(std::move(one));
        }
        return finished;
    }

private:
    Status readAll() {
        while (!in_.atEnd()) {
            FB_TRY(readStatement());
            FB_TRY(skipToNextStatement());
        }
        // A dump hides these in comments, which only a server of some version reads.
        for (const Token& comment : in_.versionedComments()) {
            for (const auto& [start, what] :
                 {std::pair("partition", "partitioning"), std::pair("view ", "a view"),
                  std::pair("trigger ", "a trigger")}) {
                if (lowered(comment.text.substr(0, 16)).starts_with(start)) {
                    FB_TRY(in_.leaveOut(what, "it is left out", comment.line));
                }
            }
        }
        return tables_.empty() ? Status(invalid(ErrorKind::EmptyStatement,
                                                "there is no CREATE TABLE statement"))
                               : Status();
    }

    // What `SHOW CREATE TABLE` prints has no semicolon.
    Status skipToNextStatement() {
        while (!in_.atEnd() && !in_.accept(";") && !in_.at("CREATE")) {
            const std::string word =
                in_.peek().kind == Token::Kind::Word ? lowered(in_.peek().text) : "";
            in_.skipTerm();
            if (word == "partition" && in_.at("BY")) {
                FB_TRY(in_.leaveOut("partitioning"));
            } else if (word == "charset" || word == "collate") {
                in_.note("character sets and collations are not kept; all text is UTF-8, and "
                         "compares byte by byte");
            }
        }
        return {};
    }

    Result<std::string> readTableName() {
        std::string name;
        do {
            name = FB_TRY(in_.name("a table name"));
        } while (in_.accept("."));
        return name;
    }

    Result<TableReader*> knownTable() {
        const std::string name = FB_TRY(readTableName());
        const auto found = std::ranges::find_if(tables_, [&](const TableReader& table) {
            return equalIgnoringCase(table.name(), name);
        });
        return found != tables_.end()
                   ? Result<TableReader*>(&*found)
                   : invalid(ErrorKind::NoSuchTable, "table '{}' is not defined above", name);
    }

    Status readTable() {
        if (in_.accept("IF")) {
            FB_TRY(in_.expect("NOT"));
            FB_TRY(in_.expect("EXISTS"));
        }
        const std::string name = FB_TRY(readTableName());
        if (std::ranges::any_of(tables_, [&](const TableReader& other) {
                return equalIgnoringCase(other.name(), name);
            })) {
            return invalid(ErrorKind::TableExists, "table '{}' is defined twice", name);
        }
        TableReader& table = tables_.emplace_back(in_, name);
        FB_TRY(in_.expect("("));
        do {
            FB_TRY(table.readDefinition());
        } while (in_.accept(","));
        return in_.accept(")") ? Status() : in_.unexpected("',' or ')'");
    }

    Status readCreate() {
        if (in_.accept("OR")) {
            FB_TRY(in_.expect("REPLACE"));
        }
        in_.accept("TEMPORARY");
        if (in_.accept("TABLE")) {
            return readTable();
        }
        if (in_.at("INDEX") || in_.at("UNIQUE")) {
            Index index{.unique = in_.accept("UNIQUE")};
            FB_TRY(in_.expect("INDEX"));
            index.name = FB_TRY(in_.name("an index name"));
            FB_TRY(in_.expect("ON"));
            return FB_TRY(knownTable())->readIndexColumns(std::move(index));
        }
        if (in_.at("DATABASE") || in_.at("SCHEMA")) {
            return {};
        }
        if (in_.at("(", 2) && !in_.at("PROCEDURE") && !in_.at("FUNCTION")) {
            return in_.unexpected("'TABLE'");
        }
        return in_.leaveOut("CREATE " + excerpt(in_.take().text));
    }

    Status readAlter() {
        TableReader& table = *FB_TRY(knownTable());
        do {
            if (in_.accept("ADD")) {
                in_.accept("COLUMN");
                FB_TRY(table.readDefinition());
            } else if (in_.accept("MODIFY")) {
                in_.accept("COLUMN");
                FB_TRY(table.readChangedColumn());
            } else {
                if (!in_.at("AUTO_INCREMENT") && !in_.at("KEYS", 1)) {
                    FB_TRY(in_.leaveOut("ALTER TABLE ... " + excerpt(in_.take().text)));
                }
                in_.skipDefinition();
            }
        } while (in_.accept(","));
        return {};
    }

    /// Between two DELIMITER lines are bodies with statements of their own.
    Status skipRoutines() {
        const int line = in_.line();
        while (!in_.atEnd() && !in_.accept("DELIMITER")) {
            in_.take();
        }
        return in_.leaveOut("a trigger or stored routine", "it is left out", line);
    }

    Status readStatement() {
        if (in_.accept("CREATE")) {
            return readCreate();
        }
        if (in_.at("TABLE", 1) && in_.accept("ALTER")) {
            in_.take();
            return readAlter();
        }
        if (in_.accept("DELIMITER")) {
            return skipRoutines();
        }
        if (in_.accept("INSERT") || in_.accept("REPLACE")) {
            in_.note("the rows in a dump are not read");
            return {};
        }
        const bool isIdle =
            std::ranges::any_of(std::array{";", "DROP", "SET", "USE", "LOCK", "UNLOCK", "START",
                                           "BEGIN", "COMMIT", "ALTER"},
                                [this](const char* word) { return in_.at(word); });
        return isIdle ? Status() : in_.unexpected("CREATE TABLE");
    }

    SchemaText& in_;
    std::deque<TableReader> tables_;
};

} // namespace

Result<std::vector<TableSchema>> readCreateTables(std::string_view text, int firstLine) {
    SchemaText in(FB_TRY(Tokens::read(text, firstLine)), false);
    return StatementReader(in).read();
}

Result<Schema> readSchema(std::string_view text, int firstLine) {
    SchemaText in(FB_TRY(Tokens::read(text, firstLine)), true);
    std::vector<TableSchema> tables = FB_TRY(StatementReader(in).read());
    return Schema{std::move(tables), in.notices()};
}

} // namespace fernbench::schema
