#include "engine/base/result.h"

#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace fernbench {

std::string systemMessage(int number) {
    return std::generic_category().message(number);
}

void detail::brokenInvariant(const char* condition, const char* file, int line) {
    fmt::print(stderr, "{}:{}: broken invariant: {}\n", file, line, condition);
    std::abort();
}

} // namespace fernbench
