// `fernbench optimize`: flushes a kept store's buffers, and shrinks its file.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/results/format.h"

namespace fernbench::app {
namespace {

Result<ExitStatus> optimizeStore(const StoreOptions& options, const Invocation& /*invocation*/) {
    const auto database = FB_TRY(options.open());
    const auto size = [&] {
        return formatFigure(static_cast<double>(database->store().statistics().diskBytes),
                            results::Unit::Bytes);
    };
    const std::string before = size();
    FB_TRY(withProgress("Optimizing", [&](const Progress& progress) {
        return database->store().optimize(progress);
    }));
    FB_TRY(print(
        fmt::format("{} took {} on disk, and now takes {}.\n", options.store, before, size())));
    return ExitStatus::Done;
}

} // namespace

void addOptimizeCommand(CommandLine& line) {
    auto [command, options] =
        line.add("optimize", "Flush a kept store's buffers, and shrink its file", optimizeStore);
    options.addTo(command);
}

} // namespace fernbench::app
