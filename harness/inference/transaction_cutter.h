// Follows each connection of a log, and puts its statements together into transactions.

#pragma once

#include "harness/inference/form_book.h"

#include <functional>
#include <map>

namespace fernbench::inference {

struct LoggedTransaction {
    std::vector<const StatementForm*> forms;
    std::vector<Observed> values; ///< Those of all its statements.
    bool rollsBack = false;
};

class TransactionCutter {
public:
    struct Listener {
        std::function<void(LoggedTransaction)> onTransaction;
        std::function<void(std::string_view reason, std::uint64_t statements)> onLeftOut;
    };

    explicit TransactionCutter(Listener listener) : listener_(std::move(listener)) {}

    /// Takes note of a statement that starts or ends a transaction, as a definition does too. True
    /// if it only steers the session, and so is no part of the workload.
    bool steer(std::uint64_t connection, std::string_view statement);
    void add(std::uint64_t connection, FormedStatement statement);
    /// A new session starts, with autocommit on.
    void connect(std::uint64_t connection);
    /// Its open transaction is rolled back.
    void disconnect(std::uint64_t connection);
    /// The open transactions are left out, since their ends are not known.
    void dropAll();
    /// Where the transactions may not be those that the server saw.
    std::vector<std::string> notes() const;

private:
    struct Session {
        /// A log seldom starts with its connections, so a COMMIT with no BEGIN is taken as a sign.
        enum class Autocommit { Unknown, On, Off, SeemsOff };

        Autocommit autocommit = Autocommit::Unknown;
        bool hasBegun = false;
        std::uint64_t overlongStatements = 0;
        LoggedTransaction open;

        bool isGuessing() const { return autocommit == Autocommit::SeemsOff && !hasBegun; }
    };

    Session& sessionOf(std::uint64_t connection);
    LoggedTransaction take(Session& session);
    void finish(Session& session, bool rollsBack = false);
    /// The guess was wrong: each of the open statements was a transaction.
    void stopGuessing(Session& session);
    void drop(Session& session);
    void setAutocommit(Session& session, bool isOn);

    Listener listener_;
    std::map<std::uint64_t, Session> sessions_;
    std::size_t openSize_ = 0; ///< The statements and values of all open transactions.
    std::uint64_t guessedTransactions_ = 0;
    std::uint64_t savepointRollbacks_ = 0;
};

} // namespace fernbench::inference
