// Any bytes as a delimited file. What the survey accepts must give as many rows as it counted.
#include "harness/import/csv/csv_rows.h"
#include "harness/import/csv/csv_survey.h"
#include "tests/fuzz/memory_file.h"

using namespace fernbench;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string path = test::memoryFile({data, size});
    const auto survey = workload::surveyCsv(path, {}, nullptr, {});
    if (!survey) {
        return 0;
    }
    auto rows = workload::CsvRows::open(path, survey->table, {}, survey->notations);
    std::uint64_t count = 0;
    for (schema::Row row; rows; ++count) {
        const Result<bool> more = rows->next(row);
        FB_CHECK(!more || *more || count == survey->rows);
        if (!more.value_or(false)) {
            break;
        }
    }
    return 0;
}
