#include "engine/base/text.h"
#include "harness/import/query_log/reading/entry_head.h"

#include <chrono>

namespace fernbench::workload {
namespace {

class TimeText {
public:
    explicit TimeText(std::string_view text) : text_(text) {}

    bool accept(char c) {
        const bool isThere = at_ < text_.size() && text_[at_] == c;
        at_ += isThere ? 1 : 0;
        return isThere;
    }
    bool atDigit() const { return at_ < text_.size() && isDigit(text_[at_]); }
    void expect(char c) { isGood_ = accept(c) && isGood_; }

    int number(int mostDigits) {
        isGood_ = isGood_ && atDigit();
        int value = 0;
        for (; mostDigits > 0 && atDigit(); --mostDigits) {
            value = value * 10 + (text_[at_++] - '0');
        }
        return value;
    }

    std::chrono::year_month_day date() {
        const bool isLong = text_.size() > 4 && text_[4] == '-';
        const int year = isLong ? number(4) : 2000 + number(2);
        accept('-');
        const int month = number(2);
        accept('-');
        return std::chrono::year(year) / month / number(2);
    }

    int minutes() {
        const int hours = number(2);
        expect(':');
        return hours * 60 + number(2);
    }

    bool isGood() const { return isGood_; }
    std::size_t taken() const { return at_; }

private:
    std::string_view text_;
    std::size_t at_ = 0;
    bool isGood_ = true;
};

} // namespace

LogTime logTimeAt(std::string_view text) {
    TimeText in(text);
    const std::chrono::year_month_day date = in.date();
    if (!in.isGood() || !date.ok()) {
        return {};
    }
    while (in.accept('T') || in.accept(' ')) {
    }
    int minutes = in.minutes();
    in.expect(':');
    LogTime time{.seconds = static_cast<double>(in.number(2)), .hasFraction = in.accept('.')};
    for (double worth = 0.1; time.hasFraction && in.atDigit(); worth /= 10) {
        time.seconds += worth * in.number(1);
    }
    const int east = in.accept('+') ? 1 : (in.accept('-') ? -1 : 0);
    time.hasZone = east != 0 || in.accept('Z');
    minutes -= east != 0 ? east * in.minutes() : 0;
    const std::chrono::seconds whole =
        std::chrono::sys_days(date).time_since_epoch() + std::chrono::minutes(minutes);
    time.seconds += static_cast<double>(whole.count());
    time.length = in.taken();
    return in.isGood() ? time : LogTime();
}

} // namespace fernbench::workload
