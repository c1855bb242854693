// Records a user's server under someone else's load, as a run with one trial. It only reads the
// server's counters.
#pragma once

#include "engine/base/clock.h"
#include "harness/run/runner.h"

namespace fernbench::watch {

struct WatchRequest {
    targets::ServerAddress server;
    /// Without one it goes on until it is stopped.
    std::optional<Duration> duration;
    std::string runName;
    /// They judge the trial, and change nothing that is measured.
    std::vector<results::Limit> limits;

    /// The shell command that watches the server in the same way. It has no password.
    std::string command() const;
};

/// A length such as "90s" or "12h", from one second to a year.
Result<Duration> parseWatchTime(std::string_view text);

/// Blocks until the time is over or `control.stop` is set, even if the server dies or hangs. A stop
/// ends a watch without a duration as finished. An error means that nothing was recorded, as when
/// the server refuses the login. What the account may not read is named in the trial's notes.
Result<results::Run> execute(const WatchRequest& request, results::History& history,
                             const run::Control& control, const run::RunListener& listener);

} // namespace fernbench::watch
