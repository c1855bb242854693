// Runs one statement after another: plans each unless its plan still holds, and ends it in the
// transaction.
#pragma once

#include "engine/mysql/query/action.h"
#include "engine/mysql/query/planning/planner.h"

namespace fernbench::mysql {

struct Plan {
    Premises premises;
    ActionPtr action; ///< Null if there is no plan.
    std::uint64_t catalogVersion = 0;
    std::uint64_t settingsVersion = 0;
};

struct Runnable {
    std::string_view text;
    syntax::Statement statement;
    /// Of a prepared statement: the session's when it was prepared.
    std::optional<std::string> database;
    Plan plan;
};

class StatementRunner {
public:
    explicit StatementRunner(Environment& environment) : environment_(environment) {}

    Result<Outcome> run(Runnable& runnable, std::span<const Typed> parameters, ResultSink& sink);
    /// Plans it as if all parameters were null, for its errors and its columns.
    Result<std::vector<ResultColumn>> describe(Runnable& runnable);
    /// For a statement that could not be read.
    Failure reject(Error error);

    /// From any thread. With `forGood`, it ends all later statements too.
    void interrupt(bool forGood);

    bool wantsFoundRows = false;

private:
    void begin(const Runnable& runnable);
    bool holds(const Plan& plan) const;
    Status plan(Runnable& runnable);
    Result<Outcome> runPlan(const Plan& plan, ResultSink& sink);
    void end(const Runnable& runnable, Result<Outcome>& outcome);

    Environment& environment_;
    std::uint64_t settingsVersion_ = 0;
    std::atomic<bool> isEnded_ = false;
};

} // namespace fernbench::mysql
