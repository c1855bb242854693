// The parts of `sql_mode` that change what a statement means.
#pragma once

namespace fernbench::mysql {

struct SqlMode {
    bool ansiQuotes = false;
    bool pipesAsConcat = false;
    bool noBackslashEscapes = false;
    bool isStrict = true;
    bool errorForDivisionByZero = true;
    bool noAutoValueOnZero = false;
    bool noUnsignedSubtraction = false;
    bool onlyFullGroupBy = false;

    bool operator==(const SqlMode&) const = default;
};

/// The version of MySQL that clients are told, and that `/*!80030 ... */` is compared with.
constexpr int dialectVersion = 80030;

} // namespace fernbench::mysql
