// A session that takes statements in MySQL's dialect as text, as an application sends them.
#pragma once

#include "harness/results/record.h"

#include <chrono>
#include <functional>
#include <span>

namespace fernbench::targets {

/// So many may be open at once on any target but a user's server, which may allow fewer.
constexpr std::size_t sessionLimit = 480;

struct SessionOptions {
    /// A wait for a lock on a row or a table then ends with error 1205, which undoes only that
    /// statement. With zero there is no wait, but on MySQL, whose least is one second.
    std::chrono::seconds lockWait{1};
};

/// What a statement gave, or why the target refused it.
struct SqlReply {
    int errorNumber = 0; ///< MySQL's; zero if the statement ran.
    /// The target's own words. They may quote the statement's literals, so they are never stored.
    std::string message;
    bool hasResult = false;
    std::uint64_t rows = 0; ///< Returned, or else changed.
    /// From `send`: of the rows in any order, or else of the number changed. It is equal on all
    /// targets for equal answers. Fractions count with ten digits, and columns' names not at all.
    std::uint64_t digest = 0;

    /// The error in a few words with no literal, such as "duplicate key (1062)" or
    /// "Fernbench does not support views (error 1235)". Empty if the statement ran.
    std::string reason() const;
};

/// All of a target's rows.
struct ReadBack {
    std::vector<results::TableContents> tables;
    double logicalBytes = 0; ///< Absent if some rows have a type that cannot be sized.
};

/// It is in the trial's schema, with the server's usual modes, autocommit, utf8mb4 and UTC. Each
/// table that it makes gets the target's engine and table options, whatever the statement names.
///
/// One thread at a time may use it, but for `cancel`. It must end before its target does. Its end
/// rolls back its open transaction and frees its locks.
///
/// A statement that is refused is a reply with a number. A call fails only if the trial cannot go
/// on: the server is lost, the disk is full or damaged, or the session was cancelled. Such an error
/// holds no literal.
class SqlSession {
public:
    /// Cells as a server writes them; empty for NULL. They last for the call.
    using Cells = std::span<const std::optional<std::string>>;
    struct Reader {
        /// Gets the columns' names before any row. It may be null.
        std::function<void(const std::vector<std::string>&)> names;
        std::function<void(Cells)> row;
    };

    virtual ~SqlSession() = default;

    /// One statement, of any bytes, in one round trip. Its result is streamed to its end.
    Result<SqlReply> send(std::string_view statement);
    /// The same, but the rows go to the reader, and there is no digest.
    virtual Result<SqlReply> read(std::string_view statement, const Reader& reader) = 0;

    /// How the target would run a query, an UPDATE or a DELETE, which is not run:
    /// "orders: ref by customer; items: ALL". It has no literal. Empty for any other statement, and
    /// for one that the target refuses. It disturbs FOUND_ROWS() and the like, and a server may
    /// read rows for it: so use a session of its own, outside the measured time.
    virtual Result<std::string> plan(std::string_view statement);

    /// Reads every table of the schema back, sorted by name. Equal rows and indexes give equal
    /// digests and sizes on all targets.
    Result<ReadBack> readTables();

    /// From any thread: the call that is under way, and each later one, soon fails as `Cancelled`.
    virtual void cancel() = 0;

protected:
    /// The error, which has its number, as a reply or as the call's failure.
    static Result<SqlReply> replyFor(Error error, bool isCancelled);
};

} // namespace fernbench::targets
