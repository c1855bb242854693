// What the commands on a kept store share. Each recovers the store first if need be.
#pragma once

#include "app/options/command_line.h"
#include "engine/table/database.h"

namespace fernbench::app {

struct StoreOptions {
    enum class IfMissing { Fail, Make };

    std::string store;
    std::vector<std::string> changes;

    void addTo(CLI::App& command, const char* help = "A folder that --keep or serve has left");
    Result<std::unique_ptr<table::Database>> open(IfMissing ifMissing = IfMissing::Fail) const;
};

} // namespace fernbench::app
