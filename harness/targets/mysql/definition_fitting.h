// Changes the text of a dump's or a log's statement, so that it suits the target's server and
// engine.
#pragma once

#include "harness/targets/mysql/engines/flavour.h"

#include <map>
#include <string>
#include <string_view>

namespace fernbench::targets {

/// Whether it is a CREATE TABLE that chooses an engine: not of a temporary table, nor with LIKE.
bool choosesEngine(std::string_view statement);

/// Such a statement with `options` in place of its own engine and layout. Its columns, keys,
/// collation, counter and partitions stay. A PARTITION BY at the end of `options` is used only if
/// the statement has none.
std::string withTableOptions(std::string_view statement, std::string_view options);

/// An ALTER TABLE with `engine`, which is `ENGINE=` and a name, in place of each choice of an
/// engine or a layout. Any other statement is as it was.
std::string keepingEngine(std::string_view statement, std::string_view engine);

/// With the nearest of this server's collations for each that only the other kind of server has.
/// `replaced` gains each pair.
std::string withKnownCollations(std::string_view statement, const ServerFlavour& flavour,
                                std::map<std::string, std::string>& replaced);

} // namespace fernbench::targets
