#include "app/options/store_options.h"

#include "app/options/changes.h"
#include "harness/targets/ft/ft_target.h"

namespace fernbench::app {

void StoreOptions::addTo(CLI::App& command, const char* help) {
    command.add_option("STORE", store, help)->required();
    addSetOption(command, changes, "A setting of the engine, such as ft.compression=lzma");
}

Result<ft::Options> StoreOptions::engineOptions(IfMissing ifMissing) const {
    workload::Settings settings;
    for (const auto& [name, value] : FB_TRY(changesIn(changes))) {
        FB_TRY(settings.set(name, value));
    }
    ft::Options options = targets::ftOptionsFrom(settings);
    options.create = ifMissing == IfMissing::Make;
    return options;
}

Result<std::unique_ptr<table::Database>> StoreOptions::open(IfMissing ifMissing) const {
    return table::Database::open(store, FB_TRY(engineOptions(ifMissing)));
}

void CopyOptions::addCopyOptionsTo(CLI::App& command) {
    addTo(command);
    command.add_option("NEW_FOLDER", folder, "For the copy; it must be new or empty")->required();
    command.add_flag("--json", json, "Print the result as JSON");
}

} // namespace fernbench::app
