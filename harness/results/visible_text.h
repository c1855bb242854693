// Text from files, stores and servers, made fit to be shown.
#pragma once

#include <string>
#include <string_view>

namespace fernbench::results {

/// Spells out what would steer a terminal, turn the text's direction or spoil an XML file: a
/// character as `\u001b`, which JSON reads back as it was, and a byte that is not UTF-8 as `\x9b`.
/// Line ends and tabs stay.
std::string visibleText(std::string_view text);
/// The same for one line, where line ends and tabs become spaces.
std::string visibleLine(std::string_view text);

} // namespace fernbench::results
