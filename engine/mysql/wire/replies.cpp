#include "engine/mysql/wire/replies.h"

#include "engine/mysql/wire/characters.h"
#include "engine/mysql/wire/fields.h"

#include <unicode/utf8.h>

namespace fernbench::mysql::wire {
namespace {

/// Clients keep no more, and would cut it in the middle of a character.
constexpr std::size_t messageLimitBytes = 511;

std::string_view shortened(std::string_view message) {
    std::size_t size = std::min(message.size(), messageLimitBytes);
    while (size > 0 && size < message.size() && U8_IS_TRAIL(message[size])) {
        --size;
    }
    return message.substr(0, size);
}

} // namespace

void appendError(std::string& out, const Error& error, CharacterSet characters, bool hasState) {
    const Errno number = numberOf(error);
    out.push_back(errorMark);
    appendFixed(out, number);
    if (hasState) {
        out.push_back('#');
        out.append(stateOf(number));
    }
    appendEncoded(out, characters, shortened(error.message));
}

std::uint16_t Replies::statusFlags() const {
    const Variables& variables = context_.variables;
    return (session_.isInTransaction() ? status::inTransaction : 0) |
           (variables.autocommit ? status::autocommit : 0) |
           (variables.mode.noBackslashEscapes ? status::noBackslashEscapes : 0);
}

void Replies::error(const Error& error) {
    appendError(channel_.beginPacket(), error, characters(), true);
    channel_.endPacket();
}

void Replies::prepared(const Prepared& statement) {
    std::string& out = channel_.beginPacket();
    out.push_back(okMark);
    appendFixed(out, statement.id);
    appendFixed<std::uint16_t>(out, statement.columns.size());
    appendFixed<std::uint16_t>(out, statement.parameterCount);
    out.push_back(0);
    appendFixed(out, warningCount());
    channel_.endPacket();

    if (statement.parameterCount > 0) {
        const ResultColumn parameter{.name = "?", .type = binaryType};
        for (std::size_t i = 0; i < statement.parameterCount; ++i) {
            definition(parameter);
        }
        endOfDefinitions();
    }
    if (!statement.columns.empty()) {
        for (const ResultColumn& column : statement.columns) {
            definition(column);
        }
        endOfDefinitions();
    }
}

void Replies::fieldList(std::span<const ResultColumn> columns) {
    for (const ResultColumn& column : columns) {
        std::string& out = channel_.beginPacket();
        appendDefinition(out, column, characters());
        out.push_back(nullMark); // In the place of its default.
        channel_.endPacket();
    }
    end();
}

ResultSink& Replies::begin(Rows rows) {
    rows_ = rows;
    columns_ = {};
    return *this;
}

Status Replies::columns(std::span<const ResultColumn> columns) {
    columns_ = columns;
    appendCount(channel_.beginPacket(), columns.size());
    channel_.endPacket();
    for (const ResultColumn& column : columns) {
        definition(column);
    }
    endOfDefinitions();
    return {};
}

Status Replies::row(RowView values) {
    std::string& out = channel_.beginPacket();
    if (rows_ == Rows::AsText) {
        appendTextRow(out, columns_, values, characters());
    } else {
        appendBinaryRow(out, columns_, values, characters());
    }
    channel_.endPacket();
    return channel_.isLost() ? clientGone() : Status();
}

void Replies::finish(const Outcome& outcome, bool hasMore) {
    const std::uint16_t flags = statusFlags() | (hasMore ? status::moreResults : 0);
    if (columns_.empty()) {
        closing(okMark, outcome, warningCount(), flags);
    } else {
        endOfRows(warningCount(), flags);
    }
}

void Replies::definition(const ResultColumn& column) {
    appendDefinition(channel_.beginPacket(), column, characters());
    channel_.endPacket();
}

void Replies::endOfDefinitions() {
    if (usesEof_) {
        end();
    }
}

void Replies::endOfRows(std::uint16_t warnings, std::uint16_t flags) {
    if (!usesEof_) {
        closing(endMark, {}, warnings, flags);
        return;
    }
    std::string& out = channel_.beginPacket();
    out.push_back(endMark);
    appendFixed(out, warnings);
    appendFixed(out, flags);
    channel_.endPacket();
}

void Replies::closing(char mark, const Outcome& outcome, std::uint16_t warnings,
                      std::uint16_t flags) {
    std::string& out = channel_.beginPacket();
    out.push_back(mark);
    appendCount(out, outcome.affectedRows);
    appendCount(out, outcome.insertId);
    appendFixed(out, flags);
    appendFixed(out, warnings);
    if (!outcome.info.empty()) {
        appendCounted(out, outcome.info);
    }
    channel_.endPacket();
}

std::uint16_t Replies::warningCount() const {
    return std::min<std::uint64_t>(context_.diagnostics.warningCount(), UINT16_MAX);
}

} // namespace fernbench::mysql::wire
