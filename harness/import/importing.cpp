#include "harness/import/importing.h"

#include "engine/base/text.h"
#include "harness/import/sysbench_log.h"
#include "harness/results/storage/bundle.h"

namespace fernbench::workload {

Result<std::vector<std::int64_t>> importFile(const std::string& path, results::History& history) {
    if (results::isBundle(path) || lowered(path).ends_with(".fernrun")) {
        return history.adopt(FB_TRY(results::readBundle(path)));
    }
    const results::Run run = FB_TRY(readSysbenchLog(path));
    return history.adopt({&run, 1});
}

} // namespace fernbench::workload
