// A statement's warnings, and the first error in computing its values.
//
// An expression that fails notes its error here and yields null, so a row costs no `Result`.
// Whoever sends, stores or counts on a value asks `hasFailed` first.
#pragma once

#include "engine/mysql/values/errors.h"

#include <optional>
#include <vector>

namespace fernbench::mysql {

struct Warning {
    enum class Level : std::uint8_t { Note, Warning, Error };

    Level level = Level::Warning;
    Errno number = Errno::Unknown;
    std::string message;
};

class Diagnostics {
public:
    /// Further ones are only counted, but for the statement's error.
    static constexpr std::size_t keptWarnings = 64;

    /// Forgets the last statement. In a strict one, which changes rows, a complaint is an error.
    void begin(bool isStrict) {
        isStrict_ = isStrict;
        error_.reset();
        warnings_.clear();
        warningCount_ = 0;
    }
    /// Keeps its warnings, for a statement that asks for them.
    void resume() {
        isStrict_ = false;
        error_.reset();
    }
    bool isStrict() const { return isStrict_; }

    void fail(Error error) {
        if (!error_) {
            error_ = std::move(error);
        }
    }
    void fail(Failure failure) { fail(std::move(failure.value())); }
    void warn(Error error, Warning::Level level = Warning::Level::Warning) {
        if (++warningCount_ <= keptWarnings || level == Warning::Level::Error) {
            warnings_.push_back({level, numberOf(error), std::move(error.message)});
        }
    }
    /// Of a value that had to be cut or replaced.
    void complain(Error error) { isStrict_ ? fail(std::move(error)) : warn(std::move(error)); }

    bool hasFailed() const { return error_.has_value(); }
    Status status() const { return error_ ? Status(Failure(*error_)) : Status(); }
    const std::vector<Warning>& warnings() const { return warnings_; }
    std::uint64_t warningCount() const { return warningCount_; }

private:
    bool isStrict_ = false;
    std::optional<Error> error_;
    std::vector<Warning> warnings_;
    std::uint64_t warningCount_ = 0;
};

} // namespace fernbench::mysql
