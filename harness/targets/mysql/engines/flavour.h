// All that differs between MariaDB and MySQL. The rest of the code asks this, and never which it
// is.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fernbench::targets {

struct ServerFlavour {
    /// Counters of `SHOW GLOBAL STATUS`, in lower case.
    struct CheckpointAge {
        std::string_view counter;
        std::string_view less; ///< One to take from it; empty for none.
        std::string_view limit;
    };

    std::string_view name;

    // Starting a private one.
    bool hasInstaller = false; ///< A program of its own makes its data folder.
    bool loadsEngines = false; ///< Some engines are plugins, in packages of their own.
    std::vector<std::string> options;
    std::string_view redoOption;
    /// What InnoDB needs besides the size of its buffer pool, to keep to that size.
    std::vector<std::string> (*poolOptions)(std::uint64_t memoryBytes) = nullptr;

    // Its SQL. A statement is empty where it has none.
    /// Binary and without padding, so that text compares as it does in our engine.
    std::string_view collation;
    std::string_view pageCompression;
    std::string_view innodbBulkMode;
    std::string_view freshTableSizes; ///< Without it, they are those of a day before.

    // Measuring it.
    std::string_view innodbTablePrefix; ///< In `information_schema`.
    CheckpointAge checkpointAge;
    bool schedulerCountsAsRunning = false;
    std::string_view changeBufferIsOff;
};

/// By its `version` variable, or by what its program prints for `--version`.
const ServerFlavour& flavourOf(std::string_view version);

} // namespace fernbench::targets
