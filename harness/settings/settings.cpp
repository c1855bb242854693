#include "harness/settings/settings.h"

#include "engine/base/text.h"
#include "harness/settings/setting_table.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

/// Empty unless the name is that of a server's variable.
std::optional<std::string> variableIn(std::string_view name) {
    if (Settings::groupOf(name) != Settings::serverGroup) {
        return std::nullopt;
    }
    std::string variable = lowered(name.substr(Settings::serverGroup.size() + 1));
    std::ranges::replace(variable, '-', '_');
    return variable;
}

} // namespace

bool Settings::isSetting(std::string_view name) {
    return groupOf(name) == serverGroup || findSetting(name) != nullptr;
}

std::string_view Settings::groupOf(std::string_view name) {
    const std::size_t dot = name.find('.');
    return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

Status Settings::set(const std::string& name, std::string_view value) {
    if (const std::optional<std::string> variable = variableIn(name)) {
        const auto isPlain = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
        if (variable->empty() || !std::ranges::all_of(*variable, isPlain)) {
            return invalid("'{}' cannot be the name of a server variable", excerpt(*variable));
        }
        serverVariables[*variable] = trimmed(value);
        return {};
    }
    const SettingInfo* info = findSetting(name);
    if (info == nullptr) {
        return invalid("there is no setting '{}'; {}", name, suggestion(name, settingNames()));
    }
    return within(name, info->read(value, *this));
}

std::string Settings::text(std::string_view name) const {
    if (const SettingInfo* info = findSetting(name)) {
        return info->spell(*this);
    }
    const auto found = serverVariables.find(variableIn(name).value_or(""));
    return found != serverVariables.end() ? found->second : "";
}

std::map<std::string, std::string>
Settings::inGroups(const std::vector<std::string_view>& groups) const {
    std::map<std::string, std::string> chosen;
    for (const SettingInfo& info : settingTable()) {
        if (std::ranges::count(groups, groupOf(info.name)) > 0) {
            chosen.emplace(info.name, info.spell(*this));
        }
    }
    if (std::ranges::count(groups, serverGroup) > 0) {
        for (const auto& [variable, value] : serverVariables) {
            chosen.emplace(fmt::format("{}.{}", serverGroup, variable), value);
        }
    }
    return chosen;
}

} // namespace fernbench::workload
