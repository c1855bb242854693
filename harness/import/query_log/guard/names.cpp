// This does not parse. It follows just enough to know where tables may be named, and when in doubt
// it stays there: a column is then taken for another schema's table, and never the other way round.
#include "harness/import/query_log/guard/known_words.h"
#include "harness/import/query_log/guard/passes.h"

namespace fernbench::workload::guard {
namespace {

/// One for each open parenthesis.
struct Level {
    Place place = Place::Values;
    bool ownsFrom = false; ///< As in `EXTRACT(DAY FROM t.born)`.
    bool listsKeyParts = false;
};

/// `a`, `a.b`, `a.b.c` or `a.*`.
struct DottedName {
    SqlToken first;
    SqlToken second;
    int names = 1;
    int parts = 1; ///< With the star.
};

LeftOut takeDottedName(Reading& reading, DottedName& name) {
    name.first = reading.take();
    while (name.parts == name.names && reading.accept(".")) {
        const SqlToken part = reading.take();
        if (!part.mayBeName() && !part.is("*")) {
            return LeftOut::Unclear;
        }
        name.names += part.mayBeName() ? 1 : 0;
        if (++name.parts == 2) {
            name.second = part;
        }
    }
    return LeftOut::No;
}

/// After a dot any word is a name, so without the dot it needs quotes.
LeftOut takeOffSchema(Reading& reading, const DottedName& name) {
    if (!reading.isOwnSchema(name.first)) {
        return LeftOut::OtherSchema;
    }
    const std::string_view quote = name.second.isQuoted() ? "" : "`";
    reading.edits.push_back({{name.first.start(), name.second.start()}, quote});
    reading.edits.push_back({{name.second.stop(), name.second.stop()}, quote});
    return LeftOut::No;
}

/// At the `(` of `WITH name (a, b) AS (`.
bool namesColumnsOfQuery(Cursor ahead) {
    do {
        ahead.advance();
    } while (ahead.take().mayBeName() && ahead.at(","));
    return ahead.accept(")") && ahead.accept("as") && ahead.at("(");
}

class NameCheck {
public:
    NameCheck(Reading& reading, Place place)
        : reading_(reading), level_{place}, expectsTable_(place == Place::Tables) {}

    LeftOut run(bool stopsAtComma) {
        while (!reading_.atEnd() && !(stopsAtComma && outer_.empty() && reading_.at(","))) {
            FB_GUARD(step());
        }
        return outer_.empty() ? LeftOut::No : LeftOut::Unclear;
    }

private:
    bool isInDefinition() const { return level_.place == Place::Definition; }
    bool isAmongTables() const { return level_.place == Place::Tables || isInDefinition(); }

    LeftOut step() {
        const SqlToken token = reading_.token();
        if (token.kind == TokenKind::Symbol) {
            return symbol();
        }
        if (token.kind == TokenKind::Variable && !token.text.starts_with("@@")) {
            const std::optional<std::string_view> name = takeUserVariable(reading_);
            if (!name) {
                return LeftOut::Unclear;
            }
            return keepsTextRules(*name) ? LeftOut::TextRules : LeftOut::No;
        }
        if (token.kind == TokenKind::Word) {
            if (const std::optional<LeftOut> verdict = keyword()) {
                return *verdict;
            }
        }
        if (token.mayBeName()) {
            return name();
        }
        reading_.advance();
        return LeftOut::No;
    }

    void open(const Level& inner) {
        outer_.push_back(std::exchange(level_, inner));
        reading_.advance();
    }

    Level inherited() const {
        const bool leavesTables = level_.place == Place::Tables && reading_.before().is("as");
        return {level_.place == Place::Condition || leavesTables ? Place::Values : level_.place};
    }

    LeftOut symbol() {
        const char character = reading_.token().text[0];
        if (character == '(') {
            open(inherited());
            return LeftOut::No;
        }
        if (character == '.' || (character == ')' && outer_.empty())) {
            return LeftOut::Unclear;
        }
        if (character == ')') {
            level_ = outer_.back();
            outer_.pop_back();
        } else if (character == ',' &&
                   (level_.place == Place::Condition || level_.place == Place::Tables)) {
            return enter(Place::Tables);
        }
        reading_.advance();
        return LeftOut::No;
    }

    /// Takes the token that leads there.
    LeftOut enter(Place place) {
        level_.place = place;
        expectsTable_ = place == Place::Tables;
        reading_.advance();
        return LeftOut::No;
    }

    /// Nothing if the word is to be read as a name.
    std::optional<LeftOut> keyword() {
        if (reading_.at("select")) {
            level_.ownsFrom = false;
            return enter(Place::Values);
        }
        if (reading_.accept("into")) {
            const bool staysInside = reading_.token().kind == TokenKind::Variable ||
                                     (isInDefinition() && reading_.at("("));
            return staysInside ? LeftOut::No : LeftOut::Files;
        }
        return isInDefinition() ? option() : clause();
    }

