#include "engine/mysql/session/session.h"

#include "engine/base/text.h"
#include "engine/mysql/session/statement_runner.h"
#include "engine/mysql/syntax/parser.h"

#include <unordered_map>

namespace fernbench::mysql {

class Session::Inner {
public:
    struct PreparedStatement {
        std::string text;
        Runnable runnable;
    };

    Inner(Instance& instance, Client ownClient)
        : transaction(instance.catalog(), context),
          environment(instance, context, transaction, presence), runner(environment),
          client(std::move(ownClient)) {}

    Result<syntax::Statement> parse(std::string_view& text, bool maySplit) {
        auto statement = syntax::parse(text, context.variables.mode);
        if (!statement) {
            return runner.reject(std::move(statement.error()));
        }
        if (!text.empty() && !maySplit) {
            return runner.reject(errorOf(
                Errno::Syntax,
                "You have an error in your SQL syntax: a second statement follows, near '{}'",
                excerpt(text)));
        }
        return statement;
    }

    void forgetAll() {
        environment.instance.preparedCount -= prepared.size();
        prepared.clear();
    }

    void publish() {
        const std::lock_guard lock(presence.mutex);
        presence.activity = {context.user, context.host, context.database, "", systemClock().now()};
    }

    Context context;
    Presence presence;
    SessionTransaction transaction;
    Environment environment;
    StatementRunner runner;
    Client client;
    std::unordered_map<std::uint32_t, PreparedStatement> prepared;
    std::uint32_t lastPrepared = 0;
    std::vector<ResultColumn> describedColumns;
};

Session::Session(Instance& instance, Client client)
    : inner_(std::make_unique<Inner>(instance, std::move(client))) {
    inner_->context.host = inner_->client.host;
    inner_->context.version = Instance::version();
    inner_->presence.kill = [&inner = *inner_](bool isQueryOnly) {
        inner.runner.interrupt(!isQueryOnly);
        if (!isQueryOnly && inner.client.disconnect) {
            inner.client.disconnect();
        }
    };
    logIn(inner_->client.user, inner_->client.wantsFoundRows);
    inner_->context.connectionId = instance.enter(inner_->presence);
}

Session::~Session() {
    inner_->forgetAll();
    inner_->transaction.reset();
    inner_->environment.instance.leave(inner_->context.connectionId);
}

Result<Outcome> Session::execute(std::string_view& text, ResultSink& sink, bool maySplit) {
    const std::string_view all = text;
    Runnable runnable{.statement = FB_TRY(inner_->parse(text, maySplit))};
    runnable.text = all.substr(0, all.size() - text.size());
    if (runnable.statement.parameterCount > 0) {
        return inner_->runner.reject(errorOf(
            Errno::Syntax,
            "You have an error in your SQL syntax: '?' can stand only in a prepared statement"));
    }
    return inner_->runner.run(runnable, {}, sink);
}

Result<Prepared> Session::prepare(std::string_view text) {
    inner_->presence.count(Counter::Prepares);
    do {
        ++inner_->lastPrepared;
    } while (inner_->lastPrepared == 0 || inner_->prepared.contains(inner_->lastPrepared));
    const std::uint32_t id = inner_->lastPrepared;
    Inner::PreparedStatement& statement = inner_->prepared[id];
    const auto fill = [&]() -> Result<Prepared> {
        if (++inner_->environment.instance.preparedCount > preparedLimit) {
            return inner_->runner.reject(errorOf(
                Errno::TooManyStatements,
                "Can't create more than max_prepared_stmt_count statements (current value: {})",
                preparedLimit));
        }
        Runnable& runnable = statement.runnable;
        std::string_view rest = runnable.text = statement.text = text;
        runnable.statement = FB_TRY(inner_->parse(rest, false));
        runnable.database = inner_->context.database;
        inner_->describedColumns = FB_TRY(inner_->runner.describe(runnable));
        return Prepared{id, runnable.statement.parameterCount, inner_->describedColumns};
    };
    Result<Prepared> made = fill();
    if (!made) {
        forget(id);
    }
    return made;
}

Result<Outcome> Session::execute(std::uint32_t prepared, std::span<const Typed> parameters,
                                 ResultSink& sink) {
    const auto found = inner_->prepared.find(prepared);
    if (found == inner_->prepared.end()) {
        return inner_->runner.reject(
            errorOf(Errno::UnknownStatement, "Unknown prepared statement handler ({})", prepared));
    }
    Runnable& runnable = found->second.runnable;
    if (parameters.size() != runnable.statement.parameterCount) {
        return inner_->runner.reject(errorOf(Errno::WrongArguments,
                                             "The statement takes {} parameters, not {}",
                                             runnable.statement.parameterCount, parameters.size()));
    }
    inner_->presence.count(Counter::Executions);
    return inner_->runner.run(runnable, parameters, sink);
}

void Session::forget(std::uint32_t prepared) {
    inner_->environment.instance.preparedCount -= inner_->prepared.erase(prepared);
}

Status Session::use(std::string_view database) {
    inner_->context.database =
        FB_TRY(inner_->environment.instance.catalog().findDatabase(database));
    inner_->publish();
    return {};
}

void Session::reset() {
    Context& own = inner_->context;
    inner_->forgetAll();
    inner_->transaction.reset();
    own.variables = inner_->environment.instance.globals();
    own.userVariables.clear();
    own.lastInsertId = own.foundRows = 0;
    own.rowCount = -1;
    own.diagnostics.begin(false);
}

void Session::logIn(std::string user, bool wantsFoundRows) {
    reset();
    inner_->context.user = std::move(user);
    inner_->context.database.clear();
    inner_->runner.wantsFoundRows = wantsFoundRows;
    inner_->publish();
}

void Session::interrupt() {
    inner_->runner.interrupt(false);
}

Context& Session::context() {
    return inner_->context;
}

Presence& Session::presence() {
    return inner_->presence;
}

bool Session::isInTransaction() const {
    return inner_->transaction.isOpen();
}

bool Session::isWaitedFor() const {
    return inner_->transaction.isWaitedFor();
}

} // namespace fernbench::mysql
