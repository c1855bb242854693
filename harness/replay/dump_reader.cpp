#include "harness/replay/dump_reader.h"

#include "engine/base/text.h"
#include "harness/replay/leading_words.h"

#include <algorithm>
#include <array>
#include <utility>

namespace fernbench::replay {
namespace {

using DumpKind = DumpStatement::Kind;

std::string inCapitals(std::string word) {
    std::ranges::transform(word, word.begin(),
                           [](char c) { return isLetter(c) ? static_cast<char>(c & ~0x20) : c; });
    return word;
}

/// What follows CREATE, ALTER or DROP. A definer and an algorithm may come before its object.
void classifyDefinition(LeadingWords& in, DumpStatement& statement) {
    constexpr int wordsBeforeObject = 24;
    for (int passed = 0; passed < wordsBeforeObject && !in.isAtEnd(); ++passed, in.advance()) {
        if (in.isAmong({"table", "tables", "index"})) {
            statement.kind = DumpKind::Table;
        } else if (in.isAmong({"database", "schema"})) {
            statement.kind = DumpKind::Database;
        } else if (in.isAmong({"view", "trigger", "procedure", "function", "event", "package"})) {
            statement.kind = DumpKind::Program;
        } else if (in.isAmong({"user", "role", "server", "sequence", "tablespace"})) {
            statement.verb += " " + inCapitals(in.word());
            return;
        } else {
            continue;
        }
        statement.verb += " " + inCapitals(in.word());
        const bool isIndex = in.word() == "index";
        in.advance();
        statement.name = in.nameAfter({"if", "not", "exists"});
        if (isIndex) {
            statement.name = in.word() == "on" ? in.nameAfter({"on"}) : "";
        } else if (statement.kind == DumpKind::Table && in.isAmong({"disable", "enable"})) {
            statement.kind = DumpKind::Framing;
        }
        return;
    }
}

void classify(DumpStatement& statement) {
    LeadingWords in(statement.text);
    statement.kind = DumpKind::Other;
    statement.verb.clear();
    statement.name.clear();
    const auto takes = [&](std::initializer_list<std::string_view> verbs) {
        if (!in.isAmong(verbs)) {
            return false;
        }
        statement.verb = inCapitals(in.word());
        in.advance();
        return true;
    };
    if (takes({"insert", "replace"})) {
        statement.kind = DumpKind::Rows;
        statement.name =
            in.nameAfter({"low_priority", "high_priority", "delayed", "ignore", "into"});
    } else if (takes({"create", "alter", "drop"})) {
        classifyDefinition(in, statement);
    } else if (takes({"use"})) {
        statement.kind = DumpKind::Database;
        statement.name = in.nameAfter({});
    } else if (takes({"set"})) {
        statement.kind = DumpKind::Setting;
    } else if (in.isAtEnd() || takes({"lock", "unlock", "start", "begin", "commit"})) {
        statement.kind = DumpKind::Framing;
    } else {
        // Only a known word is kept, since the file may be anything.
        takes({"update", "delete", "truncate", "rename", "select", "do", "call", "load", "grant",
               "revoke", "flush", "change", "analyze", "rollback", "install", "source"});
    }
}

} // namespace

Result<DumpReader> DumpReader::open(const std::string& path) {
    return DumpReader(path,
                      FB_TRY(within(path, workload::TextFile::open(path, {.keepsBytes = true}))));
}

Result<bool> DumpReader::has(std::size_t bytes) {
    while (unread().size() < bytes && !isAtEnd_) {
        if (unread().size() > statementLimitBytes) {
            return invalid("line {}: a statement is longer than 1 GiB", line_);
        }
        buffer_.erase(0, std::exchange(start_, 0));
        isAtEnd_ = !FB_TRY(file_.read(buffer_));
    }
    return unread().size() >= bytes;
}

void DumpReader::consume(std::size_t bytes) {
    line_ += static_cast<std::uint64_t>(std::ranges::count(unread().substr(0, bytes), '\n'));
    start_ += bytes;
}

Result<std::optional<std::size_t>> DumpReader::offsetAfter(std::string_view text,
                                                           std::size_t from) {
    while (FB_TRY(has(from + text.size()))) {
        if (const std::size_t at = unread().find(text, from); at != std::string_view::npos) {
            return std::optional(at + text.size());
        }
        from = unread().size() - text.size() + 1;
    }
    return std::optional<std::size_t>();
}

Result<std::size_t> DumpReader::endOfQuoted(std::size_t opening) {
    const char quote = unread()[opening];
    for (std::size_t from = opening + 1;;) {
        const std::optional<std::size_t> after = FB_TRY(offsetAfter({&quote, 1}, from));
        if (!after) {
            return invalid("line {}: the file ends within a quotation, so it is cut short or is "
                           "no SQL dump",
                           line_);
        }
        from = *after;
        const std::size_t backslashes = from - 2 - unread().find_last_not_of('\\', from - 2);
        if (quote == '`' || backslashes % 2 == 0) {
            return from;
        }
    }
}

Result<std::size_t> DumpReader::endOfComment(std::size_t offset) {
    constexpr std::string_view sandboxMark = "/*M!999999";
    FB_TRY(has(offset + sandboxMark.size()));
    const std::string_view rest = unread().substr(offset);
    if (rest.starts_with('#') ||
        (rest.starts_with("--") && (rest.size() == 2 || isSpace(rest[2])))) {
        const std::optional<std::size_t> end = FB_TRY(offsetAfter("\n", offset));
        const std::size_t after = end.value_or(unread().size());
        if (trimmed(unread().substr(offset, after - offset)).find('\r') != std::string_view::npos) {
            return invalid("line {}: its lines end in CR alone, so a comment would hide what "
                           "follows; use the dump as it was written",
                           line_);
        }
        return after;
    }
    // MariaDB's dumps open with a command to its client, in a comment that no server reads.
    const bool isForClient = rest.starts_with(sandboxMark) || rest.starts_with("/*!999999");
    const bool isVersioned = rest.starts_with("/*!") || rest.starts_with("/*M!");
    if (!rest.starts_with("/*") || (isVersioned && !isForClient)) {
        return offset;
    }
    const std::optional<std::size_t> end = FB_TRY(offsetAfter("*/", offset + 2));
    if (!end) {
        return invalid("line {}: the file ends within a comment, so it is cut short", line_);
    }
    return *end;
}

void DumpReader::noteComment(std::string_view comment) {
    constexpr std::string_view databaseMark = "Database: ";
    if (comment.starts_with("-- MySQL dump") || comment.starts_with("-- MariaDB dump")) {
        lacksEnding_ = true;
    } else if (comment.starts_with("-- Dump completed")) {
        lacksEnding_ = false;
    } else if (const std::size_t at = comment.find(databaseMark);
               comment.starts_with("-- Host: ") && at != std::string_view::npos) {
        database_ = trimmed(comment.substr(at + databaseMark.size()));
    }
}

Result<bool> DumpReader::skipToStatement() {
    constexpr std::string_view command = "delimiter";
    while (true) {
        FB_TRY(has(command.size() + 1));
        const std::string_view rest = unread();
        if (rest.empty()) {
            return false;
        }
        if (isSpace(rest.front())) {
            consume(1);
        } else if (rest.size() > command.size() && isSpace(rest[command.size()]) &&
                   equalIgnoringCase(rest.substr(0, command.size()), command)) {
            const std::optional<std::size_t> after = FB_TRY(offsetAfter("\n", 0));
            const std::size_t end = after.value_or(unread().size());
            const std::string_view given = trimmed(unread().substr(0, end).substr(command.size()));
            if (given.empty()) {
                return invalid("line {}: DELIMITER names none", line_);
            }
            delimiter_ = given.substr(0, given.find_first_of(" \t"));
            consume(end);
        } else if (const std::size_t end = FB_TRY(endOfComment(0)); end > 0) {
            noteComment(unread().substr(0, end));
            consume(end);
        } else {
            return true;
        }
    }
}

Result<std::size_t> DumpReader::endOfStatement() {
    std::array<bool, 256> mayMatter{};
    for (const char c : {'\'', '"', '`', '#', '-', '/', delimiter_.front()}) {
        mayMatter[static_cast<unsigned char>(c)] = true;
    }
    for (std::size_t at = 0; FB_TRY(has(at + delimiter_.size()));) {
        const std::string_view rest = unread();
        const char c = rest[at];
        if (!mayMatter[static_cast<unsigned char>(c)]) {
            while (at < rest.size() && !mayMatter[static_cast<unsigned char>(rest[at])]) {
                ++at;
            }
        } else if (rest.substr(at).starts_with(delimiter_)) {
            return at;
        } else if (c == '\'' || c == '"' || c == '`') {
            at = FB_TRY(endOfQuoted(at));
        } else {
            const std::size_t end = FB_TRY(endOfComment(at));
            at = std::max(end, at + 1);
        }
    }
    if (lacksEnding_) {
        return invalid("line {}: the dump ends within a statement, so it is cut short", line_);
    }
    return unread().size();
}

Result<bool> DumpReader::next(DumpStatement& statement) {
    for (statement.text.clear(); statement.text.empty();) {
        if (!FB_TRY(within(path_, skipToStatement()))) {
            return false;
        }
        const std::size_t end = FB_TRY(within(path_, endOfStatement()));
        statement.text = trimmed(unread().substr(0, end));
        statement.line = line_;
        consume(std::min(end + delimiter_.size(), unread().size()));
    }
    classify(statement);
    if (statement.verb == "USE") {
        database_ = statement.name;
    }
    statement.database = database_;
    return true;
}

} // namespace fernbench::replay
