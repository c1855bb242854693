// What the commands on a kept store share. Each recovers the store first if need be, and none makes
// one.
#pragma once

#include "app/options/command_line.h"
#include "engine/table/database.h"

namespace fernbench::app {

struct StoreOptions {
    std::string store;
    std::vector<std::string> changes;

    void addTo(CLI::App& command);
    Result<std::unique_ptr<table::Database>> open() const;
};

} // namespace fernbench::app
