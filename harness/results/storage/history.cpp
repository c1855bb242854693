#include "harness/results/storage/history.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/results/storage/encoding.h"
#include "harness/results/storage/packing.h"
#include "harness/results/storage/run_owner.h"
#include "harness/results/storage/user_folders.h"

#include <cmath>
#include <cstdlib>
#include <filesystem>

namespace fernbench::results {
namespace {

constexpr std::int64_t applicationId = 0x4665726e; // "Fern"
constexpr int oldestVersion = 2;

constexpr std::array schema{
    "CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, summary BLOB NOT NULL)",
    "CREATE TABLE trials (run INTEGER NOT NULL REFERENCES runs, trial INTEGER NOT NULL,"
    " summary BLOB NOT NULL, shapes BLOB, pins BLOB, PRIMARY KEY (run, trial))",
    "CREATE TABLE chunks (id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,"
    " trial INTEGER NOT NULL, course BLOB NOT NULL)",
    "CREATE INDEX chunks_by_run ON chunks (run)",
    "CREATE TABLE frames (id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,"
    " trial INTEGER NOT NULL, microseconds INTEGER NOT NULL, shapes BLOB NOT NULL)",
    "CREATE INDEX frames_by_run ON frames (run)",
};

State settled(State state, const RunSummary& run) {
    const bool isOpen = state == State::Running || state == State::Waiting;
    return isOpen && !isAlive(run.owner) ? State::Interrupted : state;
}

Status leftAlone(Status status) {
    if (!status && status.error().code != ErrorCode::Io) {
        status.error().message +=
            "; it is left as it is, so move it aside or name another with --history";
    }
    return status;
}

} // namespace

std::string History::defaultPath() {
    return dataFolder() / "history.sqlite";
}

Result<History> History::open(const std::string& path) {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    std::filesystem::create_directories(absolute.parent_path(), error);
    if (error) {
        return invalid("the history {}: {}", path, error.message());
    }
    History history(FB_TRY(within("the history " + path, Sqlite::open(absolute))), path);
    FB_TRY(within(history.place_, leftAlone(history.prepare())));
    return history;
}

Status History::prepare() {
    const auto isNew = [this]() -> Result<bool> {
        return FB_TRY(database_.integer("SELECT count(*) FROM sqlite_master")) == 0;
    };
    if (FB_TRY(isNew())) {
        // Readers then never wait for a run that is being saved. If another process is making the
        // same file, the switch fails here and that one makes it.
        static_cast<void>(database_.run("PRAGMA journal_mode = WAL"));
        FB_TRY(database_.transaction([&]() -> Status {
            if (!FB_TRY(isNew())) {
                return {};
            }
            for (const char* statement : schema) {
                FB_TRY(database_.run(statement));
            }
            FB_TRY(database_.run(fmt::format("PRAGMA application_id = {}", applicationId)));
            return addOperationTables();
        }));
    }
    if (FB_TRY(database_.integer("PRAGMA application_id")) != applicationId) {
        return invalid("this database is not a Fernbench history");
    }
    if (const auto version = FB_TRY(database_.integer("PRAGMA user_version"));
        version < oldestVersion || version > formatVersion) {
        return fail(ErrorCode::Unsupported,
                    "it has format version {}, and this Fernbench reads versions {} to {}", version,
                    oldestVersion, formatVersion);
    }
    // Each save is synced, so that it outlives the machine.
    return database_.run("PRAGMA synchronous = FULL");
}

void History::setPatient(bool isPatient) {
    static_cast<void>(
        database_.run(isPatient ? "PRAGMA busy_timeout = 10000" : "PRAGMA busy_timeout = 50"));
}

Status History::checkSound() {
    if (!isSound_) {
        FB_TRY(within(
            place_,
            leftAlone(database_.run("PRAGMA quick_check(1)", {}, [](const Sqlite::Row& row) {
                return row.bytes(0) == "ok" ? Status() : fail(ErrorCode::Damaged, "it is damaged");
            }))));
    }
    isSound_ = true;
    return {};
}

Result<std::int64_t> History::add(const RunSummary& summary) {
    FB_TRY(checkSound());
    FB_TRY(
        within(place_, database_.run("INSERT INTO runs (summary) VALUES (?)", {encode(summary)})));
    return database_.integer("SELECT last_insert_rowid()");
}

Status History::change(std::int64_t run, const std::function<void(RunSummary&)>& edit) {
    return database_.transaction([&]() -> Status {
        RunSummary summary = FB_TRY(summaryOf(run)).summary;
        edit(summary);
        return within(place_, database_.run("UPDATE runs SET summary = ? WHERE id = ?",
                                            {encode(summary), run}));
    });
}

Status History::save(const RunSummary& summary) {
    return change(summary.id, [&](RunSummary& stored) {
        RunSummary before = std::exchange(stored, summary);
        stored.name = std::move(before.name);
        stored.review = std::move(before.review);
    });
}

Status History::changeReview(std::int64_t run, const std::function<void(Review&)>& edit) {
    FB_TRY(checkSound());
    return change(run, [&](RunSummary& stored) { edit(stored.review); });
}

Status History::rename(std::int64_t run, std::string_view name) {
    const std::string checked = FB_TRY(checkedRunName(name));
    FB_TRY(checkSound());
    return change(run, [&](RunSummary& stored) { stored.name = checked; });
}

Status History::remove(std::span<const std::int64_t> runs) {
    FB_TRY(checkSound());
    return database_.transaction([&]() -> Status {
        for (const std::int64_t run : runs) {
            if (FB_TRY(summaryOf(run)).summary.state == State::Running) {
                return invalid("run {} is under way; stop it first", run);
            }
        }
        std::vector places{"chunks WHERE run", "frames WHERE run", "trials WHERE run",
                           "runs WHERE id"};
        if (FB_TRY(hasOperationTables())) {
            places.insert(places.begin(), {"operations WHERE run", "operation_chunks WHERE run"});
        }
        for (const std::int64_t run : runs) {
            for (const char* place : places) {
                FB_TRY(
                    within(place_, database_.run(fmt::format("DELETE FROM {} = ?", place), {run})));
            }
        }
        return {};
    });
}

Status History::write(std::int64_t run, std::int64_t trial, const TrialUpdate& update) {
    FB_TRY(database_.run("INSERT INTO trials (run, trial, summary) VALUES (?1, ?2, ?3)"
                         " ON CONFLICT DO UPDATE SET summary = ?3",
                         {run, trial, encode(update.summary)}));
    if (!update.shapes.empty()) {
        FB_TRY(database_.run("UPDATE trials SET shapes = ? WHERE run = ? AND trial = ?",
                             {packShapes(update.shapes), run, trial}));
    }
    for (const ShapeFrame& frame : update.replay) {
        FB_TRY(database_.run(
            "INSERT INTO frames (run, trial, microseconds, shapes) VALUES (?, ?, ?, ?)",
            {run, trial, std::int64_t{std::llround(frame.seconds * 1e6)}, frame.packed}));
    }
    FB_TRY(writeOperations(run, trial, update));
    if (update.samples.empty() && update.spans.empty()) {
        return {};
    }
    return database_.run("INSERT INTO chunks (run, trial, course) VALUES (?, ?, ?)",
                         {run, trial, packCourse(update.samples, update.spans)});
}

Status History::save(std::int64_t run, std::size_t trial, const TrialUpdate& update) {
    return within(place_, database_.transaction([&] {
        return write(run, static_cast<std::int64_t>(trial), update);
    }));
}

Status History::savePins(std::int64_t run, std::size_t trial, const std::vector<Mark>& pins) {
    FB_TRY(checkSound());
    return within(place_, database_.run("UPDATE trials SET pins = ? WHERE run = ? AND trial = ?",
                                        {encode(pins), run, static_cast<std::int64_t>(trial)}));
}

Result<std::vector<std::int64_t>> History::adopt(std::span<const Run> runs) {
    FB_TRY(checkSound()); // Before the lock, for which others would wait.
    std::vector<std::int64_t> ids;
    FB_TRY(database_.transaction([&]() -> Status {
        for (const Run& run : runs) {
            RunSummary summary = run.summary;
            summary.isImported = true;
            summary.owner.clear();
            const std::int64_t id = FB_TRY(add(summary));
            ids.push_back(id);
            for (std::int64_t i = 0; const Trial& trial : run.trials) {
                FB_TRY(within(place_, write(id, i, trial.asUpdate())));
                FB_TRY(savePins(id, i++, trial.pins));
            }
        }
        return {};
    }));
    return ids;
}

Result<std::vector<Run>> History::summaries(std::int64_t first, std::int64_t last) {
    std::vector<Run> runs;
    const auto addRow = [&](const Sqlite::Row& row) -> Status {
        if (runs.empty() || runs.back().summary.id != row.integer(0)) {
            RunSummary summary = FB_TRY(decodeRunSummary(row.bytes(1)));
            summary.id = row.integer(0);
            summary.state = settled(summary.state, summary);
            runs.push_back({std::move(summary)});
        }
        if (!row.bytes(2).empty()) {
            TrialSummary summary = FB_TRY(decodeTrialSummary(row.bytes(2)));
            if (const State state = settled(summary.state, runs.back().summary);
                state != summary.state) {
                summary.state = state;
                summary.message.clear();
            }
            runs.back().trials.push_back({std::move(summary)});
        }
        return {};
    };
    FB_TRY(within(place_, database_.run("SELECT id, runs.summary, trials.summary FROM runs"
                                        " LEFT JOIN trials ON run = id"
                                        " WHERE id BETWEEN ? AND ? ORDER BY id, trial",
                                        {first, last}, addRow)));
    return runs;
}

Result<std::vector<Run>> History::list() {
    return summaries(0, INT64_MAX);
}

Status History::loadCourses(Run& run) {
    using Row = Sqlite::Row;
    const auto forEach = [&](const char* query,
                             const std::function<Status(Trial&, const Row&)>& read) {
        return database_.run(query, {run.summary.id}, [&](const Row& row) {
            const auto trial = static_cast<std::size_t>(row.integer(0));
            return trial < run.trials.size() ? read(run.trials[trial], row) : Status();
        });
    };
    // Growing by steps would copy a long run many times. A sample takes ten bytes at least.
    FB_TRY(forEach(
        "SELECT trial, sum(length(course)) / 10 FROM chunks WHERE run = ? GROUP BY trial",
        [](Trial& trial, const Row& row) {
            const PhaseSummary last =
                trial.summary.phases.empty() ? PhaseSummary() : trial.summary.phases.back();
            const double seconds = last.start + last.seconds + std::fmax(last.drainSeconds, 0);
            trial.samples.reserve(static_cast<std::size_t>(std::fmin(
                std::fmax(seconds, 0) * 10.1 + 100, static_cast<double>(row.integer(1)))));
            return Status();
        }));
    FB_TRY(loadOperations(run));
    TrialUpdate news;
    FB_TRY(forEach("SELECT trial, course FROM chunks WHERE run = ? ORDER BY id",
                   [&](Trial& trial, const Row& row) -> Status {
                       news.spans.clear();
                       FB_TRY(unpackCourse(row.bytes(1), trial.samples, news.spans));
                       trial.add(news);
                       return {};
                   }));
    FB_TRY(forEach("SELECT trial, microseconds, shapes FROM frames WHERE run = ? ORDER BY id",
                   [](Trial& trial, const Row& row) {
                       trial.replay.push_back(
                           {static_cast<double>(row.integer(1)) / 1e6, std::string(row.bytes(2))});
                       return Status();
                   }));
    return forEach("SELECT trial, shapes, pins FROM trials WHERE run = ?",
                   [](Trial& trial, const Row& row) -> Status {
                       trial.shapes = FB_TRY(unpackShapes(row.bytes(1)));
                       if (!row.bytes(2).empty()) {
                           trial.pins = FB_TRY(decodeMarks(row.bytes(2)));
                       }
                       return {};
                   });
}

Result<Run> History::summaryOf(std::int64_t run) {
    std::vector<Run> found = FB_TRY(summaries(run, run));
    if (found.empty()) {
        return invalid("{} has no run {}", place_, run);
    }
    return std::move(found.front());
}

Result<Run> History::load(std::int64_t run) {
    // One snapshot, since another process may be adding to the run, or deleting it.
    FB_TRY(within(place_, database_.run("BEGIN")));
    Result<Run> found = summaryOf(run);
    const Status loaded = found ? within(place_, loadCourses(*found)) : Status();
    static_cast<void>(database_.run("ROLLBACK"));
    FB_TRY(loaded);
    return found;
}

} // namespace fernbench::results
