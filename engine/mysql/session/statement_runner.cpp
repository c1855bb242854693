#include "engine/mysql/session/statement_runner.h"

#include "engine/mysql/session/actions.h"

#include <algorithm>
#include <utility>

namespace fernbench::mysql {
namespace {

constexpr std::size_t shownStatementBytes = 1024;

bool namesDiagnostics(const syntax::Expr& expression) {
    return (expression.form == syntax::Form::SystemVariable &&
            (expression.name == "warning_count" || expression.name == "error_count")) ||
           std::ranges::any_of(expression.operands, namesDiagnostics);
}

/// Whether it asks about the warnings of the statement before.
bool readsDiagnostics(const syntax::Statement& statement) {
    if (const auto* show = std::get_if<syntax::Show>(&statement.body)) {
        return show->what.starts_with("warning") || show->what.starts_with("error");
    }
    const auto* retrieval = std::get_if<syntax::Retrieval>(&statement.body);
    return retrieval != nullptr && retrieval->query.select && !retrieval->query.select->from &&
           std::ranges::any_of(retrieval->query.select->items, namesDiagnostics,
                               &syntax::Item::expression);
}

struct Nature {
    std::optional<Counter> counter;
    bool changesRows = false;
    bool isLenient = false; ///< Its complaints are warnings in strict mode too.
};

Nature natureOf(const syntax::Statement& statement) {
    if (std::holds_alternative<syntax::Retrieval>(statement.body)) {
        return {Counter::Selects};
    }
    if (const auto* insert = std::get_if<syntax::Insert>(&statement.body)) {
        return {insert->replaces ? Counter::Replaces : Counter::Inserts, true, insert->ignores};
    }
    if (const auto* update = std::get_if<syntax::Update>(&statement.body)) {
        return {Counter::Updates, true, update->ignores};
    }
    if (std::holds_alternative<syntax::Delete>(statement.body)) {
        return {Counter::Deletes, true, true};
    }
    if (const auto* control = std::get_if<syntax::TransactionControl>(&statement.body)) {
        using enum syntax::TransactionControl::Action;
        for (const auto& [action, counter] :
             {std::pair(Begin, Counter::Begins), std::pair(Commit, Counter::Commits),
              std::pair(Rollback, Counter::Rollbacks)}) {
            if (control->action == action) {
                return {counter};
            }
        }
    }
    return {.changesRows = std::holds_alternative<syntax::Definition>(statement.body)};
}

/// Error 1412 if one of its tables has been redefined.
Status checkDefinitions(const Plan& plan, const Catalog& catalog) {
    const auto isCurrent = [&](const Premises::TableUse& use) {
        const TableInfo& info = *use.table;
        return catalog.database().findTable(info.database, info.schema().name) == info.table;
    };
    if (plan.catalogVersion == catalog.version() ||
        std::ranges::all_of(plan.premises.tables, isCurrent)) {
        return {};
    }
    return definitionChanged();
}

/// While it lasts, the session is in the database in which the statement was prepared.
class PreparedDatabase {
public:
    PreparedDatabase(Context& context, const Runnable& runnable) : context_(context) {
        if (runnable.database && *runnable.database != context.database &&
            !std::holds_alternative<syntax::Use>(runnable.statement.body)) {
            former_ = std::exchange(context.database, *runnable.database);
        }
    }
    PreparedDatabase(const PreparedDatabase&) = delete;
    PreparedDatabase& operator=(const PreparedDatabase&) = delete;
    ~PreparedDatabase() {
        if (former_) {
            context_.database = std::move(*former_);
        }
    }

private:
    Context& context_;
    std::optional<std::string> former_;
};

/// Tells whether anything was sent.
class WatchedSink final : public ResultSink {
public:
    explicit WatchedSink(ResultSink& inner) : inner_(inner) {}

    Status columns(std::span<const ResultColumn> all) override {
        wasUsed = true;
        return inner_.columns(all);
    }
    Status row(RowView values) override { return inner_.row(values); }

