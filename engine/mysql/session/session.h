// One client's statements in MySQL's dialect, with or without a socket. docs/mysql.md lists the
// dialect.
#pragma once

#include "engine/mysql/system/instance.h"
#include "engine/mysql/values/result_set.h"

namespace fernbench::mysql {

struct Client {
    std::string user = "root";
    std::string host = "localhost";
    /// An UPDATE then reports the rows that it matched, not those that it changed.
    bool wantsFoundRows = false;
    /// Called from another thread by `KILL CONNECTION`.
    std::function<void()> disconnect;
};

struct Prepared {
    std::uint32_t id = 0;
    std::size_t parameterCount = 0;
    /// Valid until the next call. A column's type may change with the parameters' types.
    std::span<const ResultColumn> columns;
};

/// One thread at a time may use it, but for `interrupt`. Destroying it rolls its transaction back.
/// `numberOf` gives the number of any of its errors. Texts are in UTF-8.
class Session {
public:
    explicit Session(Instance& instance, Client client = {});
    ~Session();

    /// Takes the first statement off `text` and runs it. Unless `maySplit`, a text with a second
    /// one is a syntax error, and nothing is run.
    Result<Outcome> execute(std::string_view& text, ResultSink& sink, bool maySplit = false);

    Result<Prepared> prepare(std::string_view text);
    /// A parameter's type has only its kind, its sign and its scales.
    Result<Outcome> execute(std::uint32_t prepared, std::span<const Typed> parameters,
                            ResultSink& sink);
    void forget(std::uint32_t prepared);

    Status use(std::string_view database);
    /// Makes it as new, but for its id and its database.
    void reset();
    /// Names its client, who is known only after the greeting has given out the id. It is then as
    /// new, with no database.
    void logIn(std::string user, bool wantsFoundRows);
    /// Ends the statement that is under way, if there is one, with error 1317.
    void interrupt();

    /// Its id, its variables, and the last statement's warnings.
    Context& context();
    Presence& presence();
    bool isInTransaction() const;
    /// Whether another session waits for one of its locks.
    bool isWaitedFor() const;

private:
    class Inner;
    std::unique_ptr<Inner> inner_;
};

} // namespace fernbench::mysql
