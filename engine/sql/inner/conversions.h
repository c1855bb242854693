// Changes expressions so that SQLite reads and stores them as a server would. A literal
// is converted at once, and so a bad one fails before any row is read.
#pragma once

#include "engine/sql/inner/syntax.h"

#include <vector>

namespace fernbench::sql {

using Operands = std::vector<Node*>;

/// Puts one of functions.h around it. `more` are its other arguments, each after a comma.
void applyFunction(Node& node, std::string_view function, const Type& result,
                   std::string_view more = {});
void surround(Node& node, std::string_view before, std::string_view after, const Type& result);

/// Makes it the literal for a number, which may have a sign.
Status setNumberLiteral(Node& node, std::string_view given);

/// Makes it a literal in quotes.
void setQuoted(Node& node, const std::string& value, const Type& type);
bool isTextLiteral(const Node& node);
/// Whether it is a number in quotes.
bool spellsNumber(const Node& node);

/// For a comparison with a number. Unless `isExact`, a text may become a REAL.
Status readAsNumber(Node& node, bool isExact);
/// For arithmetic. An ENUM gives its place, and a date is refused.
Status toNumber(Node& node);
/// These take a number.
void toReal(Node& node);
void toWide(Node& node);
/// For what joins or matches texts.
void toText(Node& node);
void toBinary(Node& node);
/// Beside a string, `0x6162` is bytes.
void hexadecimalToBytes(Node& node);
/// For a function that knows only SQLite's types.
void toPlain(Node& node);
Status toMoment(Node& node, int length);

/// Gives it the collation that its type needs.
void collate(Node& node);
/// For ORDER BY.
void toSortKey(Node& node);

void toStored(Node& node, const schema::ColumnType& column);

} // namespace fernbench::sql
