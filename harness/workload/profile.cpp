#include "harness/workload/profile.h"

#include <algorithm>

namespace fernbench::workload {

std::vector<const Step*> stepsOf(const Profile& profile, const Group& group) {
    std::vector<const Step*> steps;
    for (const Share& share : group.mix) {
        for (const Step& step : profile.operations[share.operation].steps) {
            steps.push_back(&step);
        }
    }
    return steps;
}

std::vector<const Step*> stepsOf(const Profile& profile, const Phase& phase) {
    std::vector<const Step*> steps;
    for (const Group* group : phase.groups()) {
        std::ranges::copy(stepsOf(profile, *group), std::back_inserter(steps));
    }
    return steps;
}

bool writes(const Profile& profile, const Group& group) {
    return (group.sql && group.sql->writes()) ||
           std::ranges::any_of(stepsOf(profile, group),
                               [](const Step* step) { return writes(step->action); });
}

bool writes(const Profile& profile, const Phase& phase) {
    return phase.builds || std::ranges::any_of(phase.groups(), [&](const Group* group) {
               return writes(profile, *group);
           });
}

} // namespace fernbench::workload
