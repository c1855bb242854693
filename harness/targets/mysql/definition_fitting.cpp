#include "harness/targets/mysql/definition_fitting.h"

#include "harness/targets/api/sql_words.h"

#include <optional>

namespace fernbench::targets {
namespace {

using schema::Lexeme;

/// Walks through a statement's lexemes, and makes a changed copy of its text on the way. Comments
/// stay, and so do the marks around a versioned one.
class Rewriter {
public:
    explicit Rewriter(std::string_view statement)
        : rest_(statement), scanner_(scannerOf(statement)), next_(scanner_.next()) {}

    const Lexeme& next() const { return next_; }
    Lexeme afterNext() const { return schema::Scanner(scanner_).next(); }
    bool isAtEnd() const {
        return next_.kind == Lexeme::Kind::End || next_.kind == Lexeme::Kind::Unclosed;
    }
    /// The brackets that are open before the next lexeme.
    int depth() const { return depth_; }

    void replace(std::string_view text) {
        if (isAtEnd()) {
            return;
        }
        const auto gap = static_cast<std::size_t>(next_.text.data() - rest_.data());
        copy_.append(rest_.substr(0, gap)).append(text);
        rest_.remove_prefix(gap + next_.text.size());
        depth_ += (next_.text == "(" ? 1 : 0) - (next_.text == ")" ? 1 : 0);
        next_ = scanner_.next();
    }
    void keep() { replace(next_.text); }
    void drop() { replace(" "); }
    bool keepIf(std::initializer_list<std::string_view> words) {
        const bool isThere = isOneOf(next_, words);
        if (isThere) {
            keep();
        }
        return isThere;
    }
    /// Just after the last lexeme.
    void insert(std::string_view text) { copy_ += text; }
    std::string finish() const { return copy_ + std::string(rest_); }

private:
    std::string_view rest_;
    schema::Scanner scanner_;
    Lexeme next_;
    int depth_ = 0;
    std::string copy_;
};

Lexeme withoutQuotes(Lexeme lexeme) {
    if (lexeme.kind == Lexeme::Kind::QuotedName || lexeme.kind == Lexeme::Kind::String) {
        lexeme.text = lexeme.text.substr(1, lexeme.text.size() - 2);
    }
    return lexeme;
}

void keepTableName(Rewriter& text) {
    while (text.keepIf({"if", "not", "exists"})) {
    }
    do {
        text.keep();
    } while (text.keepIf({"."}));
}

/// Goes to where a CREATE TABLE has its options. False if the statement has no such place.
bool keepUpToOptions(Rewriter& text) {
    if (!text.keepIf({"create"})) {
        return false;
    }
    while (text.keepIf({"or", "replace"})) {
    }
    if (!text.keepIf({"table"})) {
        return false;
    }
    keepTableName(text);
    const bool hasBracket = isOneOf(text.next(), {"("});
    if (isOneOf(hasBracket ? text.afterNext() : text.next(), {"like"})) {
        return false;
    }
    if (hasBracket && !isOneOf(text.afterNext(), {"select", "with", "("})) {
        do {
            text.keep();
        } while (text.depth() > 0 && !text.isAtEnd());
    }
    return true;
}

/// Drops the next option if it tells how or where rows are stored.
bool dropLayoutOption(Rewriter& text) {
    const Lexeme first = text.next();
    const bool hasTwoWords =
        (isOneOf(first, {"data", "index"}) && isOneOf(text.afterNext(), {"directory"})) ||
        (isOneOf(first, {"storage"}) && isOneOf(text.afterNext(), {"engine"}));
    // MariaDB puts an engine's own options in backquotes. In brackets, a word may be a column.
    const bool hasOneWord =
        first.kind != Lexeme::Kind::String &&
        (text.depth() == 0 || isOneOf(text.afterNext(), {"="})) &&
        isOneOf(withoutQuotes(first),
                {"engine", "row_format", "key_block_size", "compression", "page_compressed",
                 "page_compression_level", "tablespace", "encryption", "encrypted",
                 "encryption_key_id", "page_checksum", "transactional", "delay_key_write",
                 "pack_keys", "connection"});
    if (!hasTwoWords && !hasOneWord) {
        return false;
    }
    if (hasTwoWords) {
        text.drop();
    }
    text.drop();
    if (isOneOf(text.next(), {"="})) {
        text.drop();
    }
    text.drop();
    return true;
}

/// Empty unless it is one of MySQL 8's or MariaDB's own.
std::optional<std::string> nearestCollation(const std::string& name, const ServerFlavour& flavour) {
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (!std::ranges::all_of(name, isWordCharacter) ||
        !(has("_0900_") || has("_uca1400_") || has("_nopad_"))) {
        return std::nullopt;
    }
    const std::string characters = name.substr(0, name.find('_'));
    if (!name.ends_with("_ci")) {
        return characters == "utf8mb4" ? std::string(flavour.collation) : characters + "_bin";
    }
    if (has("_0900_") && !flavour.collationPads) {
        return "utf8mb4_unicode_520_nopad_ci";
    }
    return characters + (characters.starts_with("utf") ? "_unicode_520_ci" : "_general_ci");
}

} // namespace

bool choosesEngine(std::string_view statement) {
    Rewriter text(statement);
    return keepUpToOptions(text);
}

std::string withTableOptions(std::string_view statement, std::string_view options) {
    Rewriter text(statement);
    if (!keepUpToOptions(text)) {
        return std::string(statement);
    }
    const std::size_t partitions = std::min(options.find(" PARTITION BY "), options.size());
    text.insert(options.substr(0, partitions));
    text.insert(" ");
    bool hasPartitions = false;
    while (!text.isAtEnd() && !isOneOf(text.next(), {"select", "as"})) {
        hasPartitions = hasPartitions || isOneOf(text.next(), {"partition"});
        // Commas between options are needless, and one must not be left at the end.
        if (text.depth() == 0 && isOneOf(text.next(), {",", ";"})) {
            text.drop();
        } else if (!dropLayoutOption(text)) {
            text.keep();
        }
    }
    return text.finish() + (text.isAtEnd() && !hasPartitions && partitions < options.size()
                                ? "\n" + std::string(options.substr(partitions))
                                : "");
}

std::string keepingEngine(std::string_view statement, std::string_view engine) {
    Rewriter text(statement);
    const bool alters = text.keepIf({"alter"});
    while (text.keepIf({"online", "ignore"})) {
    }
    if (!alters || !text.keepIf({"table"})) {
        return std::string(statement);
    }
    keepTableName(text);
    for (bool startsClause = true; !text.isAtEnd();) {
        const bool mayBeOption = startsClause || (isOneOf(text.next(), {"engine", "row_format"}) &&
                                                  isOneOf(text.afterNext(), {"="}));
        if (text.depth() == 0 && mayBeOption && dropLayoutOption(text)) {
            text.insert(engine);
            text.insert(" ");
            startsClause = true;
        } else {
            startsClause = isOneOf(text.next(), {","});
            text.keep();
        }
    }
    return text.finish();
}

std::string withKnownCollations(std::string_view statement, const ServerFlavour& flavour,
                                std::map<std::string, std::string>& replaced) {
    Rewriter text(statement);
    while (!text.isAtEnd()) {
        if (!text.keepIf({"collate", "collation_connection"})) {
            text.keep();
            continue;
        }
        text.keepIf({"="});
        const std::string name = lowered(withoutQuotes(text.next()).text);
        if (const auto nearest = nearestCollation(name, flavour)) {
            text.replace(" " + *nearest + " ");
            replaced[name] = *nearest;
        }
    }
    return text.finish();
}

} // namespace fernbench::targets
