// `fernbench backup`: makes a consistent copy of a kept store.
#include "engine/ft/backup.h"

#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/workspace/store_care.h"

#include <nlohmann/json.hpp>

namespace fernbench::app {
namespace {

/// The store is opened as plain trees, so that one of either kind can be copied.
Result<std::string> makeBackup(const CopyOptions& options, const Progress& progress) {
    const ft::Options engine = FB_TRY(options.engineOptions());
    const auto store = FB_TRY(explainingLock(ft::Store::open(options.store, engine)));
    const ft::BackupReport made = FB_TRY(ft::backup(*store, options.folder, progress));
    if (!options.json) {
        return run::reportOf(options.store, options.folder, store->recovery(), made).text();
    }
    using Object = nlohmann::ordered_json;
    const Object out{{"store", options.store}, {"copy", options.folder}, {"bytes", made.bytes}};
    return out.dump(2, ' ', false, Object::error_handler_t::replace) + "\n";
}

Result<ExitStatus> backUpKeptStore(const CopyOptions& options, const Invocation& /*invocation*/) {
    Result<std::string> result = withProgress(
        "Copying", [&](const Progress& progress) { return makeBackup(options, progress); });
    if (!result && result.error().code == ErrorCode::Damaged) {
        result.error().message += ". `fernbench salvage` saves what can be read.";
    }
    return print(FB_TRY(std::move(result)));
}

} // namespace

void addBackupCommand(CommandLine& line) {
    auto [command, options] =
        line.add("backup", "Make a consistent copy of a kept store", backUpKeptStore);
    options.addCopyOptionsTo(command);
}

} // namespace fernbench::app
