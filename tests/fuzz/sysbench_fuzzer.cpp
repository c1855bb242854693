// Any bytes as a sysbench log. A run that is read from it must pass a bundle's checks.
#include "harness/import/sysbench_log.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/bundle.h"
#include "tests/fuzz/memory_file.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (const auto run = workload::readSysbenchLog(test::memoryFile({data, size}))) {
        const std::span runs(&*run, 1);
        results::findings(runs, "");
        results::toJson(runs);
        FB_CHECK(results::readBundle(test::memoryFile(results::toBundle(runs))).has_value());
    }
    return 0;
}
