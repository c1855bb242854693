#include "harness/workload/index_plan.h"

#include "harness/workload/experiment.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

void addBuildPhase(Profile& profile, std::size_t table) {
    const auto fillsIt = [&](const Phase& phase) {
        return (phase.sql && phase.sql->writes() &&
                phase.sql->mentions(profile.tables[table].name)) ||
               std::ranges::any_of(stepsOf(profile, phase), [&](const Step* step) {
                   return step->table == table && step->action <= Action::Upsert;
               });
    };
    const auto filling = std::ranges::find_if(profile.phases, fillsIt);
    if (filling == profile.phases.end()) {
        return;
    }
    Phase build;
    build.name = "index";
    while (std::ranges::count(profile.phases, build.name, &Phase::name) > 0) {
        build.name += " " + profile.tables[table].name;
    }
    build.builds = table;
    profile.mainPhase +=
        filling < profile.phases.begin() + static_cast<std::ptrdiff_t>(profile.mainPhase) ? 1 : 0;
    profile.phases.insert(filling + 1, std::move(build));
}

Status checkRanges(const Profile& profile, bool hasNone) {
    for (auto phase = profile.phases.begin(); phase != profile.phases.end(); ++phase) {
        for (const Step* step : stepsOf(profile, *phase)) {
            if (step->index && (hasNone || std::ranges::count(phase, profile.phases.end(),
                                                              step->table, &Phase::builds) > 0)) {
                return invalid("phase '{}' reads index '{}', which {}", phase->name,
                               profile.tables[step->table].indexes[*step->index].name,
                               hasNone ? "indexes=none leaves out" : "is built only after it");
            }
        }
    }
    return {};
}

} // namespace

Status planIndexes(Profile& profile) {
    const IndexTiming when = profile.settings.indexes;
    if (when != IndexTiming::During && profile.dump() != nullptr) {
        return invalid("a dump makes its own indexes, so the setting 'indexes' cannot be changed");
    }
    for (std::size_t table = 0; when == IndexTiming::After && table < profile.tables.size();
         ++table) {
        if (!profile.tables[table].indexes.empty() &&
            std::ranges::count(profile.phases, table, &Phase::builds) == 0) {
            addBuildPhase(profile, table);
        }
    }
    FB_TRY(checkRanges(profile, when == IndexTiming::None));
    if (when == IndexTiming::None) {
        const std::string main = profile.phases[profile.mainPhase].name;
        std::erase_if(profile.phases, [](const Phase& phase) { return phase.builds.has_value(); });
        profile.mainPhase =
            std::ranges::find(profile.phases, main, &Phase::name) - profile.phases.begin();
        if (profile.mainPhase == profile.phases.size()) {
            return invalid("the main phase builds indexes, which indexes=none leaves out");
        }
        for (schema::TableSchema& table : profile.tables) {
            table.indexes.clear();
        }
    }
    return {};
}

} // namespace fernbench::workload
