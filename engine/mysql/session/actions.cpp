#include "engine/mysql/session/actions.h"

#include "engine/mysql/change/changes.h"
#include "engine/mysql/definition/definitions.h"
#include "engine/mysql/query/planning/name_scope.h"
#include "engine/mysql/query/stages/finishing.h"
#include "engine/mysql/session/results.h"

namespace fernbench::mysql {
namespace {

template <typename Work>
class WorkAction final : public Action {
public:
    explicit WorkAction(Work work) : work_(std::move(work)) {}

    Result<Outcome> run(ResultSink& sink) override {
        if constexpr (std::invocable<Work, ResultSink&>) {
            return work_(sink);
        } else {
            FB_TRY(work_());
            return Outcome();
        }
    }

private:
    Work work_;
};

/// The work takes the sink and gives an outcome, or takes nothing and gives a status.
template <typename Work>
ActionPtr actionOf(Work work) {
    return std::make_unique<WorkAction<Work>>(std::move(work));
}

/// All values are computed before any variable changes.
Status assign(const syntax::Set& statement, const Expressions& values, Environment& environment) {
    std::vector<VariableChange> ofSystem;
    std::vector<std::pair<const std::string*, Typed>> ofUser;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const syntax::Set::Change& change = statement.changes[i];
        std::optional<Typed> value;
        if (values[i]) {
            value = asVariable(values[i]->type(), values[i]->evaluate());
        }
        if (change.variable.form == syntax::Form::SystemVariable) {
            ofSystem.push_back({&change, std::move(value)});
        } else {
            ofUser.emplace_back(&change.variable.name, std::move(*value));
        }
    }
    FB_TRY(environment.context.diagnostics.status());
    FB_TRY(setVariables(ofSystem, environment.asker()));
    for (auto& [name, value] : ofUser) {
        environment.context.userVariables[*name] = std::move(value);
    }
    return {};
}

struct StatementPlanner {
    Planner& planner;
    Environment& environment;
    bool wantsFoundRows;

    Result<ActionPtr> operator()(const syntax::Nothing& /*statement*/) const {
        return actionOf([] { return Status(); });
    }
    Result<ActionPtr> operator()(const syntax::Retrieval& statement) const {
        return planRetrieval(planner, statement);
    }
    Result<ActionPtr> operator()(const syntax::Insert& statement) const {
        planner.readsLatest = true;
        return planInsert(planner, statement, wantsFoundRows);
    }
    Result<ActionPtr> operator()(const syntax::Update& statement) const {
        planner.readsLatest = true;
        return planUpdate(planner, statement, wantsFoundRows);
    }
    Result<ActionPtr> operator()(const syntax::Delete& statement) const {
        planner.readsLatest = true;
        return planDelete(planner, statement);
    }
    Result<ActionPtr> operator()(const syntax::Show& statement) const {
        return planShow(planner, statement);
    }

    Result<ActionPtr> operator()(const syntax::TransactionControl& statement) const {
        return actionOf(
            [&own = environment, &statement] { return own.transaction.control(statement); });
    }
    Result<ActionPtr> operator()(const syntax::LockTables& statement) const {
        return actionOf(
            [&own = environment, &statement] { return own.transaction.lockTables(statement); });
    }
    Result<ActionPtr> operator()(const syntax::Definition& statement) const {
        return actionOf([&own = environment, &statement](ResultSink& /*sink*/) {
            return define(statement, own.instance.catalog(), own.transaction, own.context);
        });
    }
    Result<ActionPtr> operator()(const syntax::Maintenance& statement) const {
        planner.premises.isReusable = false;
        auto result = std::make_shared<ActionPtr>();
        return actionOf(
            [&own = environment, &statement, result](ResultSink& sink) -> Result<Outcome> {
                MemoryTable table = FB_TRY(maintain(statement, own.asker()));
                if (table.columns.empty()) {
                    return Outcome();
                }
                *result = sending(own, queryOf(std::move(table)));
                return (*result)->run(sink);
            });
    }
    Result<ActionPtr> operator()(const syntax::Use& statement) const {
        return actionOf([&own = environment, &statement]() -> Status {
            own.context.database = FB_TRY(own.instance.catalog().findDatabase(statement.database));
            return {};
        });
    }

    Result<ActionPtr> operator()(const syntax::Set& statement) const {
        NameScope scope(planner, nullptr);
        Expressions values;
        for (const syntax::Set::Change& change : statement.changes) {
            const bool resets = change.value.form == syntax::Form::Default &&
                                change.variable.form == syntax::Form::SystemVariable;
            values.push_back(resets ? nullptr : FB_TRY(bind(change.value, scope)));
        }
        return actionOf([&own = environment, &statement, all = std::move(values)] {
            return assign(statement, all, own);
        });
    }
    Result<ActionPtr> operator()(const syntax::Kill& statement) const {
        NameScope scope(planner, nullptr);
        ExpressionPtr id =
            converted(FB_TRY(bind(statement.connection, scope)), unsignedType, environment.context);
        return actionOf([&own = environment, &statement, connection = std::move(id)]() -> Status {
            const auto* number = std::get_if<Int128>(&connection->evaluate());
            FB_TRY(own.context.diagnostics.status());
            FB_TRY(own.instance.kill(number != nullptr ? static_cast<std::uint64_t>(*number) : 0,
                                     statement.isQueryOnly));
            return own.context.mayGoOn();
        });
    }
    Result<ActionPtr> operator()(const syntax::Do& statement) const {
        NameScope scope(planner, nullptr);
        Expressions values;
        for (const syntax::Expr& expression : statement.expressions) {
            values.push_back(FB_TRY(bind(expression, scope)));
        }
        return actionOf([all = std::move(values)] {
            for (const ExpressionPtr& value : all) {
                value->evaluate();
            }
            return Status();
        });
    }
};

} // namespace

Result<ActionPtr> planStatement(Planner& planner, const syntax::Statement& statement,
                                bool wantsFoundRows) {
    ActionPtr action = FB_TRY(
        std::visit(StatementPlanner{planner, planner.environment, wantsFoundRows}, statement.body));
    if (!statement.isExplained) {
        return action;
    }
    ActionPtr explanation = explaining(planner.environment, *action);
    action.reset();
    planner.premises = {.isReusable = false};
    return explanation;
}

} // namespace fernbench::mysql
