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
    Result<ft::Options> engineOptions(IfMissing ifMissing = IfMissing::Fail) const;
    Result<std::unique_ptr<table::Database>> open(IfMissing ifMissing = IfMissing::Fail) const;
};

/// For the commands that copy a store.
struct CopyOptions : StoreOptions {
    std::string folder;
    bool json = false;

    void addCopyOptionsTo(CLI::App& command);
};

/// Adds to an error why a store that another process has open cannot be copied.
template <typename T>
Result<T> explainingLock(Result<T> result) {
    if (!result && result.error().code == ErrorCode::AlreadyOpen) {
        result.error().message += ". Another process is using it, and may change its files under "
                                  "the copy. Stop that process first.";
    }
    return result;
}

} // namespace fernbench::app
