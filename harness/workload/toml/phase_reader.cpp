// Reads [[phases]].

#include "engine/base/text.h"
#include "harness/workload/phase_counts.h"
#include "harness/workload/toml/profile_parts.h"

namespace fernbench::workload {

namespace {

constexpr std::size_t groupLimit = 16;

Status readClients(const Item& item, Group& group) {
    for (const auto& [key, own, field] : {std::tuple("threads", &group.threads, &Settings::threads),
                                          std::tuple("batch", &group.batch, &Settings::batch)}) {
        if (const auto value = item.find(key)) {
            Settings checked;
            FB_TRY(within(value->place(), checked.set(key, FB_TRY(value->text()))));
            *own = checked.*field;
        }
    }
    return {};
}

Status readWork(const Item& item, const Profile& profile, Group& group) {
    if (const auto sql = item.find("sql")) {
        if (profile.dump() != nullptr) {
            return sql->error("on a dump's tables, give a statement as an operation");
        }
        group.sql = FB_TRY(readSql(*sql, profile));
        if (item.find("mix") || item.find("threads") || item.find("batch")) {
            return item.error("one client runs a statement once, so 'sql' goes without 'mix', "
                              "'threads' and 'batch'");
        }
        return {};
    }
    const std::vector<Item> shares = FB_TRY(FB_TRY(item.require("mix")).entries());
    for (const Item& share : shares) {
        group.mix.push_back({FB_TRY(within(share.place(), positionIn(namesOf(profile.operations),
                                                                     "operation", share.key()))),
                             FB_TRY(share.as(parseWeight))});
    }
    return readClients(item, group);
}

Status readGroups(const Item& item, const Profile& profile, Phase& phase) {
    FB_TRY(item.allowKeys(
        {"name", "main", "groups", "independent", "rows", "duration", "times", "time_limit"}));
    std::vector<Group> groups;
    for (const Item& entry : item.elementsOf("groups")) {
        FB_TRY(entry.allowKeys({"name", "mix", "sql", "threads", "batch"}));
        Group& group = groups.emplace_back(Group{FB_TRY(FB_TRY(entry.require("name")).text())});
        FB_TRY(readWork(entry, profile, group));
    }
    if (groups.size() < 2 || groups.size() > groupLimit) {
        return item.error(fmt::format("'groups' needs 2 to {} groups", groupLimit));
    }
    static_cast<Group&>(phase) = groups.front();
    phase.beside.assign(groups.begin() + 1, groups.end());
    return {};
}

Result<std::uint64_t> readCount(const Item& item, const Profile& profile, Phase& phase) {
    const std::string text = FB_TRY(item.text());
    if (profile.parameters.empty() || text.empty() ||
        (!isLetter(text[0]) && text.find_first_of("*/(+") == std::string::npos) ||
        parseCount(text)) {
        return item.as(parsePositive);
    }
    phase.countFormula = {text, fmt::format("{}: {}", item.place(), item.key())};
    return countOf(*phase.countFormula, profile);
}

Result<NamedFile> readNamedFile(const Item& item) {
    NamedFile file;
    if (!item.isTable()) {
        file.path = FB_TRY(item.text());
        return file;
    }
    FB_TRY(item.allowKeys({"file", "database", "mark"}));
    file.path = FB_TRY(FB_TRY(item.require("file")).text());
    for (const auto& [key, field] :
         {std::pair("database", &file.database), std::pair("mark", &file.mark)}) {
        if (const auto given = item.find(key)) {
            *field = FB_TRY(given->text());
        }
    }
    return file;
}

Status readSqlFiles(const Item& item, const Profile& profile, Phase& phase) {
    if (const auto dump = item.find("restore")) {
        FB_TRY(item.allowKeys({"name", "main", "restore"}));
        phase.restores = FB_TRY(readNamedFile(*dump));
        return profile.phases.empty() ? Status()
                                      : dump->error("only the first phase can restore a dump");
    }
    FB_TRY(item.allowKeys({"name", "main", "play", "rows", "duration", "time_limit"}));
    phase.plays = FB_TRY(readNamedFile(FB_TRY(item.require("play"))));
    return profile.dump() != nullptr && profile.mainPhase == profile.phases.size()
               ? Status()
               : item.error("only the main phase can play a log, and the first must then restore "
                            "a dump");
}

Status readSize(const Item& item, const Profile& profile, Phase& phase) {
    int sizes = 0;
    for (const auto& [key, size] :
         {std::pair("rows", &phase.rows), std::pair("times", &phase.times)}) {
        if (const auto count = item.find(key)) {
            *size = FB_TRY(readCount(*count, profile, phase));
            ++sizes;
        }
    }
    if (const auto duration = item.find("duration")) {
        phase.duration = FB_TRY(duration->as(parseDuration));
        ++sizes;
    }
    const bool endsWithFile = phase.loadsFile || (phase.readsSqlFile() && sizes == 0);
    if (!endsWithFile && sizes != (phase.isOneOff() ? 0 : 1)) {
        return item.error(phase.isOneOff() ? "a statement runs once, so its phase has no size"
                                           : "a phase needs one size: rows, duration or times");
    }
    if (const auto given = item.find("time_limit")) {
        const Duration limit = FB_TRY(given->as(parseDuration));
        if (phase.isOneOff() || limit == Duration::zero()) {
            return given->error("'time_limit' is a time above zero, for a phase with a mix");
        }
        phase.duration = std::min(limit, phase.duration.value_or(limit));
    }
    return {};
}

Result<Phase> readPhase(const Item& item, Profile& profile) {
    FB_TRY(item.allowKeys({"name", "main", "mix", "load", "sql", "build", "groups", "independent",
                           "bulk", "rows", "duration", "times", "time_limit", "threads", "batch",
                           "restore", "play"}));
    Phase phase;
    phase.name = FB_TRY(FB_TRY(item.require("name")).text());
    if (phase.name.empty() || phase.name == "drain" ||
        std::ranges::count(profile.phases, phase.name, &Phase::name) > 0) {
        return item.error("each phase needs a name of its own, other than 'drain'");
    }
    if (const auto load = item.find("load")) {
        FB_TRY(item.allowKeys({"name", "main", "load", "rows", "bulk", "threads", "batch"}));
        phase.loadsFile = true;
        phase.mix = {{profile.operations.size()}};
        const std::size_t table = FB_TRY(chooseFrom(namesOf(profile.tables), "table", *load));
        profile.operations.push_back({"load", {{Action::Insert, table}}});
        FB_TRY(readClients(item, phase));
    } else if (const auto build = item.find("build")) {
        FB_TRY(item.allowKeys({"name", "main", "build"}));
        phase.builds = FB_TRY(chooseFrom(namesOf(profile.tables), "table", *build));
        if (profile.tables[*phase.builds].indexes.empty() ||
            std::ranges::count(profile.phases, phase.builds, &Phase::builds) > 0) {
            return build->error("the table has no secondary index left to build");
        }
    } else if (item.find("restore") || item.find("play")) {
        FB_TRY(readSqlFiles(item, profile, phase));
    } else {
        FB_TRY(item.find("groups") ? readGroups(item, profile, phase)
                                   : readWork(item, profile, phase));
    }
    FB_TRY(readSize(item, profile, phase));
    for (const auto& [key, flag] :
         {std::pair("bulk", &phase.isBulk), std::pair("independent", &phase.isIndependent)}) {
        if (const auto given = item.find(key)) {
            *flag = FB_TRY(given->as(parseSwitch));
        }
    }
    return phase;
}

} // namespace

std::vector<const Group*> Phase::groups() const {
    std::vector<const Group*> all{this};
    for (const Group& other : beside) {
        all.push_back(&other);
    }
    return all;
}

Status readPhases(const Item& item, Profile& profile) {
    bool hasMain = false;
    for (const Item& entry : item.elements()) {
        if (const auto main = entry.find("main"); main && FB_TRY(main->as(parseSwitch))) {
            if (std::exchange(hasMain, true)) {
                return main->error("only one phase can be the main one");
            }
            profile.mainPhase = profile.phases.size();
        }
        Phase phase = FB_TRY(readPhase(entry, profile));
        if (phase.loadsFile && std::ranges::any_of(profile.phases, &Phase::loadsFile)) {
            return entry.error("only one phase can load the data file");
        }
        profile.phases.push_back(std::move(phase));
    }
    if (profile.phases.empty() || (profile.phases.size() > 1 && !hasMain)) {
        return item.error("one phase must be marked with main = true");
    }
    return {};
}

} // namespace fernbench::workload
