// Any bytes as a query log, and as one statement for the fingerprint, the template and the guard.
#include "engine/base/text.h"
#include "harness/import/query_log/digest.h"
#include "harness/import/query_log/fingerprint.h"
#include "harness/import/query_log/statement_guard.h"
#include "tests/fuzz/memory_file.h"

using namespace fernbench;

namespace {

void checkStatement(std::string_view statement) {
    const std::string fingerprint = workload::fingerprintOf(statement);
    FB_CHECK(utf8Length(fingerprint) && fingerprint.size() <= workload::fingerprintLimitBytes);
    // Only a name in backticks can keep a quote.
    FB_CHECK(fingerprint.find_first_of("'\"") == std::string::npos ||
             fingerprint.find('`') != std::string::npos);

    if (const auto made = workload::templateOf(statement)) {
        FB_CHECK(made->pieces.size() == made->literals.size() + 1);
    }

    // What passes names no schema any more, and passes again unchanged.
    workload::StatementGuard guard("shop");
    if (const workload::GuardedStatement passed = guard.check(statement); passed.mayRun()) {
        workload::StatementGuard strict("");
        const workload::GuardedStatement again = strict.check(passed.text);
        FB_CHECK(again.mayRun() && again.text == passed.text);
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    checkStatement({data, size});
    const std::string path = test::memoryFile({data, size});
    const auto digest = workload::digestLog(path);
    if (!digest) {
        return 0;
    }
    std::uint64_t uncounted = digest->statements;
    for (const workload::LogClass& each : digest->classes) {
        uncounted -= each.count;
    }
    FB_CHECK(uncounted == 0);
    auto reader = workload::LogReader::open(path);
    for (workload::LogEntry entry; reader->next(entry).value_or(false);) {
        checkStatement(entry.statement);
    }
    return 0;
}
