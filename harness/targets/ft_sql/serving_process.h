// The server of `ft-sql`: this program, started again. It serves a store as `fernbench serve`
// does, and answers the questions of side_channel.h. When those end, it closes the store.
#pragma once

#include <string_view>

namespace fernbench::targets {

/// The only argument that makes the program such a server.
constexpr std::string_view privateServeArgument = "--private-serve";

/// Its `main`.
int servePrivately();

} // namespace fernbench::targets
