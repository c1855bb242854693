// Every setting, defined once. The window's form, `--set`, profiles and the help all use this
// table.
#pragma once

#include "harness/settings/units.h"

#include <map>
#include <span>
#include <vector>

namespace fernbench::workload {

struct SettingInfo {
    enum class Kind { Bytes, Duration, Count, Switch, Choice, Compression };

    std::string_view name;
    std::string_view title;
    Kind kind;
    std::string_view defaultValue;
    /// The least and the greatest value, or else the choices; separated by commas.
    std::string_view range;
    std::string_view help;
    bool isLive = false; ///< It can change during a run, on a target that allows that.

    /// Checks a value, and returns its one spelling.
    Result<std::string> normalise(std::string_view text) const;
    /// "16MiB to 1TiB", or "paced, eager".
    std::string describeRange() const;
};

std::span<const SettingInfo> settingTable();
std::vector<std::string> settingNames();

/// A valid value for each setting, and any number of `server.VARIABLE`s.
class Settings {
public:
    Settings();

    static bool isSetting(std::string_view name);
    /// The error names the setting.
    Status set(const std::string& name, std::string_view value);

    const std::string& text(const std::string& name) const { return values_.at(name); }
    std::uint64_t bytes(const std::string& name) const { return *parseBytes(text(name)); }
    std::uint64_t count(const std::string& name) const { return *parseCount(text(name)); }
    Duration duration(const std::string& name) const { return *parseDuration(text(name)); }
    bool isOn(const std::string& name) const { return text(name) == "on"; }

    /// What stands before the dot; empty for a setting of all targets.
    static std::string_view groupOf(std::string_view name);
    /// The settings whose name has one of these groups before its dot; "" is those without a dot.
    std::map<std::string, std::string> inGroups(const std::vector<std::string_view>& groups) const;

private:
    std::map<std::string, std::string> values_;
};

} // namespace fernbench::workload
