#include "harness/workload/experiment.h"

#include "engine/base/text.h"
#include "harness/workload/files/csv_rows.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {
namespace {

Status applyChange(Profile& profile, const std::string& name, const std::string& value) {
    if (Settings::isSetting(name)) {
        FB_TRY(profile.settings.set(name, value));
        Phase& main = profile.phases[profile.mainPhase];
        main.threads = name == "threads" ? std::nullopt : main.threads;
        main.batch = name == "batch" ? std::nullopt : main.batch;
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
    for (std::size_t i = 0; i < profile.operations.size() && !main.loadsFile; ++i) {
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

Status applySize(Profile& profile, const Experiment& experiment) {
    if (experiment.rows.empty() && experiment.duration.empty()) {
        return {};
    }
    if (!experiment.rows.empty() && !experiment.duration.empty()) {
        return invalid("give the size in rows or as a duration, not both");
    }
    Phase& main = profile.phases[profile.mainPhase];
    std::optional<std::uint64_t> rows;
    std::optional<Duration> duration;
    if (experiment.rows.empty()) {
        duration = FB_TRY(within("duration", parseDuration(experiment.duration)));
    } else {
        rows = FB_TRY(within("rows", parseCount(experiment.rows)));
    }
    if (rows == 0 || duration == Duration::zero()) {
        return invalid("the size must be above zero");
    }
    if (rows && main.rows) {
        scalePhases(profile, static_cast<double>(*rows) / static_cast<double>(*main.rows));
    }
    main.rows = rows;
    main.duration = duration;
    main.times.reset();
    return {};
}

Status checkBulk(const Profile& profile, Phase& phase) {
    const std::vector<Step>& steps = profile.operations[phase.mix.front().operation].steps;
    if (phase.mix.size() > 1 || steps.size() > 1 || steps.front().action != Action::Insert) {
        return invalid("phase '{}' is a bulk load, so it can only insert into one table",
                       phase.name);
    }
    for (const Phase* earlier = profile.phases.data(); earlier != &phase; ++earlier) {
        for (const Share& share : earlier->mix) {
            const auto fillsIt = [&](const Step& step) {
                return step.table == steps.front().table && step.action <= Action::Upsert;
            };
            if (std::ranges::any_of(profile.operations[share.operation].steps, fillsIt)) {
                return invalid(
                    "phase '{}' is a bulk load, and needs an empty table, but phase '{}' fills it",
                    phase.name, earlier->name);
            }
        }
    }
    phase.threads = 1;
    return {};
}

/// Whether the rows that a step leaves are the same in whatever order its operations commit.
bool isOrderFree(const Step& step, const schema::TableSchema& table) {
    if (step.action != Action::Upsert) {
        return step.action == Action::Insert;
    }
    const auto commutes = [&](const schema::Assignment& assignment) {
        return assignment.change != schema::Change::Set &&
               (assignment.change != schema::Change::Add ||
                table.columns[assignment.column].type.isExact());
    };
    // A column that is not changed keeps the value of whichever upsert came first.
    return step.assignments.size() + table.primaryKey.size() == table.columns.size() &&
           std::ranges::all_of(step.assignments, commutes);
}

} // namespace

std::vector<const Step*> Workload::stepsOf(const Phase& phase) const {
    std::vector<const Step*> steps;
    for (const Share& share : phase.mix) {
        for (const Step& step : profile.operations[share.operation].steps) {
            steps.push_back(&step);
        }
    }
    return steps;
}

bool Workload::writes(const Phase& phase) const {
    return std::ranges::any_of(stepsOf(phase), workload::writes, &Step::action);
}

std::string Workload::whyContentsMayDiffer() const {
    for (const Phase& phase : profile.phases) {
        if (phase.duration && writes(phase)) {
            return "in a timed phase each target does a different amount of work";
        }
        std::map<std::size_t, const Step*> writers;
        for (const Step* step : stepsOf(phase)) {
            if (*phase.threads == 1 || !workload::writes(step->action)) {
                continue;
            }
            const schema::TableSchema& table = profile.tables[step->table];
            const Step* other = writers.emplace(step->table, step).first->second;
            const bool bothInsert =
                step->action == Action::Insert && other->action == Action::Insert;
            if (!isOrderFree(*step, table) || (other != step && !bothInsert)) {
                return "the outcome depends on the order of the threads";
            }
        }
    }
    return {};
}

Result<Workload> prepare(const Experiment& experiment) {
    Profile profile = FB_TRY(readProfile(experiment.profile.text, experiment.profile.origin()));
    for (const auto& [name, value] : experiment.changes) {
        FB_TRY(applyChange(profile, name, value));
    }
    FB_TRY(applySize(profile, experiment));
    for (Phase& phase : profile.phases) {
        phase.threads = phase.threads.value_or(profile.settings.count("threads"));
        phase.batch = phase.batch.value_or(profile.settings.count("batch"));
        std::erase_if(phase.mix, [](const Share& share) { return share.weight == 0; });
        if (phase.mix.empty()) {
            return invalid("the mix of phase '{}' needs an operation with a weight above zero",
                           phase.name);
        }
        if (phase.loadsFile && experiment.dataFile.empty()) {
            return invalid("phase '{}' loads a file; name it with --data", phase.name);
        }
        if (phase.loadsFile) {
            const Step& insert = profile.operations[phase.mix[0].operation].steps[0];
            FB_TRY(
                CsvRows::open(experiment.dataFile, profile.tables[insert.table], phase.hasHeader));
        }
        FB_TRY(phase.isBulk ? checkBulk(profile, phase) : Status());
    }
    if (!experiment.dataFile.empty() && std::ranges::none_of(profile.phases, &Phase::loadsFile)) {
        return invalid("profile '{}' loads no file, so it has no use for --data",
                       experiment.profile.name);
    }
    const Phase& main = profile.phases[profile.mainPhase];
    FB_TRY(profile.settings.set("threads", std::to_string(*main.threads)));
    FB_TRY(profile.settings.set("batch", std::to_string(*main.batch)));
    RowMaker rowMaker = FB_TRY(RowMaker::compile(profile));
    return Workload{std::move(profile), std::move(rowMaker), experiment.seed, experiment.dataFile};
}

} // namespace fernbench::workload
