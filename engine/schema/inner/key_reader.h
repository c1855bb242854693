// Reads the definition of a key or a constraint.

#pragma once

#include "engine/schema/inner/schema_text.h"
#include "engine/schema/inner/table_draft.h"

namespace fernbench::schema {

/// As a key's comment, this makes it clustering in a server. Other servers keep it and do not act
/// on it, so a dump can go there and back.
constexpr std::string_view clusteringComment = "CLUSTERING=YES";

/// A foreign key is both a constraint and an index.
struct KeyDefinition {
    std::optional<KeyDraft> key;
    std::optional<ConstraintDraft> constraint;
    bool isOnlyIfNew = false;
};

/// Whether a key or a constraint starts here, and no column.
bool atKey(const SchemaText& in);
Result<KeyDefinition> readKey(SchemaText& in);

/// The words up to a key's name, such as `UNIQUE INDEX`.
KeyDraft readKeyKind(SchemaText& in);
void readKeyOptions(SchemaText& in, KeyDraft& key);
/// Its columns, and the options around them.
Status readKeyParts(SchemaText& in, KeyDraft& key);

/// The constraint and the index that `key`'s name and columns give.
KeyDefinition foreignKey(KeyDraft key);

} // namespace fernbench::schema
