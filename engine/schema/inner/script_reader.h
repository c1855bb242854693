// Goes through a script's statements, and gives the tables that a server would have at its end.

#pragma once

#include "engine/schema/dump.h"
#include "engine/schema/inner/notices.h"

namespace fernbench::schema {

Result<Dump> readScript(const TextSource& source, int firstLine, Tolerance tolerance);

} // namespace fernbench::schema
