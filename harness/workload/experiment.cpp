#include "harness/workload/experiment.h"

#include "engine/base/text.h"
#include "harness/import/csv/csv_columns.h"
#include "harness/settings/setting_table.h"
#include "harness/workload/index_plan.h"
#include "harness/workload/phase_counts.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {
namespace {

Status applyChange(Profile& profile, const std::string& name, const std::string& value) {
    if (Settings::isSetting(name)) {
        FB_TRY(profile.settings.set(name, value));
        if (const SettingInfo* info = findSetting(name)) {
            Phase& main = profile.phases[profile.mainPhase];
            main.threads = info->is(&Settings::threads) ? std::nullopt : main.threads;
            main.batch = info->is(&Settings::batch) ? std::nullopt : main.batch;
        }
        return {};
    }
    std::vector<std::string> known = settingNames();
    for (auto& [parameter, text] : profile.parameters) {
        if (parameter == name) {
            text = value;
            return {};
        }
        known.push_back(parameter);
    }
    Phase& main = profile.phases[profile.mainPhase];
    for (std::size_t i = 0; i < profile.operations.size() && !main.loadsFile && !main.mix.empty();
         ++i) {
        known.push_back("mix." + profile.operations[i].name);
        if (known.back() == name) {
            const double weight = FB_TRY(within(name, parseWeight(value)));
            const auto share = std::ranges::find(main.mix, i, &Share::operation);
            (share != main.mix.end() ? *share : main.mix.emplace_back(Share{i})).weight = weight;
            return {};
        }
    }
    return invalid("there is no setting or parameter '{}'; {}", name, suggestion(name, known));
}

/// Phases in rows keep their proportion to the main one. Timed phases shrink with it, to a second
/// at least, but do not grow.
void scalePhases(Profile& profile, double factor) {
    for (Phase& phase : profile.phases) {
        if (phase.rows) {
            phase.rows =
                std::llround(std::clamp(static_cast<double>(*phase.rows) * factor, 1.0, 1e18));
        } else if (phase.duration) {
            const double seconds = toSeconds(*phase.duration);
            phase.duration = fromSeconds(std::min(seconds, std::max(1.0, seconds * factor)));
        }
    }
}

struct PhaseSize {
    std::optional<std::uint64_t> rows;
    std::optional<Duration> duration;

    /// From texts of which one is given.
    static Result<PhaseSize> parse(const std::string& rowsText, const std::string& durationText) {
        if (!rowsText.empty() && !durationText.empty()) {
            return invalid("give the size in rows or as a duration, not both");
        }
        PhaseSize size;
        if (rowsText.empty()) {
            size.duration = FB_TRY(within("duration", parseDuration(durationText)));
        } else {
            size.rows = FB_TRY(within("rows", parseCount(rowsText)));
        }
        if (size.rows == 0 || size.duration == Duration::zero()) {
            return invalid("the size must be above zero");
        }
        return size;
    }

    void applyTo(Phase& phase) const {
        phase.rows = rows;
        phase.duration = duration;
        phase.times.reset();
    }
};

Status applySize(Profile& profile, const Experiment& experiment) {
    if (experiment.rows.empty() && experiment.duration.empty()) {
        return {};
    }
    const PhaseSize size = FB_TRY(PhaseSize::parse(experiment.rows, experiment.duration));
    // A statement has no size, so then it is that of the first phase that has one.
    const auto hasSize = [](const Phase& phase) { return !phase.isOneOff() && !phase.restores; };
    const auto sized = std::ranges::find_if(profile.phases, hasSize);
    if (sized == profile.phases.end()) {
        return invalid("the profile has no phase with a size to change");
    }
    Phase& main =
        hasSize(profile.phases[profile.mainPhase]) ? profile.phases[profile.mainPhase] : *sized;
    // Beside a time limit, a count may be any huge one.
    if (size.rows && main.rows && !main.duration && !main.plays) {
        scalePhases(profile, static_cast<double>(*size.rows) / static_cast<double>(*main.rows));
    }
    size.applyTo(main);
    return {};
}

/// Makes the main phase a slice of its work: its own size, after a head start.
Status applySlice(Profile& profile, const Experiment& experiment) {
    const bool isResized = !experiment.mainRows.empty() || !experiment.mainDuration.empty();
    const std::uint64_t headRows =
        experiment.headStart.empty()
            ? 0
            : FB_TRY(within("the head start", parseCount(experiment.headStart)));
    Phase& main = profile.phases[profile.mainPhase];
    if ((headRows > 0 || (isResized && !main.plays)) && !canGoOn(profile)) {
        return invalid("the main phase '{}' has a statement, an index build, a bulk load or a "
                       "file, so it cannot have {}",
                       main.name, headRows > 0 ? "a head start" : "a size of its own");
    }
    if (isResized) {
        FB_TRY(within("the main phase",
                      PhaseSize::parse(experiment.mainRows, experiment.mainDuration)))
            .applyTo(main);
    }
    if (headRows > 0) {
        Phase head = main;
        PhaseSize{headRows}.applyTo(head);
        head.name = "head start";
        for (int nth = 2; std::ranges::count(profile.phases, head.name, &Phase::name) > 0; ++nth) {
            head.name = fmt::format("head start {}", nth);
        }
        profile.phases.insert(profile.phases.begin() +
                                  static_cast<std::ptrdiff_t>(profile.mainPhase++),
                              std::move(head));
        profile.headStartRows = headRows;
    }
    return {};
}

Status checkBulk(const Profile& profile, const Phase& phase) {
    const std::vector<const Step*> steps = stepsOf(profile, phase);
    if (steps.size() != 1 || steps.front()->action != Action::Insert ||
        !ownStatementsOf(profile, phase).empty()) {
        return invalid("phase '{}' is a bulk load, so it can only insert into one table",
                       phase.name);
    }
    for (const Phase* earlier = profile.phases.data(); earlier != &phase; ++earlier) {
        const auto fillsIt = [&](const Step* step) {
            return step->table == steps.front()->table && step->action <= Action::Upsert;
        };
        if (std::ranges::any_of(stepsOf(profile, *earlier), fillsIt) ||
            std::ranges::count(ownStatementsOf(profile, *earlier),
                               lowered(profile.tables[steps.front()->table].name),
                               &OwnStatement::addsTo) > 0) {
            return invalid(
                "phase '{}' is a bulk load, and needs an empty table, but phase '{}' fills it",
                phase.name, earlier->name);
        }
    }
    return {};
}

/// A phase that can load a file or generate its rows then does one of the two.
Status settleDataFile(Profile& profile, const Experiment& experiment) {
    const auto load = std::ranges::find_if(profile.phases, &Phase::loadsFile);
    if (experiment.dataFile.empty() && !experiment.fileChoices.empty()) {
        return invalid("{} is for a file that --data names",
                       flagsFor(experiment.fileChoices).front());
    }
    if (load == profile.phases.end()) {
        return experiment.dataFile.empty()
                   ? Status()
                   : invalid("profile '{}' loads no file, so it has no use for --data",
                             experiment.profile.name);
    }
    if (!experiment.dataFile.empty()) {
        load->rows.reset();
        return profile.file.set(experiment.fileChoices);
    }
    if (!load->rows) {
        return invalid("phase '{}' loads a file; name it with --data", load->name);
    }
    load->loadsFile = false;
    profile.notes.emplace_back("The rows are synthetic, since no data file was given.");
    return {};
}

Status settleGroup(const Profile& profile, const Phase& phase, Group& group) {
    group.threads = group.threads.value_or(group.mix.empty() ? 1 : profile.settings.threads);
    group.batch = group.batch.value_or(profile.settings.batch);

    if (group.mix.empty() && !group.sql && !phase.builds && !phase.readsSqlFile()) {
        return invalid("the mix of phase '{}' needs an operation with a weight above zero",
                       phase.name);
    }
    return {};
}

} // namespace

