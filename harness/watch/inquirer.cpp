#include "harness/watch/inquirer.h"

#include <algorithm>

namespace fernbench::watch {
namespace {
constexpr std::chrono::seconds answerPatience{3};
constexpr std::chrono::seconds longestPause{30};
} // namespace

Inquirer::~Inquirer() {
    if (thread_.joinable()) {
        thread_.detach();
    }
}

Result<Reading> Inquirer::next() {
    if (!answer_.valid()) {
        askedAt_ = systemClock().now();
        if (askedAt_ < retryAt_) {
            return Failure(failure_);
        }
        std::packaged_task<Result<Reading>()> task([reader = reader_] { return reader->read(); });
        answer_ = task.get_future();
        thread_ = std::thread(std::move(task));
    }
    if (answer_.wait_until(askedAt_ + answerPatience) != std::future_status::ready) {
        return fail(ErrorCode::Io, ErrorKind::ServerLost, "it did not answer within {} s",
                    answerPatience.count());
    }
    thread_.join();
    Result<Reading> reading = answer_.get();
    const TimePoint now = systemClock().now();
    if (reading) {
        answeredAt_ = now;
    } else {
        // A server logs failed logins, and may block a host for too many. So they grow rarer.
        failure_ = reading.error();
        retryAt_ = now + std::min<Duration>((now - answeredAt_) / 10, longestPause);
    }
    return reading;
}

} // namespace fernbench::watch