    bool wasUsed = false;

private:
    ResultSink& inner_;
};

} // namespace

void StatementRunner::interrupt(bool forGood) {
    if (forGood) {
        isEnded_ = true;
    }
    environment_.context.isKilled = true;
}

void StatementRunner::begin(const Runnable& runnable) {
    Context& context = environment_.context;
    const Nature nature = natureOf(runnable.statement);
    const TimePoint now = systemClock().now();
    if (context.isKilled) {
        context.isKilled = false;
        if (isEnded_) {
            context.isKilled = true;
        }
    }
    ++context.runNumber;
    context.startMicroseconds = context.variables.timestamp != 0
                                    ? context.variables.timestamp
                                    : std::chrono::duration_cast<std::chrono::microseconds>(
                                          std::chrono::system_clock::now().time_since_epoch())
                                          .count();
    context.changesRows = nature.changesRows && !runnable.statement.isExplained;
    context.wasInsertIdSet = false;
    const bool isTimedSelect = context.variables.selectTime > Duration() &&
                               std::holds_alternative<syntax::Retrieval>(runnable.statement.body);
    const Duration allowed =
        isTimedSelect ? context.variables.selectTime : context.variables.statementTime;
    context.deadline = allowed > Duration() ? std::optional(now + allowed) : std::nullopt;
    if (readsDiagnostics(runnable.statement)) {
        context.diagnostics.resume();
    } else {
        context.diagnostics.begin(context.changesRows && context.variables.mode.isStrict &&
                                  !nature.isLenient);
    }
    Presence& presence = environment_.presence;
    const std::lock_guard lock(presence.mutex);
    presence.activity.statement = runnable.text.substr(0, shownStatementBytes);
    presence.activity.since = now;
}

bool StatementRunner::holds(const Plan& plan) const {
    const std::span<const Typed> parameters = environment_.context.parameters;
    return plan.action && plan.settingsVersion == settingsVersion_ &&
           plan.catalogVersion == environment_.instance.catalog().version() &&
           std::ranges::all_of(plan.premises.parameters, [&](const auto& assumed) {
               return parameters[assumed.first].type == assumed.second;
           });
}

Status StatementRunner::plan(Runnable& runnable) {
    Plan& made = runnable.plan;
    made.action.reset();
    made = {.catalogVersion = environment_.instance.catalog().version(),
            .settingsVersion = settingsVersion_};
    Planner planner(environment_, made.premises);
    auto action = planStatement(planner, runnable.statement, wantsFoundRows);
    if (std::exchange(environment_.context.wasParameterAssumed, false)) {
        made.premises.isReusable = false;
    }
    made.action = FB_TRY(std::move(action));
    return {};
}

Result<Outcome> StatementRunner::runPlan(const Plan& plan, ResultSink& sink) {
    const std::vector<Premises::TableUse>& tables = plan.premises.tables;
    for (const auto& [table, writes] : tables) {
        if (!environment_.succeeded(environment_.transaction.mayUse(*table, writes))) {
            break;
        }
    }
    environment_.checkPlan = [&] {
        return checkDefinitions(plan, environment_.instance.catalog());
    };
    // What a change reads must not show that change's own writes.
    if (environment_.context.changesRows && tables.size() > 1 && environment_.isWell()) {
        environment_.view(true);
    }
    Result<Outcome> outcome = environment_.isWell() ? plan.action->run(sink) : Outcome();
    Status status = environment_.context.diagnostics.status();
    if (status && !outcome) {
        status = Failure(outcome.error());
    }
    environment_.dropViews();
    environment_.checkPlan = nullptr;
    FB_TRY(tables.empty() ? std::move(status)
                          : environment_.transaction.endStatement(std::move(status)));
    return outcome;
}

Result<Outcome> StatementRunner::run(Runnable& runnable, std::span<const Typed> parameters,
                                     ResultSink& sink) {
    Context& context = environment_.context;
    context.parameters = parameters;
    WatchedSink watched(sink);
    Result<Outcome> outcome;
    // A definition may come between the planning and the first write.
    do {
        const PreparedDatabase database(context, runnable);
        begin(runnable);
        Status planned = context.mayGoOn();
        if (planned && !holds(runnable.plan)) {
            planned = plan(runnable);
        }
        outcome = planned ? runPlan(runnable.plan, watched) : Failure(std::move(planned.error()));
    } while (!outcome && numberOf(outcome.error()) == Errno::DefinitionChanged &&
             !watched.wasUsed && runnable.plan.action && !holds(runnable.plan));
    if (outcome) {
        context.rowCount = watched.wasUsed ? -1 : static_cast<std::int64_t>(outcome->affectedRows);
    }
    end(runnable, outcome);
    if (!runnable.plan.premises.isReusable) {
        runnable.plan.action.reset();
    }
    return outcome;
}

void StatementRunner::end(const Runnable& runnable, Result<Outcome>& outcome) {
    Context& context = environment_.context;
    Presence& presence = environment_.presence;
    presence.count(Counter::Questions);
    if (const auto counter = natureOf(runnable.statement).counter) {
        presence.count(*counter);
    }
    if (!outcome) {
        context.rowCount = -1;
        context.diagnostics.warn(outcome.error(), Warning::Level::Error);
    } else if (context.wasInsertIdSet && context.changesRows) {
        outcome->insertId = context.lastInsertId;
    }
    if (const auto* set = std::get_if<syntax::Set>(&runnable.statement.body)) {
        settingsVersion_ +=
            std::ranges::count_if(set->changes, [](const syntax::Set::Change& change) {
                return change.variable.form == syntax::Form::SystemVariable;
            });
    }
    context.parameters = {};
    const std::lock_guard lock(presence.mutex);
    presence.activity.statement.clear();
    presence.activity.database = context.database;
    presence.activity.since = systemClock().now();
}

Result<std::vector<ResultColumn>> StatementRunner::describe(Runnable& runnable) {
    const std::vector<Typed> nulls(runnable.statement.parameterCount);
    environment_.context.parameters = nulls;
    begin(runnable);
    const Status planned = plan(runnable);
    environment_.context.parameters = {};
    {
        const std::lock_guard lock(environment_.presence.mutex);
        environment_.presence.activity.statement.clear();
    }
    if (!planned) {
        return reject(planned.error());
    }
    const auto described = runnable.plan.action->columns();
    std::vector<ResultColumn> columns(described.begin(), described.end());
    if (!runnable.plan.premises.isReusable) {
        runnable.plan.action.reset();
    }
    return columns;
}

Failure StatementRunner::reject(Error error) {
    environment_.context.rowCount = -1;
    environment_.context.diagnostics.begin(false);
    environment_.context.diagnostics.warn(error, Warning::Level::Error);
    return Failure(std::move(error));
}

} // namespace fernbench::mysql
