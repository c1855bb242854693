#include "harness/settings/settings.h"

#include "engine/base/text.h"
#include "harness/settings/server_option.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/units.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace fernbench::workload {
namespace {

/// A server's variable that a named setting gives its value.
struct DerivedVariable {
    std::string_view group;
    std::string_view variable;
    std::string_view setting;
};

constexpr auto derivedVariables = std::to_array<DerivedVariable>(
    {{"innodb", "innodb_buffer_pool_size", "memory"},
     {"innodb", "innodb_flush_log_at_trx_commit", "durability"},
     {"innodb", "innodb_flush_method", "direct_io"},
     {"innodb", "innodb_log_file_size", "innodb.redo_size"},
     {"innodb", "innodb_redo_log_capacity", "innodb.redo_size"},
     {"innodb", "innodb_io_capacity", "innodb.io_capacity"},
     {"innodb", "innodb_io_capacity_max", "innodb.io_capacity_max"},
     {"innodb", "innodb_max_dirty_pages_pct", "innodb.dirty_limit"},
     {"innodb", "innodb_max_dirty_pages_pct_lwm", "innodb.dirty_low_water"},
     {"innodb", "innodb_adaptive_flushing", "innodb.adaptive_flushing"},
     {"innodb", "innodb_adaptive_flushing_lwm", "innodb.adaptive_low_water"},
     {"innodb", "innodb_doublewrite", "innodb.doublewrite"},
     {"innodb", "innodb_flush_method", "innodb.flush_method"},
     {"myisam", "key_buffer_size", "memory"},
     {"myrocks", "rocksdb_block_cache_size", "memory"},
     {"myrocks", "rocksdb_flush_log_at_trx_commit", "durability"}});

/// Empty unless the name is that of a server's variable.
std::optional<ServerOption> optionIn(std::string_view name) {
    if (Settings::groupOf(name) != Settings::serverGroup) {
        return std::nullopt;
    }
    return ServerOption::parse(name.substr(Settings::serverGroup.size() + 1));
}

/// The setting that does nothing but set this variable, and so is another name for it; or empty.
std::string_view settingNamedLike(std::string_view variable) {
    const auto found = std::ranges::find_if(derivedVariables, [&](const DerivedVariable& derived) {
        return derived.variable == variable && Settings::groupOf(derived.setting) == derived.group;
    });
    return found != derivedVariables.end() ? found->setting : "";
}

std::string identityOf(std::string_view name) {
    const std::optional<ServerOption> option = optionIn(name);
    if (!option) {
        return std::string(name);
    }
    const std::string_view setting = settingNamedLike(option->variable);
    return setting.empty() ? fmt::format("{}.{}", Settings::serverGroup, option->variable)
                           : std::string(setting);
}

Status setVariable(Settings& settings, const ServerOption& option, std::string_view text) {
    const auto isPlain = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
    if (option.variable.empty() || !std::ranges::all_of(option.variable, isPlain)) {
        return invalid("'{}' cannot be the name of a server variable", excerpt(option.spelling));
    }
    std::string value(trimmed(text));
    if (option.isSwitch) { // After such a prefix, a server takes all but 0 for "yes": OFF too.
        value = value.empty() || FB_TRY(within("server." + option.spelling, parseSwitch(value)))
                    ? "1"
                    : "0";
    }
    std::erase_if(settings.serverVariables, [&](const auto& earlier) {
        return ServerOption::parse(earlier.first).variable == option.variable;
    });
    settings.serverVariables[option.spelling] = value;
    // A value that is outside the setting's range is for the server to judge.
    if (const SettingInfo* info = findSetting(settingNamedLike(option.variable))) {
        std::ignore = info->read(settings.text("server." + option.variable), settings);
    }
    return {};
}

} // namespace

bool Settings::isSetting(std::string_view name) {
    return groupOf(name) == serverGroup || findSetting(name) != nullptr;
}

std::string_view Settings::groupOf(std::string_view name) {
    const std::size_t dot = name.find('.');
    return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

bool Settings::isSame(std::string_view a, std::string_view b) {
    return identityOf(a) == identityOf(b);
}

Status Settings::set(const std::string& name, std::string_view value) {
    if (const std::optional<ServerOption> option = optionIn(name)) {
        return setVariable(*this, *option, value);
    }
    const SettingInfo* info = findSetting(name);
    if (info == nullptr) {
        return invalid("there is no setting '{}'; {}", name, suggestion(name, settingNames()));
    }
    FB_TRY(within(name, info->read(value, *this)));
    std::erase_if(serverVariables, [&](const auto& earlier) {
        return settingNamedLike(ServerOption::parse(earlier.first).variable) == name;
    });
    return {};
}

std::string Settings::text(std::string_view name) const {
    if (const SettingInfo* info = findSetting(name)) {
        return info->spell(*this);
    }
    const ServerOption asked = optionIn(name).value_or(ServerOption());
    for (const auto& [spelling, value] : serverVariables) {
        if (const ServerOption given = ServerOption::parse(spelling);
            given.variable == asked.variable) {
            return given.isNegated == asked.isNegated
                       ? value
                       : fmt::format("{:d}", !parseSwitch(value).value_or(true));
        }
    }
    return {};
}

std::string Settings::overrideOf(std::string_view name,
                                 const std::vector<std::string_view>& groups) const {
    for (const DerivedVariable& derived : derivedVariables) {
        if (std::string variable = fmt::format("{}.{}", serverGroup, derived.variable);
            derived.setting == name && std::ranges::count(groups, derived.group) > 0 &&
            !text(variable).empty()) {
            return variable;
        }
    }
    if (constexpr std::string_view family = "server.rocksdb_default_cf_options";
        groupOf(name) == "myrocks" && std::ranges::count(groups, "myrocks") > 0 &&
        !text(family).empty()) {
        return std::string(family);
    }
    if (const SettingInfo* info = findSetting(name);
        info != nullptr && rocksSetup == RocksSetup::Write &&
        (info->is(&Settings::rocksMemtablePercent) || info->is(&Settings::rocksCompaction) ||
         info->is(&Settings::rocksLevel0Trigger)) &&
        std::ranges::count(groups, groupOf(name)) > 0) {
        return std::string(settingOf(&Settings::rocksSetup).name);
    }
    const bool isMethodChosen = innodbFlushMethod != FlushMethod::Auto &&
                                name == settingOf(&Settings::directIo).name &&
                                std::ranges::count(groups, "innodb") > 0;
    return std::string(isMethodChosen ? settingOf(&Settings::innodbFlushMethod).name : "");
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
