#include "harness/plan/steering.h"

#include "engine/base/text.h"
#include "harness/settings/setting_table.h"
#include "harness/settings/units.h"

namespace fernbench::run {

Result<TimedChange> TimedChange::parse(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || colon > equals) {
        return invalid("'{}' is not TIME:KEY=VALUE, as in 20s:memory=1GiB", excerpt(text));
    }
    TimedChange change{toSeconds(FB_TRY(workload::parseDuration(text.substr(0, colon)))),
                       std::string(trimmed(text.substr(colon + 1, equals - colon - 1)))};
    std::vector<std::string> live;
    for (const workload::SettingInfo& info : workload::settingTable()) {
        if (info.traits.isLive && live.emplace_back(info.name) == change.name) {
            change.value = FB_TRY(within(change.name, info.normalise(text.substr(equals + 1))));
            return change;
        }
    }
    return invalid("'{}' is not a setting that can change during a run; {}", excerpt(change.name),
                   suggestion(change.name, live));
}

} // namespace fernbench::run
