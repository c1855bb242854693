// Any bytes as a my.cnf. Each setting that is taken from it must be a valid one.
#include "harness/import/option_file.h"
#include "harness/settings/settings.h"
#include "tests/fuzz/memory_file.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (const auto taken = workload::readOptionFile(test::memoryFile({data, size}), true)) {
        workload::Settings settings;
        for (const auto& [name, value] : taken->changes) {
            FB_CHECK(settings.set(name, value).has_value());
        }
        FB_CHECK(!taken->describe().empty());
    }
    return 0;
}
