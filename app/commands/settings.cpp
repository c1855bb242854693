// `fernbench settings`: lists the settings, with their defaults, ranges and meanings.
#include "app/options/command_line.h"
#include "harness/settings/setting_table.h"

namespace fernbench::app {
namespace {

struct SettingsOptions {};

Result<ExitStatus> listSettings(const SettingsOptions& /*options*/,
                                const Invocation& /*invocation*/) {
    std::string out;
    for (const workload::SettingInfo& info : workload::settingTable()) {
        out += fmt::format("{} = {}   ({}{})\n    {}\n", info.name, info.defaultValue,
                           info.describeRange(),
                           info.traits.isLive ? "; can change during a run" : "", info.help);
    }
    return print(out + "server.VARIABLE\n    Any variable of the private server, such as "
                       "server.innodb_doublewrite=0.\n");
}

} // namespace

void addSettingsCommand(CommandLine& line) {
    line.add("settings", "List the settings that --set takes", listSettings);
}

} // namespace fernbench::app
