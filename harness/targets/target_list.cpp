#include "harness/targets/target_list.h"

#include "engine/base/text.h"
#include "harness/targets/api/target.h"
#include "harness/targets/ft/ft_target.h"
#include "harness/targets/ft_sql/ft_sql_target.h"
#include "harness/targets/mysql/engines/engine_list.h"
#include "harness/targets/mysql/server_target.h"
#include "harness/targets/null_target.h"
#include "harness/targets/rocksdb/rocks_target.h"

namespace fernbench::targets {

std::span<const TargetInfo> allTargets() {
    static const std::vector<TargetInfo> targets = [] {
        std::vector<TargetInfo> all{fractalTreeTarget(), servedFractalTreeTarget()};
        std::ranges::transform(serverEngines(), std::back_inserter(all), serverTarget);
        all.push_back(rocksDbTarget());
        all.push_back(nullTarget());
        return all;
    }();
    return targets;
}

std::vector<std::string> namesOfTargets(bool TargetInfo::* capability) {
    std::vector<std::string> names;
    for (const TargetInfo& target : allTargets()) {
        if (target.*capability) {
            names.push_back(target.name);
        }
    }
    return names;
}

Result<TargetInfo> findTarget(std::string_view name) {
    if (constexpr std::string_view enginePrefix = "engine:"; name.starts_with(enginePrefix)) {
        return serverTarget(FB_TRY(serverEngineNamed(name.substr(enginePrefix.size()))));
    }
    std::vector<std::string> names;
    for (const TargetInfo& target : allTargets()) {
        if (target.name == name) {
            return target;
        }
        names.push_back(target.name);
    }
    names.emplace_back("engine:NAME");
    return invalid("there is no target '{}'; {}", name, suggestion(name, names));
}

} // namespace fernbench::targets
