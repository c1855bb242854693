#include "harness/plan/try_operation.h"

#include "engine/base/text.h"
#include "harness/plan/scratch_engine.h"
#include "harness/targets/ft/ft_target.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>

namespace fernbench::run {
namespace {

constexpr std::uint64_t triedOperationLimit = 200'000;
constexpr std::chrono::seconds triedFillingTime{5};
constexpr std::uint64_t triedDumpBytes = 4 * mebibyte;

/// Fills the tables that an operation names, as the phases before its own would begin to.
class TryFiller {
public:
    TryFiller(const workload::Workload& workload, std::size_t operation, const Control& control)
        : workload_(workload), profile_(workload.profile), operation_(operation),
          control_(control) {}

    /// False if a phase was cut short.
    Result<bool> fill(const targets::TargetSetup& setup, workload::RowNumbering& numbering) const {
        const auto target = FB_TRY(targets::fractalTreeTarget().start(setup));
        std::vector<targets::TablePlan> plans;
        plans.reserve(profile_.tables.size());
        for (const schema::TableSchema& table : profile_.tables) {
            plans.push_back({table});
        }
        FB_TRY(target->createTables(plans));
        bool isWhole = true;
        for (std::size_t index = 0, end = ownPhase(); index < end; ++index) {
            if (const workload::Phase& phase = profile_.phases[index];
                !phase.mix.empty() && writesNamedTable(phase)) {
                const auto client = FB_TRY(target->connect());
                isWhole &=
                    FB_TRY(within("phase " + phase.name, runStart(index, *client, numbering)));
            }
        }
        FB_TRY(target->close());
        return isWhole;
    }

private:
    /// The first that runs the operation, or else the main one.
    std::size_t ownPhase() const {
        const workload::OwnStatement* own =
            profile_.operations[operation_].sql.statements().front();
        for (std::size_t index = 0; index < profile_.phases.size(); ++index) {
            if (std::ranges::count(ownStatementsOf(profile_, profile_.phases[index]), own) > 0) {
                return index;
            }
        }
        return profile_.mainPhase;
    }

    bool writesNamedTable(const workload::Phase& phase) const {
        const auto isNamed = [&](const std::string& table) {
            return std::ranges::any_of(
                profile_.operations[operation_].sql.statements(),
                [&](const workload::OwnStatement* own) { return own->mentions(table); });
        };
        return std::ranges::any_of(stepsOf(profile_, phase),
                                   [&](const workload::Step* step) {
                                       return writes(step->action) &&
                                              isNamed(profile_.tables[step->table].name);
                                   }) ||
               std::ranges::any_of(ownStatementsOf(profile_, phase),
                                   [&](const workload::OwnStatement* own) {
                                       return !own->addsTo.empty() && isNamed(own->addsTo);
                                   });
    }

    Result<bool> runStart(std::size_t phase, targets::Client& client,
                          workload::RowNumbering& numbering) const {
        const auto stream = FB_TRY(workload::PhaseStream::open(workload_, phase, numbering));
        const TimePoint deadline = systemClock().now() + triedFillingTime;
        std::uint64_t done = 0;
        for (workload::Transaction next; FB_TRY(stream->next(next)); done += next.operations) {
            if (control_.stop) {
                return fail(ErrorCode::Cancelled, "stopped");
            }
            if (profile_.operations[next.operation].writes()) {
                if (auto ran = client.execute(next);
                    !ran && !(next.isOwnSql() && targets::isStatementError(ran.error()))) {
                    return Failure(std::move(ran.error()));
                }
            }
            if (done >= triedOperationLimit || systemClock().now() >= deadline) {
                return false;
            }
        }
        return true;
    }

    const workload::Workload& workload_;
    const workload::Profile& profile_;
    const std::size_t operation_;
    const Control& control_;
};

Status runTried(ScratchEngine& engine, const workload::Transaction& transaction,
                const Control& control, TriedOperation& tried) {
    FB_TRY(engine.execute("BEGIN"));
    for (const workload::BoundStatement& bound : transaction.sql) {
        const bool hasFailed = tried.statements.emplace_back(engine.run(bound, control)).hasFailed;
        if (control.stop) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        if (hasFailed) {
            return {};
        }
    }
    if (transaction.rollsBack) {
        tried.statements.push_back({.text = "ROLLBACK", .outcome = "rolled back"});
    }
    return {};
}

} // namespace

Result<TriedOperation> tryOperation(const workload::Workload& workload, const std::string& name,
                                    std::uint64_t attempt, const Control& control,
                                    const std::string& scratchRoot) {
    const workload::Profile& profile = workload.profile;
    const auto found = std::ranges::find(profile.operations, name, &workload::Operation::name);
    if (found == profile.operations.end() || found->sql.empty()) {
        return invalid("the profile has no operation '{}' that is written in SQL", excerpt(name));
    }
    workload::Transaction transaction;
    transaction.operation = static_cast<std::size_t>(found - profile.operations.begin());
    const ScratchFolder scratch = FB_TRY(
        ScratchFolder::create(scratchRoot.empty() ? ScratchFolder::defaultRoot() : scratchRoot));
    targets::TargetSetup setup;
    setup.scratch = scratch.path();
    setup.keptStore = scratch.path() + "/store";
    setup.settings.durability = ft::Durability::None;
    workload::RowNumbering numbering(profile.tables.size());
    TriedOperation tried;
    if (profile.dump() == nullptr) {
        tried.notes.emplace_back(
            FB_TRY(TryFiller(workload, transaction.operation, control).fill(setup, numbering))
                ? "Its tables had the rows that the earlier phases generate."
                : "Its tables had only the first rows that the earlier phases generate, so it may "
                  "find fewer than in a run.");
    }
    ScratchEngine engine = FB_TRY(ScratchEngine::open(setup.keptStore));
    if (profile.dump() != nullptr) {
        FB_TRY(engine.restore(*profile.dump(), triedDumpBytes, control));
        tried.notes.emplace_back(
            "Its tables had only the dump's first rows, so it may find fewer than in a run.");
    }
    const workload::SqlBinder::Occasion occasion{workload.seed,
                                                 workload::combineSeeds(workload.seed, attempt),
                                                 numbering.take(workload, transaction.operation)};
    transaction.rollsBack =
        FB_TRY(workload.sqlBinder.bind(profile, transaction.operation, occasion, transaction.sql));
    FB_TRY(runTried(engine, transaction, control, tried));
    return tried;
}

} // namespace fernbench::run
