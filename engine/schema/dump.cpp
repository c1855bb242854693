#include "engine/schema/dump.h"

#include "engine/schema/inner/script_reader.h"

namespace fernbench::schema {

Result<Dump> readDump(const TextSource& source) {
    return readScript(source, 1, Tolerance::Tables);
}

} // namespace fernbench::schema
