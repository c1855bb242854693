// One thing for a client to do, with all of the harness's own work on it done.
#pragma once

#include "engine/base/clock.h"
#include "harness/replay/statement_effect.h"
#include "harness/results/format.h"

#include <optional>
#include <string>

namespace fernbench::replay {

/// A lane plays one of the log's connections after another, each on a new session.
struct Cue {
    enum class Kind {
        Statement,
        LeftOut,
        Unmeasured, ///< It is sent, and is not one of the log's statements.
        Close,
    };

    Kind kind = Kind::Statement;
    std::size_t lane = 0;
    std::uint64_t index = 0;   ///< Of its statement in the log.
    std::size_t operation = 0; ///< The place of its class in the survey.
    std::string text;          ///< Or why it is left out.
    Effect effect = Effect::Inquiry;
    bool wasInTransaction = false;
    TransactionState after;
    Duration due{}; ///< Since the replay began.

    double timestamp = results::absent;
    std::optional<std::uint64_t> insertId;
    std::optional<std::uint64_t> lastInsertId;

    bool isLogged() const { return kind == Kind::Statement || kind == Kind::LeftOut; }
    std::size_t bytes() const { return sizeof(Cue) + text.size(); }
};

} // namespace fernbench::replay