    std::optional<LeftOut> clause() {
        const SqlToken word = reading_.token();
        const SqlToken before = reading_.before();
        if (word.isAny({"where", "having", "limit", "set"})) {
            return enter(Place::Values);
        }
        if (word.isAny({"group", "order"}) && reading_.next().is("by")) {
            return enter(before.is("for") ? level_.place : Place::Values); // FOR: an index hint.
        }
        if (word.is("from")) {
            return enter(level_.ownsFrom ? level_.place : Place::Tables);
        }
        if (word.isAny({"join", "table", "delete"})) {
            return enter(Place::Tables);
        }
        if (word.is("straight_join")) {
            return enter(level_.place == Place::Values ? Place::Values : Place::Tables);
        }
        if (word.is("on")) {
            return enter(level_.place == Place::Tables ? Place::Condition : level_.place);
        }
        if (word.is("update")) {
            return enter(before.isAny({"key", "for"}) ? Place::Values : Place::Tables);
        }
        if (word.isAny({"insert", "replace"}) && !reading_.next().is("(")) {
            enter(Place::Values);
            reading_.skipAny({"low_priority", "delayed", "high_priority", "ignore", "into"});
            return checkTableName(reading_);
        }
        if (word.is("value") && before.isAny({"next", "previous"}) && reading_.next().is("for")) {
            reading_.skipAny({"value", "for"});
            return checkTableName(reading_);
        }
        return std::nullopt;
    }

    /// Columns have these names too, so an option is told by what stands around it.
    std::optional<LeftOut> option() {
        isPartitioned_ = isPartitioned_ || reading_.at("partition");
        if (reading_.at("directory") && reading_.before().isAny({"data", "index"}) &&
            (reading_.next().is("=") || reading_.next().isQuoted())) {
            return LeftOut::Files;
        }
        if (!reading_.atAny({"engine", "tablespace"}) || (!outer_.empty() && !isPartitioned_) ||
            reading_.before().isAny({"table", "exists", "column", "add", "drop", "change"})) {
            return std::nullopt;
        }
        const SqlToken word = reading_.token();
        if (word.is("tablespace") && reading_.before().isAny({"discard", "import"})) {
            return LeftOut::Files;
        }
        const SqlToken next = reading_.next();
        const bool isNamed = next.kind == TokenKind::Word && !mayPrecedeParenthesis(next.text);
        if (!next.is("=") && !next.isQuoted() && !isNamed) {
            return word.is("tablespace") && next.kind == TokenKind::Word
                       ? std::optional(LeftOut::Files)
                       : std::nullopt;
        }
        reading_.advance();
        reading_.accept("=");
        const SqlToken value = reading_.take();
        if (word.is("tablespace")) {
            reading_.eraseSince(word);
            return LeftOut::No;
        }
        return isLocalEngine(value.inner()) ? LeftOut::No : LeftOut::Engine;
    }

    LeftOut name() {
        const SqlToken before = reading_.before();
        DottedName dotted;
        FB_GUARD(takeDottedName(reading_, dotted));
        const bool opens = reading_.at("(");
        const bool isQualified =
            isAmongTables() ? dotted.names > 1 : dotted.parts > (opens ? 1 : 2);
        if (isQualified) {
            FB_GUARD(takeOffSchema(reading_, dotted));
        }
        if (!dotted.first.isAny({"low_priority", "ignore", "quick"}) &&
            std::exchange(expectsTable_, false) && reading_.isElsewhere && !isQualified &&
            !dotted.first.is("dual")) {
            return LeftOut::OtherSchema;
        }
        // A qualified name is judged again once it has lost its schema.
        return opens && !isQualified ? call(before, dotted.first) : LeftOut::No;
    }

    /// At the parenthesis after a word, which is a function's unless something shows otherwise.
    LeftOut call(const SqlToken& before, const SqlToken& word) {
        const bool isDefined =
            isInDefinition() && !level_.ownsFrom &&
            before.isAny({"table", "view", "exists", "references", "on", "key", "index", "unique",
                          "fulltext", "spatial", "using", "partition", "for"});
        const bool isKeyPart = level_.listsKeyParts && before.isAny({"(", ","}) &&
                               reading_.next().kind == TokenKind::Number;
        const bool isAlias = before.is("as") || (level_.place == Place::Tables && before.is(")"));
        if (!isDefined && !isKeyPart && !isAlias && !mayPrecedeParenthesis(word.inner()) &&
            !namesColumnsOfQuery(reading_)) {
            return equalIgnoringCase(word.inner(), "load_file") ? LeftOut::Files
                                                                : LeftOut::Function;
        }
        Level inner = inherited();
        if (word.isAny({"nextval", "lastval", "setval"})) {
            inner.place = Place::Tables;
            expectsTable_ = true;
        } else if (word.is("json_table") && !isInDefinition()) {
            inner.place = Place::Values;
        }
        inner.ownsFrom = word.isAny({"extract", "trim", "substring", "substr", "mid"});
        inner.listsKeyParts =
            isDefined
                ? !word.isAny({"default", "as", "check", "values"})
                : isInDefinition() && word.isAny({"key", "index", "unique", "fulltext", "spatial"});
        open(inner);
        return LeftOut::No;
    }

    Reading& reading_;
    Level level_;
    std::vector<Level> outer_;
    bool expectsTable_;
    bool isPartitioned_ = false;
};

} // namespace

LeftOut checkRest(Reading& reading, Place place) {
    if (place == Place::Definition && reading.isElsewhere) {
        return LeftOut::OtherSchema;
    }
    return NameCheck(reading, place).run(false);
}

LeftOut checkValue(Reading& reading) {
    return NameCheck(reading, Place::Values).run(true);
}

LeftOut checkTableName(Reading& reading) {
    if (!reading.token().mayBeName()) {
        return LeftOut::Unclear;
    }
    DottedName name;
    FB_GUARD(takeDottedName(reading, name));
    if (name.names > 1) {
        return takeOffSchema(reading, name);
    }
    return reading.isElsewhere ? LeftOut::OtherSchema : LeftOut::No;
}

} // namespace fernbench::workload::guard
