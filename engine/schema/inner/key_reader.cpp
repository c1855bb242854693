#include "engine/schema/inner/key_reader.h"

#include "engine/base/text.h"
#include "engine/schema/inner/column_reader.h"

namespace fernbench::schema {
namespace {

/// `clustering` and `vector` can also be a column's name.
bool atKindOfKey(const SchemaText& in) {
    return in.atAny({"UNIQUE", "FULLTEXT", "SPATIAL"}) ||
           (in.atAny({"CLUSTERING", "VECTOR"}) &&
            (in.at("KEY", 1) || in.at("INDEX", 1) || in.at("UNIQUE", 1)));
}

std::string withName(std::string_view what, const std::string& name) {
    return name.empty() ? std::string(what) : fmt::format("{} '{}'", what, name);
}

Status readKeyPart(SchemaText& in, KeyDraft& key) {
    KeyPart& part = key.parts.emplace_back();
    if (in.at("(")) {
        in.skipDefinition();
        key.kind = KeyDraft::Kind::LeftOut;
        key.losses.push_back({in.line(), withName("the key", key.name) + " on an expression"});
        return {};
    }
    part.column = FB_TRY(in.identifier("a column name"));
    if (part.column.empty()) {
        return invalid(ErrorKind::BadName, "a key has a column without a name");
    }
    if (in.accept("(")) {
        const Value length = FB_TRY(withKind(
            ErrorKind::BadKey, parseValue({TypeKind::Integer, 2, 0, true}, in.take().text)));
        part.prefix = static_cast<std::uint32_t>(std::get<Int128>(length));
        if (part.prefix == 0 && in.isForServer()) {
            return invalid(ErrorKind::BadKey, "the key's prefix of '{}' is empty", part.column);
        }
        FB_TRY(in.expect(")"));
    }
    if (in.accept("DESC")) {
        key.losses.push_back(
            {in.line(), withName("the descending key on", part.column), "it ascends"});
    }
    in.accept("ASC");
    if (in.acceptPhrase({"WITHOUT", "OVERLAPS"})) { // That was the name of a period.
        part.column.clear();
        key.kind = KeyDraft::Kind::LeftOut;
        key.losses.push_back({in.line(), withName("the key", key.name) + " on a period"});
    }
    return {};
}

} // namespace

bool atKey(const SchemaText& in) {
    return atKindOfKey(in) ||
           in.atAny({"CONSTRAINT", "PRIMARY", "FOREIGN", "CHECK", "KEY", "INDEX"});
}

// Percona Server writes CLUSTERING before KEY.
KeyDraft readKeyKind(SchemaText& in) {
    KeyDraft key{.line = in.peek().line};
    if (in.accept("PRIMARY")) {
        key.kind = KeyDraft::Kind::Primary;
    }
    while (atKindOfKey(in)) {
        if (in.accept("UNIQUE")) {
            key.isUnique = true;
        } else if (in.accept("CLUSTERING")) {
            key.isClustering = true;
        } else {
            const char* kind =
                in.at("FULLTEXT") ? "FULLTEXT" : (in.at("SPATIAL") ? "SPATIAL" : "VECTOR");
            in.take();
            key.kind = KeyDraft::Kind::LeftOut;
            key.losses.push_back({key.line, fmt::format("the {} key", kind)});
        }
    }
    in.acceptAny({"KEY", "INDEX"});
    return key;
}

void readKeyOptions(SchemaText& in, KeyDraft& key) {
    while (true) {
        if (in.accept("COMMENT")) {
            in.accept("=");
            key.isClustering |= in.take().text == clusteringComment && in.isForServer();
        } else if (in.acceptAny({"USING", "TYPE", "KEY_BLOCK_SIZE"}) ||
                   in.acceptPhrase({"WITH", "PARSER"})) {
            in.skipValue();
        } else if (!in.acceptAny({"VISIBLE", "INVISIBLE", "IGNORED"}) &&
                   !in.acceptPhrase({"NOT", "IGNORED"})) {
            return;
        }
    }
}

// MariaDB writes CLUSTERING=YES after the columns, like any other option of an engine.
Status readKeyParts(SchemaText& in, KeyDraft& key) {
    for (Loss& loss : key.losses) {
        loss.what = withName(loss.what, key.name);
    }
    readKeyOptions(in, key);
    FB_TRY(in.expect("("));
    do {
        FB_TRY(readKeyPart(in, key));
    } while (in.accept(","));
    FB_TRY(in.expect(")"));
    for (readKeyOptions(in, key); !in.atDefinitionEnd() && in.at("=", 1); readKeyOptions(in, key)) {
        const bool isClustering = equalIgnoringCase(in.take().text, "CLUSTERING");
        in.take();
        const std::string answer = lowered(in.take().text);
        if (isClustering) {
            key.isClustering = answer == "yes" || answer == "on" || answer == "1";
        }
    }
    return {};
}

KeyDefinition foreignKey(KeyDraft key) {
    key.kind = KeyDraft::Kind::Implied;
    const Loss loss{key.line,
                    key.name.empty() ? withName("the FOREIGN key on", key.parts[0].column)
                                     : withName("the FOREIGN key", key.name),
                    "it is left out, but its index stays"};
    return {key, ConstraintDraft{key.name, loss, true}};
}

Result<KeyDefinition> readKey(SchemaText& in) {
    const int line = in.peek().line;
    const bool isConstraint = in.accept("CONSTRAINT");
    bool isOnlyIfNew = in.acceptIfNotExists();
    std::string constraintName;
    if (isConstraint && !in.atAny({"PRIMARY", "UNIQUE", "FOREIGN", "CHECK"})) {
        constraintName = FB_TRY(in.identifier("a constraint's name"));
    }
    if (in.accept("CHECK")) {
        in.skipDefinition();
        const Loss loss{line, withName("the CHECK constraint", constraintName)};
        return KeyDefinition{.constraint = ConstraintDraft{constraintName, loss}};
    }
    const bool isForeign = in.accept("FOREIGN");
    KeyDraft key = readKeyKind(in);
    key.line = line;
    isOnlyIfNew = in.acceptIfNotExists() || isOnlyIfNew;
    if (!in.atAny({"(", "USING"})) {
        key.name = FB_TRY(in.identifier("an index name"));
    }
    if (key.name.empty() || (isForeign && !constraintName.empty())) {
        key.name = constraintName;
    }
    FB_TRY(readKeyParts(in, key));
    FB_TRY(isForeign ? skipReference(in) : Status());
    KeyDefinition read = isForeign && key.kind == KeyDraft::Kind::Secondary
                             ? foreignKey(std::move(key))
                             : KeyDefinition{std::move(key)};
    read.isOnlyIfNew = isOnlyIfNew;
    return read;
}

} // namespace fernbench::schema
