#include "harness/inference/transaction_cutter.h"

#include "engine/base/text.h"
#include "engine/mysql/syntax/parser.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::inference {
namespace {

constexpr std::size_t transactionStatementLimit = 500;
constexpr std::size_t followedSessionLimit = 20'000;
constexpr std::size_t openSizeLimit = 400'000;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view one) { return equalIgnoringCase(word, one); });
}

/// After CREATE or DROP.
bool goesOnWithTemporary(schema::Scanner& scanner) {
    std::string_view word = scanner.next().text;
    while (isAmong(word, {"or", "replace"})) {
        word = scanner.next().text;
    }
    return equalIgnoringCase(word, "temporary");
}

/// The default is on.
bool meansOn(const mysql::syntax::Expr& value) {
    if (const auto* number = std::get_if<Int128>(&value.constant.value)) {
        return *number != 0;
    }
    const auto* word = std::get_if<std::string>(&value.constant.value);
    return word == nullptr || !isAmong(*word, {"off", "0"});
}

} // namespace

TransactionCutter::Session& TransactionCutter::sessionOf(std::uint64_t connection) {
    if (sessions_.size() >= followedSessionLimit && !sessions_.contains(connection)) {
        drop(sessions_.begin()->second);
        sessions_.erase(sessions_.begin());
    }
    return sessions_[connection];
}

LoggedTransaction TransactionCutter::take(Session& session) {
    openSize_ -= session.open.forms.size() + session.open.values.size();
    return std::exchange(session.open, {});
}

void TransactionCutter::finish(Session& session, bool rollsBack) {
    if (session.isGuessing() && !session.open.forms.empty()) {
        ++guessedTransactions_;
    }
    session.hasBegun = false;
    if (session.overlongStatements > 0) {
        listener_.onLeftOut(tooLongReason, std::exchange(session.overlongStatements, 0));
    } else if (!session.open.forms.empty()) {
        session.open.rollsBack = rollsBack;
        listener_.onTransaction(take(session));
    }
}

void TransactionCutter::stopGuessing(Session& session) {
    if (!session.isGuessing()) {
        return;
    }
    session.autocommit = Session::Autocommit::Unknown;
    const LoggedTransaction all = take(session);
    auto value = all.values.begin();
    for (const StatementForm* form : all.forms) {
        const auto end = value + static_cast<std::ptrdiff_t>(form->slots.size());
        listener_.onTransaction({{form}, std::vector<Observed>(value, end)});
        value = end;
    }
}

void TransactionCutter::drop(Session& session) {
    stopGuessing(session);
    if (const std::uint64_t open = take(session).forms.size() + session.overlongStatements) {
        listener_.onLeftOut("a transaction whose end is not in the log", open);
    }
}

void TransactionCutter::setAutocommit(Session& session, bool isOn) {
    stopGuessing(session);
    if (isOn && session.autocommit == Session::Autocommit::Off) {
        finish(session);
    }
    session.autocommit = isOn ? Session::Autocommit::On : Session::Autocommit::Off;
}

bool TransactionCutter::steer(std::uint64_t connection, std::string_view statement) {
    namespace syntax = mysql::syntax;
    using Action = syntax::TransactionControl::Action;
    schema::Scanner scanner(statement, syntax::lexicalRulesOf({}));
    const std::string_view first = scanner.next().text;
    if (isAmong(first, {"create", "drop"}) && goesOnWithTemporary(scanner)) {
        return false;
    }
    if (isAmong(first, {"create", "alter", "drop", "rename", "truncate", "lock"})) {
        Session& session = sessionOf(connection);
        stopGuessing(session);
        finish(session);
        return false;
    }
    if (!isAmong(first, {"begin", "start", "commit", "rollback", "savepoint", "release", "set"})) {
        return false;
    }
    const auto parsed = syntax::parse(statement, {});
    if (!parsed) {
        return false;
    }
    if (const auto* set = std::get_if<syntax::Set>(&parsed->body)) {
        bool isSetting = false;
        for (const syntax::Set::Change& change : set->changes) {
            const bool isSystems = change.variable.form == syntax::Form::SystemVariable;
            isSetting = isSetting || isSystems;
            if (isSystems && change.variable.name == "autocommit" &&
                change.variable.scope != syntax::VariableScope::Global) {
                setAutocommit(sessionOf(connection), meansOn(change.value));
            }
        }
        return isSetting;
    }
    const auto* control = std::get_if<syntax::TransactionControl>(&parsed->body);
    if (control != nullptr && control->action == Action::RollbackTo) {
        ++savepointRollbacks_;
    } else if (control != nullptr && control->action <= Action::Rollback) {
        Session& session = sessionOf(connection);
        if (control->action == Action::Begin) {
            stopGuessing(session);
        } else if (control->action == Action::Commit && !session.hasBegun &&
                   session.autocommit == Session::Autocommit::Unknown) {
            // A bare ROLLBACK is no such sign: a pool sends one for each connection that it gets
            // back.
            session.autocommit = Session::Autocommit::SeemsOff;
        }
        finish(session, control->action == Action::Rollback);
        session.hasBegun = control->action == Action::Begin || control->chains;
        if (!session.hasBegun && session.autocommit == Session::Autocommit::Unknown) {
            sessions_.erase(connection);
        }
    }
    return true;
}

void TransactionCutter::add(std::uint64_t connection, FormedStatement statement) {
    Session usual;
    const auto followed = sessions_.find(connection);
    Session& session = followed != sessions_.end() ? followed->second : usual;
    LoggedTransaction& open = session.open;
    const bool isTooLong = open.forms.size() >= transactionStatementLimit ||
                           open.values.size() + statement.values.size() > transactionValueLimit ||
                           openSize_ > openSizeLimit;
    if (isTooLong) {
        stopGuessing(session);
    }
    if (!session.hasBegun && session.autocommit <= Session::Autocommit::On) {
        listener_.onTransaction({{statement.form}, std::move(statement.values)});
    } else if (isTooLong || session.overlongStatements > 0) {
        session.overlongStatements += take(session).forms.size() + 1;
    } else {
        openSize_ += 1 + statement.values.size();
        open.forms.push_back(statement.form);
        std::ranges::move(statement.values, std::back_inserter(open.values));
    }
}

void TransactionCutter::connect(std::uint64_t connection) {
    disconnect(connection);
    sessionOf(connection).autocommit = Session::Autocommit::On;
}

void TransactionCutter::disconnect(std::uint64_t connection) {
    if (const auto found = sessions_.find(connection); found != sessions_.end()) {
        stopGuessing(found->second);
        finish(found->second, true);
        sessions_.erase(found);
    }
}

void TransactionCutter::dropAll() {
    for (auto& [connection, session] : sessions_) {
        drop(session);
    }
    sessions_.clear();
}

std::vector<std::string> TransactionCutter::notes() const {
    std::vector<std::string> all;
    if (guessedTransactions_ > 0) {
        all.push_back(
            fmt::format("A guess formed {} of the log's transactions: after a COMMIT with "
                        "no BEGIN, a connection is taken to have autocommit off.",
                        guessedTransactions_));
    }
    if (savepointRollbacks_ > 0) {
        all.push_back(fmt::format("ROLLBACK TO SAVEPOINT is left out ({} in the log), so the "
                                  "profile keeps the work that it undid.",
                                  savepointRollbacks_));
    }
    return all;
}

} // namespace fernbench::inference
