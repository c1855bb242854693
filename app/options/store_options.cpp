#include "app/options/store_options.h"

#include "app/options/changes.h"
#include "harness/targets/ft/ft_target.h"

namespace fernbench::app {

void StoreOptions::addTo(CLI::App& command) {
    command.add_option("STORE", store, "A folder that --keep has left")->required();
    addSetOption(command, changes, "A setting of the engine, such as ft.compression=lzma");
}

Result<std::unique_ptr<table::Database>> StoreOptions::open() const {
    workload::Settings settings;
    for (const auto& [name, value] : FB_TRY(changesIn(changes))) {
        FB_TRY(settings.set(name, value));
    }
    ft::Options options = targets::ftOptionsFrom(settings);
    options.create = false;
    return table::Database::open(store, options);
}

} // namespace fernbench::app