const schema::TableSchema* Workload::loadedTable() const {
    const auto load = std::ranges::find_if(profile.phases, &Phase::loadsFile);
    return load != profile.phases.end() ? &profile.tables[stepsOf(profile, *load).front()->table]
                                        : nullptr;
}

std::uint64_t Workload::plannedRows(std::size_t table) const {
    return workload::plannedRows(profile, table);
}

std::string Workload::whySkipped(const Phase& phase) const {
    std::vector<std::string> needed = lackingColumns;
    std::erase_if(needed, [&](const std::string& column) {
        return std::ranges::none_of(phase.groups(), [&](const Group* group) {
            return group->sql && !group->sql->writes() && group->sql->mentions(column);
        });
    });
    return needed.empty() ? "" : "the file has no column " + join(needed, " or ");
}

Result<Workload> prepare(const Experiment& experiment) {
    Profile profile = FB_TRY(readProfile(experiment.profile.text, experiment.profile.origin()));
    for (const auto& [name, value] : experiment.changes) {
        FB_TRY(applyChange(profile, name, value));
    }
    FB_TRY(settleCounts(profile));
    FB_TRY(settleDataFile(profile, experiment));
    FB_TRY(applySize(profile, experiment));
    for (Phase& phase : profile.phases) {
        const auto isIdle = [](const Share& share) { return share.weight == 0; };
        std::erase_if(phase.mix, isIdle);
        for (Group& group : phase.beside) {
            std::erase_if(group.mix, isIdle);
        }
    }
    FB_TRY(planIndexes(profile));
    for (Phase& phase : profile.phases) {
        FB_TRY(settleGroup(profile, phase, phase));
        for (Group& group : phase.beside) {
            FB_TRY(settleGroup(profile, phase, group));
        }
        FB_TRY(phase.isBulk ? checkBulk(profile, phase) : Status());
    }
    const Phase& main = profile.phases[profile.mainPhase];
    profile.settings.threads = *main.threads;
    profile.settings.batch = *main.batch;
    RowMaker rowMaker = FB_TRY(RowMaker::compile(profile));
    SqlBinder sqlBinder = FB_TRY(SqlBinder::compile(profile, rowMaker));
    // Only now, since a generator may use the phases' sizes, and every slice is of the same rows.
    FB_TRY(applySlice(profile, experiment));
    Workload workload{std::move(profile), std::move(rowMaker), experiment.seed, experiment.dataFile,
                      experiment.profile.notations};
    workload.sqlBinder = std::move(sqlBinder);
    if (const schema::TableSchema* table = workload.loadedTable()) {
        const CsvOptions& options = workload.profile.file;
        const CsvLayout layout =
            FB_TRY(within(workload.dataFile, findLayout(workload.dataFile, options, table)));
        workload.lackingColumns =
            FB_TRY(within(workload.dataFile, matchColumns(layout, options, *table))).lacking;
        std::erase_if(workload.lackingColumns, [&](const std::string& name) {
            return table->columns[*table->findColumn(name)].autoIncrement;
        });
    }
    return workload;
}

} // namespace fernbench::workload
