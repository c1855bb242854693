// How every layer reports failure: a value, or an error with a code and a readable cause.
#pragma once

#include "engine/base/error_kind.h"

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

namespace fernbench {

enum class ErrorCode {
    InvalidInput, ///< What the caller or the user gave is wrong.
    Io,
    Damaged,
    Unsupported, ///< A newer format, or a feature that is not there.
    AlreadyOpen,
    DuplicateKey,
    Unavailable, ///< A program or server that is needed is missing.
    Cancelled,
    Deadlock,    ///< The transaction was rolled back, and can be tried again.
    LockTimeout, ///< Likewise.
};

struct Error {
    ErrorCode code = ErrorCode::InvalidInput;
    std::string message;
    ErrorKind kind = ErrorKind::Other;
    int serverNumber = 0; ///< The error's number, if a MySQL or MariaDB server gave it.
    int systemNumber = 0; ///< The `errno`, if a call to the system failed.

    bool isRetryable() const {
        return code == ErrorCode::Deadlock || code == ErrorCode::LockTimeout;
    }
};

template <typename T>
class [[nodiscard]] Result : public tl::expected<T, Error> {
public:
    using tl::expected<T, Error>::expected;
};

using Status = Result<void>;
using Failure = tl::unexpected<Error>;

template <typename... Args>
Failure fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    return Failure(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

template <typename... Args>
Failure invalid(fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorCode::InvalidInput, format, std::forward<Args>(args)...);
}

template <typename... Args>
Failure fail(ErrorCode code, ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    return Failure(Error{code, fmt::format(format, std::forward<Args>(args)...), kind});
}

template <typename... Args>
Failure invalid(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorCode::InvalidInput, kind, format, std::forward<Args>(args)...);
}

/// An `Io` failure with its `errno`, and with the kind that goes with that.
template <typename... Args>
Failure failIo(int systemNumber, fmt::format_string<Args...> format, Args&&... args) {
    const bool isFull = systemNumber == ENOSPC || systemNumber == EDQUOT;
    return Failure(Error{.code = ErrorCode::Io,
                         .message = fmt::format(format, std::forward<Args>(args)...),
                         .kind = isFull ? ErrorKind::DiskFull : ErrorKind::Other,
                         .systemNumber = systemNumber});
}

/// Gives an error another kind, where the caller knows better what it means.
template <typename T>
Result<T> withKind(ErrorKind kind, Result<T> result) {
    if (!result) {
        result.error().kind = kind;
    }
    return result;
}

/// Puts the place where it happened in front of an error.
template <typename T>
Result<T> within(std::string_view place, Result<T> result) {
    if (!result) {
        result.error().message = fmt::format("{}: {}", place, result.error().message);
    }
    return result;
}

/// The system's words for an `errno` value.
std::string systemMessage(int number);

namespace detail {
[[noreturn]] void brokenInvariant(const char* condition, const char* file, int line);

template <typename T>
T unwrap(Result<T>&& result) {
    return *std::move(result);
}
inline void unwrap(Status&& /*result*/) {}
} // namespace detail

} // namespace fernbench

#define FB_JOIN_TOKENS(a, b) a##b
#define FB_JOIN(a, b) FB_JOIN_TOKENS(a, b)
#define FB_TRY_AS(name, ...)                                                                       \
    ({                                                                                             \
        auto name = (__VA_ARGS__);                                                                 \
        if (!name) [[unlikely]] {                                                                  \
            return ::fernbench::Failure(std::move(name.error()));                                  \
        }                                                                                          \
        ::fernbench::detail::unwrap(std::move(name));                                              \
    })

/// Yields a Result's value, or returns its error from the enclosing function.
#define FB_TRY(...) FB_TRY_AS(FB_JOIN(tried, __COUNTER__), __VA_ARGS__)

/// Aborts on a broken invariant, in release builds too. Never for input or for what a file holds.
#define FB_CHECK(condition)                                                                        \
    ((condition) ? void() : ::fernbench::detail::brokenInvariant(#condition, __FILE__, __LINE__))
