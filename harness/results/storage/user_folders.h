// Where a user's own files of Fernbench are, by the XDG rules.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace fernbench::results {

/// Empty if it is not set.
inline std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

inline std::filesystem::path userFolder(const char* variable, const char* underHome) {
    const std::filesystem::path chosen = environmentVariable(variable);
    return (chosen.is_absolute() ? chosen
                                 : std::filesystem::path(environmentVariable("HOME")) / underHome) /
           "fernbench";
}

inline std::filesystem::path dataFolder() {
    return userFolder("XDG_DATA_HOME", ".local/share");
}

inline std::filesystem::path configFolder() {
    return userFolder("XDG_CONFIG_HOME", ".config");
}

} // namespace fernbench::results
