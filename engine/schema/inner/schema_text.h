// The tokens of one statement of a schema, with the steps that all its readers take.

#pragma once

#include "engine/schema/inner/notices.h"
#include "engine/schema/tokens.h"

#include <algorithm>
#include <functional>

namespace fernbench::schema {

struct TableName {
    /// Empty if it is not given.
    std::string database;
    std::string table;
};

/// For a statement that a server is to run. The readers then pass over nothing that has a meaning,
/// and leave defaults, sizes and table options as they were written, for the server to judge.
struct ServerReading {
    /// Whether a word can be a name only in quotes.
    std::function<bool(std::string_view)> isReserved;
    // What the statement has named so far, in lower case.
    std::vector<std::string> characterSets;
    std::vector<std::string> collations;
};

class SchemaText : public Tokens {
public:
    using Words = std::initializer_list<std::string_view>;

    SchemaText(Tokens tokens, Notices& notices, ServerReading* server = nullptr)
        : Tokens(std::move(tokens)), notices_(notices), server_(server) {}

    Notices& notices() { return notices_; }
    /// Null for a script's statement.
    ServerReading* server() const { return server_; }
    bool isForServer() const { return server_ != nullptr; }

    bool atAny(Words words) const {
        return std::ranges::any_of(words, [this](std::string_view word) { return at(word); });
    }
    bool acceptAny(Words words) {
        return std::ranges::any_of(words, [this](std::string_view word) { return accept(word); });
    }
    bool atPhrase(Words words) const {
        std::size_t ahead = 0;
        return std::ranges::all_of(words, [&](std::string_view word) { return at(word, ahead++); });
    }
    /// Takes all of the words, or none.
    bool acceptPhrase(Words words) {
        return atPhrase(words) &&
               std::ranges::all_of(words, [this](std::string_view word) { return accept(word); });
    }
    bool acceptIfExists() { return acceptPhrase({"IF", "EXISTS"}); }
    bool acceptIfNotExists() { return acceptPhrase({"IF", "NOT", "EXISTS"}); }

    /// In a script also one in double quotes, as a server with `ANSI_QUOTES` writes it.
    Result<std::string> identifier(std::string_view what) {
        if (isForServer()) {
            const bool isReserved =
                peek().kind == Token::Kind::Word && server_->isReserved(peek().text);
            return isReserved ? unexpected(what) : name(what);
        }
        return peek().kind == Token::Kind::String ? Result<std::string>(take().text) : name(what);
    }

    Result<TableName> tableName() {
        TableName read;
        if (isForServer()) {
            read.table = FB_TRY(identifier("a table name"));
            if (accept(".")) {
                read.database = std::exchange(read.table, FB_TRY(name("a table name")));
            }
            return read;
        }
        do {
            read.database = std::exchange(read.table, FB_TRY(identifier("a table name")));
        } while (accept("."));
        return read;
    }

    /// What `SHOW CREATE TABLE` prints has no semicolon, so another statement may follow.
    bool atStatementEnd() const {
        return atEnd() || at("CREATE") || atPhrase({"ALTER", "TABLE"}) ||
               atPhrase({"DROP", "TABLE"});
    }
    bool atDefinitionEnd() const { return atStatementEnd() || at(",") || at(")"); }

    /// Takes a token or, from an opening bracket, all up to its partner.
    void skipTerm() {
        int depth = 0;
        do {
            depth += at("(") ? 1 : (at(")") ? -1 : 0);
            take();
        } while (depth > 0 && !atEnd());
    }

    void skipDefinition() {
        while (!atDefinitionEnd()) {
            skipTerm();
        }
    }

    /// After an option's name.
    void skipValue() {
        accept("=");
        take();
    }

private:
    Notices& notices_;
    ServerReading* server_;
};

} // namespace fernbench::schema
