#include "engine/schema/inner/script_reader.h"

#include "engine/base/text.h"
#include "engine/schema/inner/statement_splitter.h"
#include "engine/schema/inner/table_statements.h"

#include <algorithm>
#include <array>

namespace fernbench::schema {
namespace {

constexpr auto idleClientCommands = std::to_array<std::string_view>(
    {"tee", "notee", "pager", "nopager", "prompt", "charset", "warnings", "nowarning", "status",
     "system", "connect", "rehash", "quit", "exit"});

/// Takes the start of a view or a routine, and returns the word that says which it is.
std::optional<std::string> acceptStoredObject(SchemaText& in) {
    const SchemaText::Words kinds = {"VIEW",     "TRIGGER", "PROCEDURE",
                                     "FUNCTION", "EVENT",   "PACKAGE"};
    if (in.atPhrase({"BEGIN", "NOT", "ATOMIC"})) {
        return "block";
    }
    const std::size_t ahead = in.at("OR", 1) ? 3 : 1;
    const auto isThere = [&](std::string_view word) { return in.at(word, ahead); };
    if (!in.at("CREATE") ||
        !(std::ranges::any_of(kinds, isThere) ||
          std::ranges::any_of(std::array{"ALGORITHM", "DEFINER", "SQL", "AGGREGATE"}, isThere))) {
        return std::nullopt;
    }
    while (!in.atEnd() && !in.atAny(kinds)) {
        in.take();
    }
    return lowered(in.take().text);
}

/// By how many a part of a routine raises the number of open `BEGIN` blocks. A block ends only
/// where a statement could start; any other `END` belongs to a `CASE`, or is a name.
int blocksOpenedBy(SchemaText& in) {
    int opened = 0;
    for (bool mayEnd = true, isName = false; !in.atEnd();) {
        if (mayEnd && in.accept("END")) {
            opened -= in.atAny({"IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR"}) ? 0 : 1;
        }
        mayEnd = !isName && in.at("BEGIN") && !in.at(",", 1) && !in.at("=", 1) && !in.at(")", 1);
        opened += mayEnd ? 1 : 0;
        isName = in.atAny({".", ",", "(", "@"});
        in.take();
    }
    return opened;
}

class ScriptReader {
public:
    ScriptReader(const TextSource& source, int firstLine, Tolerance tolerance)
        : splitter_(source, firstLine), notices_(tolerance) {}

    Result<Dump> read() {
        while (const std::optional<ScriptStatement> statement = FB_TRY(splitter_.next(false))) {
            const bool followsStrayText = std::exchange(isInStrayText_, false);
            if (statement->kind == ScriptStatement::Kind::Definition) {
                FB_TRY(readDefinitions(*statement));
            } else if (statement->kind == ScriptStatement::Kind::Other) {
                noteOther(*statement);
            } else {
                FB_TRY(readLine(*statement, followsStrayText));
            }
        }
        if (const std::optional<Loss>& unclosed = splitter_.unclosed()) {
            FB_TRY(
                tolerate(invalid(ErrorKind::Syntax, "line {}: {}", unclosed->line, unclosed->what),
                         unclosed->line, "all that follows"));
        }
        return tables_.finish(notices_, firstFault_);
    }

private:
    /// The error starts with its line.
    Status tolerate(const Status& outcome, int line, std::string_view what) {
        if (outcome || notices_.tolerance() != Tolerance::Tables) {
            return outcome;
        }
        const std::string& message = outcome.error().message;
        notices_.note(
            line, fmt::format("{} is left out: {}", what, message.substr(message.find(": ") + 2)));
        firstFault_ = firstFault_.value_or(outcome.error());
        return {};
    }

    void noteOther(const ScriptStatement& statement) {
        if (statement.verb == "insert" || statement.verb == "replace") {
            notices_.note(statement.line, "the rows in a dump are not read");
        } else if (statement.verb == "call" || statement.verb == "execute") {
            notices_.note(statement.line,
                          "CALL and EXECUTE are not run; what they do to tables is left out");
        }
    }

    Status readLine(const ScriptStatement& statement, bool followsStrayText) {
        const std::string_view text = trimmed(statement.text);
        if (statement.verb == "use" || text.starts_with("\\u ")) {
            std::string_view name = trimmed(text.substr(std::min<std::size_t>(3, text.size())));
            const bool isQuoted = name.find_first_of("`\"'") == 0;
            name = isQuoted ? name.substr(1, name.find(name[0], 1) - 1)
                            : name.substr(0, name.find_first_of(" \t"));
            tables_.use(std::string(name));
        } else if (statement.verb == "source" || text.starts_with("\\.")) {
            notices_.note(statement.line,
                          fmt::format("'{}' is passed over; no other file is read", excerpt(text)));
        } else if (!text.empty() && text[0] != '\\' &&
                   std::ranges::count(idleClientCommands, statement.verb) == 0) {
            isInStrayText_ = true;
            if (!followsStrayText) {
                return tolerate(invalid(ErrorKind::Syntax,
                                        "line {}: expected CREATE TABLE, but found '{}'",
                                        statement.line, excerpt(text)),
                                statement.line, "the text up to the next statement");
            }
        }
        return {};
    }

    /// Its body has statements of its own, which are not run now. It ends at the delimiter or, if
    /// that is the semicolon, with its outermost block.
    Status skipRoutine(SchemaText& head, const ScriptStatement& first) {
        const bool isDelimited = splitter_.hasOwnDelimiter();
        int depth = blocksOpenedBy(head);
        for (bool goesOn = isDelimited ? first.isContinued : depth > 0; goesOn;) {
            const std::optional<ScriptStatement> part = FB_TRY(splitter_.next(true));
            if (!part) {
                return tolerate(invalid(ErrorKind::Syntax,
                                        "line {}: the routine that starts here never ends",
                                        first.line),
                                first.line, "all that follows");
            }
            SchemaText in(FB_TRY(Tokens::read(part->text, part->line)), notices_);
            depth += blocksOpenedBy(in);
            goesOn = isDelimited && splitter_.hasOwnDelimiter() ? part->isContinued : depth > 0;
        }
        return {};
    }

    Status readDefinitions(const ScriptStatement& statement) {
        SchemaText in(FB_TRY(Tokens::read(statement.text, statement.line)), notices_);
        while (!in.atEnd()) {
            const int line = in.peek().line;
            if (const std::optional<std::string> kind = acceptStoredObject(in)) {
                const char* what = kind == "view" ? "a view" : "a trigger or stored routine";
                FB_TRY(onLine(line, notices_.leaveOut({line, what})));
                if (kind != "view") {
                    return skipRoutine(in, statement);
                }
            } else {
                FB_TRY(tolerate(followTableStatement(in, tables_), line, "the statement"));
            }
            while (!in.atStatementEnd()) {
                in.take();
            }
        }
        return {};
    }

    StatementSplitter splitter_;
    Notices notices_;
    ScriptTables tables_;
    std::optional<Error> firstFault_;
    bool isInStrayText_ = false;
};

} // namespace

Result<Dump> readScript(const TextSource& source, int firstLine, Tolerance tolerance) {
    return ScriptReader(source, firstLine, tolerance).read();
}

} // namespace fernbench::schema
