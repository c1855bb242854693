#include "engine/schema/inner/statement_splitter.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <climits>

namespace fernbench::schema {
namespace {

constexpr std::size_t definitionBytesLimit = 16 * mebibyte;
constexpr std::size_t longestWord = 16;

constexpr auto definingVerbs =
    std::to_array<std::string_view>({"create", "alter", "drop", "rename", "begin"});
constexpr auto otherVerbs = std::to_array<std::string_view>(
    {"insert",  "replace",   "select",    "with",     "update", "delete",  "truncate",   "load",
     "set",     "show",      "explain",   "describe", "desc",   "lock",    "unlock",     "start",
     "commit",  "rollback",  "savepoint", "release",  "xa",     "grant",   "revoke",     "flush",
     "change",  "reset",     "stop",      "purge",    "binlog", "kill",    "analyze",    "optimize",
     "check",   "repair",    "checksum",  "do",       "call",   "prepare", "deallocate", "execute",
     "install", "uninstall", "handler",   "cache",    "end"});

ScriptStatement::Kind kindOfVerb(std::string_view verb) {
    using enum ScriptStatement::Kind;
    if (std::ranges::count(definingVerbs, verb) > 0) {
        return Definition;
    }
    return std::ranges::count(otherVerbs, verb) > 0 ? Other : Line;
}

template <typename Test>
std::string_view leadingRun(std::string_view text, Test belongs) {
    return text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
}

} // namespace

bool StatementSplitter::fill(std::size_t count) {
    buffer_.erase(0, std::exchange(place_, 0));
    while (buffer_.size() < count && !isExhausted_) {
        if (keptBytes_ > definitionBytesLimit) {
            failure_ = invalid("it is larger than {} MiB without its rows and comments",
                               definitionBytesLimit / mebibyte);
        } else if (const Result<bool> more = source_.read(buffer_); !more) {
            failure_ = Failure(more.error());
        } else {
            isExhausted_ = !*more;
        }
        isExhausted_ = isExhausted_ || !failure_;
    }
    return buffer_.size() >= count;
}

std::string_view StatementSplitter::ahead(std::size_t count) {
    has(count);
    return std::string_view(buffer_).substr(place_, count);
}

void StatementSplitter::pass(std::size_t count, std::string* kept) {
    const std::string_view passed = ahead(count);
    line_ = static_cast<int>(
        std::min<std::ptrdiff_t>(line_ + std::ranges::count(passed, '\n'), INT_MAX / 2));
    place_ += passed.size();
    if (kept != nullptr) {
        *kept += passed;
        keptBytes_ += passed.size();
    }
}

void StatementSplitter::passAllBut(std::string_view stops, std::string* kept) {
    std::array<bool, 256> isStop{};
    for (const unsigned char stop : stops) {
        isStop[stop] = true;
    }
    while (has(1) && !isStop[static_cast<unsigned char>(buffer_[place_])]) {
        const std::string_view rest = std::string_view(buffer_).substr(place_);
        pass(leadingRun(rest, [&](unsigned char c) { return !isStop[c]; }).size(), kept);
    }
}

// A doubled quote needs no care: it closes one quotation and opens the next.
void StatementSplitter::passQuotation(std::string* kept) {
    const int firstLine = line_;
    const char quote = buffer_[place_];
    const std::array stops{quote, quote == '`' ? quote : '\\'};
    pass(1, kept);
    for (passAllBut({stops.data(), stops.size()}, kept); has(1);
         passAllBut({stops.data(), stops.size()}, kept)) {
        const bool isClosed = buffer_[place_] == quote;
        pass(isClosed ? 1 : 2, kept);
        if (isClosed) {
            return;
        }
    }
    unclosed_ = {firstLine, "the quotation that starts here is never closed"};
}

bool StatementSplitter::passComment(std::string* kept) {
    const std::string start(ahead(10));
    const int firstLine = line_;
    const std::size_t mark = start.starts_with("/*!") ? 3 : (start.starts_with("/*M!") ? 4 : 0);
    const std::string_view version = leadingRun(std::string_view(start).substr(mark), isDigit);
    if (start.starts_with('#') ||
        (start.starts_with("--") && (start.size() == 2 || isSpace(start[2])))) {
        passAllBut("\n", nullptr);
    } else if (mark > 0 && !version.starts_with("9999")) { // No server has that version.
        pass(mark + version.size(), nullptr);
        isInVersionedComment_ = true;
    } else if (isInVersionedComment_ && start.starts_with("*/")) {
        pass(2, nullptr);
        isInVersionedComment_ = false;
    } else if (start.starts_with("/*")) {
        pass(2, nullptr);
        for (passAllBut("*", nullptr); has(1) && !at("*/"); passAllBut("*", nullptr)) {
            pass(1, nullptr);
        }
        if (!has(1)) {
            unclosed_ = {firstLine, "the comment that starts here is never closed"};
        }
        pass(2, nullptr);
    } else {
        return false;
    }
    if (kept != nullptr) {
        kept->append(line_ - firstLine, '\n').push_back(' ');
        keptBytes_ += line_ - firstLine + 1;
    }
    return true;
}

void StatementSplitter::skipToStatement() {
    while (has(1)) {
        if (isSpace(buffer_[place_])) {
            pass(1, nullptr);
        } else if (at("\u00a0") || at("\ufeff")) {
            pass(at("\u00a0") ? 2 : 3, nullptr);
        } else if (at("--")) { // Between statements, it needs no space after it.
            passAllBut("\n", nullptr);
        } else if (!passComment(nullptr)) {
            return;
        }
    }
}

bool StatementSplitter::acceptEnd(ScriptStatement& statement) {
    for (const std::string_view end : {std::string_view(delimiter_), {"\\G"}, {"\\g"}, {";"}}) {
        if (buffer_[place_] == end[0] && at(end)) {
            statement.isContinued = end == ";" && hasOwnDelimiter();
            pass(end.size(), nullptr);
            return true;
        }
    }
    return false;
}

void StatementSplitter::readDelimiter() {
    std::string line;
    passAllBut("\n", &line);
    std::string_view word = leadingRun(trimmed(line), [](char c) { return !isSpace(c); });
    if (word.size() > 2 && word.find_first_of("'\"`") == 0 && word.back() == word.front()) {
        word = word.substr(1, word.size() - 2);
    }
    delimiter_ = word.empty() ? delimiter_ : std::string(word.substr(0, longestWord));
}

void StatementSplitter::readLine(ScriptStatement& statement) {
    while (has(1) && buffer_[place_] != '\n' && !acceptEnd(statement)) {
        pass(1, &statement.text);
    }
}

void StatementSplitter::readSql(ScriptStatement& statement) {
    constexpr std::string_view nextTable = "\ncreate table ";
    std::string* kept =
        statement.kind == ScriptStatement::Kind::Definition ? &statement.text : nullptr;
    const std::string stops = "'\"`#-/*\\;\n" + delimiter_.substr(0, 1);
    for (passAllBut(stops, kept); has(1) && !acceptEnd(statement); passAllBut(stops, kept)) {
        const char next = buffer_[place_];
        if (next == '\'' || next == '"' || next == '`') {
            passQuotation(kept);
        } else if (kept == nullptr && next == '\n' &&
                   equalIgnoringCase(ahead(nextTable.size()), nextTable)) {
            return; // Its semicolon is missing.
        } else if (!passComment(kept)) {
            pass(1, kept);
        }
    }
}

Result<std::optional<ScriptStatement>> StatementSplitter::next(bool isInRoutine) {
    ScriptStatement statement;
    const auto findVerb = [&] {
        skipToStatement();
        statement.verb = lowered(leadingRun(
            ahead(longestWord), [](char c) { return isLetter(c) || isDigit(c) || c == '_'; }));
    };
    for (findVerb(); statement.verb == "delimiter"; findVerb()) {
        pass(statement.verb.size(), nullptr);
        readDelimiter();
    }
    const bool isThere = has(1);
    statement.line = line_;
    statement.kind = isInRoutine ? ScriptStatement::Kind::Definition : kindOfVerb(statement.verb);
    if (statement.kind == ScriptStatement::Kind::Line) {
        readLine(statement);
    } else {
        readSql(statement);
    }
    FB_TRY(failure_);
    if (source_.convert && !statement.text.empty()) {
        statement.text = FB_TRY(source_.convert(statement.text));
    }
    return isThere && !unclosed_ ? std::optional(std::move(statement)) : std::nullopt;
}

} // namespace fernbench::schema
