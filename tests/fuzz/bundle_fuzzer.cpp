// A bundle with any changes behind a good checksum. What is accepted must be safe to compute from.
// The input is a list of changes: two bytes of position, and a new byte.
#include "engine/base/bytes.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/bundle.h"
#include "harness/results/storage/packing.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/operation_tables.h"
#include "tests/fuzz/memory_file.h"
#include "tests/support/example_operations.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    constexpr std::size_t headSize = 9;
    static const std::string model = results::toBundle(std::vector{
        test::exampleRun(), test::exampleSweep(), test::exampleMix(), test::exampleReplay()});
    std::string raw = *results::unsqueezed(std::string_view(model).substr(headSize));
    for (std::size_t i = 0; i + 3 <= size; i += 3) {
        const std::size_t place =
            static_cast<std::uint8_t>(data[i]) * 256U + static_cast<std::uint8_t>(data[i + 1]);
        raw[place * raw.size() / 65536] = data[i + 2];
    }
    const auto runs =
        results::readBundle(test::memoryFile(model.substr(0, headSize) + results::squeezed(raw)));
    FB_CHECK(runs || size >= 3);
    if (runs) {
        results::findings(*runs, "");
        results::notesOf(*runs);
        results::summaryTable(*runs, "");
        results::toJson(*runs);
        results::toCsv(*runs);
        results::toOperationCsv(*runs);
        results::toOperationSampleCsv(*runs);
        results::operationTables(*runs);
    }
    return 0;
}
