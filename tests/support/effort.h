// How much of a long test to run.
#pragma once

#include <cstdlib>

namespace fernbench::test {

/// `thorough` where FERNBENCH_THOROUGH is set, as `scripts/prove` does.
inline int effort(int quick, int thorough) {
    return std::getenv("FERNBENCH_THOROUGH") != nullptr ? thorough : quick;
}

} // namespace fernbench::test
