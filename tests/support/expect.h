// Assertions on Results that show the error's message when they fail.
#pragma once

#include "engine/base/result.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace fernbench::test {

/// The value; an error ends the test with its message.
template <typename T>
T must(Result<T> result) {
    if (!result) {
        throw std::runtime_error(result.error().message);
    }
    return detail::unwrap(std::move(result));
}

template <typename T>
std::string errorOf(const Result<T>& result) {
    return result ? "(no error)" : result.error().message;
}

using TextPairs = std::vector<std::pair<std::string, std::string>>;

using namespace std::literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

} // namespace fernbench::test
