#include "engine/mysql/functions/date_format.h"

#include "engine/mysql/functions/moments.h"

#include <fmt/format.h>

namespace fernbench::mysql::functions {
namespace {

void appendDigits(std::string& out, int number, std::size_t least) {
    const fmt::format_int digits(number);
    out.append(least - std::min(least, digits.size()), '0').append(digits.data(), digits.size());
}

/// False if the letter is not one of a time's.
bool appendTimePart(std::string& out, const Moment& moment, char letter) {
    const int dialHour = (moment.hour + 11) % 12 + 1;
    const char* half = moment.hour % 24 < 12 ? "AM" : "PM";
    switch (letter) {
    case 'H':
    case 'k':
        appendDigits(out, moment.hour, letter == 'H' ? 2 : 1);
        return true;
    case 'h':
    case 'I':
    case 'l':
        appendDigits(out, dialHour, letter == 'l' ? 1 : 2);
        return true;
    case 'i':
        appendDigits(out, moment.minute, 2);
        return true;
    case 'S':
    case 's':
        appendDigits(out, moment.second, 2);
        return true;
    case 'f':
        appendDigits(out, moment.microsecond, secondDecimals);
        return true;
    case 'p':
        out.append(half);
        return true;
    case 'r':
        fmt::format_to(std::back_inserter(out), "{:02}:{:02}:{:02} {}", dialHour, moment.minute,
                       moment.second, half);
        return true;
    case 'T':
        fmt::format_to(std::back_inserter(out), "{:02}:{:02}:{:02}", moment.hour, moment.minute,
                       moment.second);
        return true;
    default:
        return false;
    }
}

std::string_view ordinalEnding(int day) {
    constexpr auto endings = std::to_array<std::string_view>({"th", "st", "nd", "rd"});
    return endings[day / 10 == 1 || day % 10 > 3 ? 0 : day % 10];
}

constexpr std::string_view dateLetters = "YyMbmcDdejWawUuVvXx";

void appendDatePart(std::string& out, const Moment& moment, char letter) {
    const auto weekday = [&] {
        return weekdayOf(dayNumber(moment.year, moment.month, moment.day));
    };
    switch (letter) {
    case 'Y':
        return appendDigits(out, moment.year, 4);
    case 'y':
        return appendDigits(out, moment.year % 100, 2);
    case 'M':
    case 'b':
        out.append(monthNames[moment.month - 1].substr(0, letter == 'b' ? 3 : std::string::npos));
        return;
    case 'm':
    case 'c':
        return appendDigits(out, moment.month, letter == 'm' ? 2 : 1);
    case 'd':
    case 'e':
    case 'D':
        appendDigits(out, moment.day, letter == 'd' ? 2 : 1);
        out.append(letter == 'D' ? ordinalEnding(moment.day) : "");
        return;
    case 'j':
        return appendDigits(out, dayOfYear(moment), 3);
    case 'W':
    case 'a':
        out.append(dayNames[weekday()].substr(0, letter == 'a' ? 3 : std::string::npos));
        return;
    case 'w':
        return appendDigits(out, (weekday() + 1) % 7, 1);
    case 'X':
    case 'x':
        return appendDigits(out, weekOf(moment, letter == 'X' ? 2 : 3).year, 4);
    default:
        return appendDigits(out, weekOf(moment, std::string_view("UuVv").find(letter)).number, 2);
    }
}

} // namespace

const Value& giveFormatted(Call& call, const Moment& moment, std::string_view format) {
    std::string& out = call.newString().append(moment.isNegative ? "-" : "");
    for (std::size_t at = 0; at < format.size() && out.size() <= packetLimitBytes; ++at) {
        const bool isPart = format[at] == '%' && at + 1 < format.size();
        const char letter = format[isPart ? ++at : at];
        if (isPart && dateLetters.find(letter) != std::string_view::npos) {
            if (moment.year == 0) {
                return nullValue;
            }
            appendDatePart(out, moment, letter);
        } else if (!isPart || !appendTimePart(out, moment, letter)) {
            out.push_back(letter);
        }
    }
    return format.empty() || !call.fits(out.size()) ? nullValue : call.result;
}

} // namespace fernbench::mysql::functions
