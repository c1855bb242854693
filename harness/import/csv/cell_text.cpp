#include "harness/import/csv/cell_text.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

namespace fernbench::workload {

namespace {

/// Steps through a cell.
struct Scanner {
    std::string_view rest;

    bool accept(std::string_view word) {
        const bool found = equalIgnoringCase(rest.substr(0, word.size()), word);
        rest.remove_prefix(found ? word.size() : 0);
        return found;
    }

    /// The word that it took; empty if none is next.
    std::string_view acceptAny(std::initializer_list<std::string_view> words) {
        const auto* found =
            std::ranges::find_if(words, [this](std::string_view word) { return accept(word); });
        return found != words.end() ? *found : std::string_view();
    }

    std::string_view takeWhile(bool (*belongs)(char)) {
        const std::string_view taken =
            rest.substr(0, std::ranges::find_if_not(rest, belongs) - rest.begin());
        rest.remove_prefix(taken.size());
        return taken;
    }

    void skipSpaces() {
        while (!acceptAny({" ", "\u00a0", "\u202f"}).empty()) {
        }
    }
};

/// -1 unless it is one to four digits.
int smallNumber(std::string_view digits) {
    int number = 0;
    for (const char digit : digits.substr(0, 4)) {
        number = 10 * number + (digit - '0');
    }
    return digits.empty() || digits.size() > 4 || !isDigit(digits[0]) ? -1 : number;
}

/// From 1; zero if the word is not the first three or more letters of a name.
int placeOfName(std::string_view word, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find_if(names, [&](std::string_view name) {
        return word.size() >= 3 && equalIgnoringCase(word, name.substr(0, word.size()));
    });
    return found != names.end() ? static_cast<int>(found - names.begin()) + 1 : 0;
}

int monthNamed(std::string_view word) {
    return placeOfName(word, {"january", "february", "march", "april", "may", "june", "july",
                              "august", "september", "october", "november", "december"});
}

std::optional<std::chrono::sys_days> readDay(Scanner& in, DateOrder order, PlainMoment& moment) {
    if (Scanner ahead = in;
        placeOfName(ahead.takeWhile(isLetter), {"monday", "tuesday", "wednesday", "thursday",
                                                "friday", "saturday", "sunday"}) > 0) {
        ahead.acceptAny({", ", " "});
        in = ahead;
    }
    std::array<std::string_view, 3> parts;
    std::array<std::string_view, 2> marks;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = in.takeWhile(!in.rest.empty() && isLetter(in.rest[0]) ? isLetter : isDigit);
        if (i == 0 && parts[0].size() == 8 && isDigit(parts[0][0])) {
            parts = {parts[0].substr(0, 4), parts[0].substr(4, 2), parts[0].substr(6)};
            moment.isDoubtful = !in.rest.starts_with('T');
            break;
        }
        if (i < marks.size()) {
            in.acceptAny({"st", "nd", "rd", "th"});
            marks[i] = in.acceptAny({", ", ". ", "-", "/", ".", " "});
        }
    }
    const bool isNamed = monthNamed(parts[0]) + monthNamed(parts[1]) > 0;
    const bool yearLeads =
        isDigit(parts[0].empty() ? ' ' : parts[0][0]) &&
        (parts[0].size() == 4 || (order == DateOrder::YearFirst && parts[2].size() != 4));
    const bool monthLeads = isNamed ? monthNamed(parts[0]) > 0 : order == DateOrder::MonthFirst;
    const std::string_view year = parts[yearLeads ? 0 : 2];
    const std::string_view month = parts[!yearLeads && monthLeads ? 0 : 1];
    const std::string_view day = parts[yearLeads ? 2 : (monthLeads ? 1 : 0)];
    if ((!isNamed &&
         (marks[0] != marks[1] || marks[0] == " " || marks[0] == ", " || month.size() > 2)) ||
        smallNumber(year) < 0 || year.size() % 2 != 0 || day.size() > 2) {
        return std::nullopt;
    }
    if (year.size() == 2 && !isNamed && marks[0] != "/" &&
        (marks[0] == "-" || month.size() + day.size() < 4)) {
        moment.isDoubtful = true;
    }
    moment.hadShortYear = year.size() == 2;
    const int century = year.size() == 4 ? 0 : (smallNumber(year) < 70 ? 2000 : 1900);
    const std::chrono::year_month_day date(
        std::chrono::year(century + smallNumber(year)),
        std::chrono::month(isNamed ? monthNamed(month) : smallNumber(month)),
        std::chrono::day(smallNumber(day)));
    return date.ok() && date.year() > std::chrono::year(0)
               ? std::optional<std::chrono::sys_days>(date)
               : std::nullopt;
}

/// Seconds east of UTC.
int readZone(Scanner& in, PlainMoment& moment) {
    in.acceptAny({"UTC", "GMT", "Z"});
    Scanner ahead = in;
    const std::string_view sign = ahead.acceptAny({"+", "-"});
    std::string digits(ahead.takeWhile(isDigit));
    digits += ahead.accept(":") ? ahead.takeWhile(isDigit) : "";
    const int zone = smallNumber(digits.size() == 2 ? digits + "00" : digits);
    if (sign.empty() || digits.size() % 2 != 0 || zone < 0 || zone > 1400) {
        return 0;
    }
    in = ahead;
    moment.hadZone = zone != 0;
    return (sign == "-" ? -60 : 60) * (zone / 100 * 60 + zone % 100);
}

/// Seconds since the day's midnight in UTC.
std::optional<int> readTime(Scanner& in, PlainMoment& moment, std::string_view& fraction) {
    int hour = smallNumber(in.takeWhile(isDigit));
    const int minute = in.accept(":") ? smallNumber(in.takeWhile(isDigit)) : -1;
    const int second = in.accept(":") ? smallNumber(in.takeWhile(isDigit)) : 0;
    fraction = in.acceptAny({".", ","}).empty() ? "" : in.takeWhile(isDigit);
    in.skipSpaces();
    if (const std::string_view half = in.acceptAny({"am", "pm"}); !half.empty()) {
        hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (half == "pm" ? 12 : 0);
    }
    in.skipSpaces();
    if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 59) {
        return std::nullopt;
    }
    return hour * 3600 + minute * 60 + second - readZone(in, moment);
}

} // namespace

std::optional<std::string> plainNumber(std::string_view text, bool hasDecimalComma) {
    Scanner in{trimmed(text)};
    const std::string_view sign = in.acceptAny({"+", "-", "\u2212"});
    std::string plain = sign.empty() || sign == "+" ? "" : "-";
    const std::string_view first = in.takeWhile(isDigit);
    plain += first;
    if (const std::string_view mark =
            in.acceptAny({hasDecimalComma ? "." : ",", " ", "'", "\u2019", "\u00a0", "\u202f"});
        !mark.empty()) {
        std::string_view group;
        do { // In India, the groups before the last have two digits.
            group = in.takeWhile(isDigit);
            plain += group;
        } while ((group.size() == 3 || (group.size() == 2 && mark == ",")) && in.accept(mark));
        if (first.empty() || first.size() > 3 || first[0] == '0' || group.size() != 3) {
            return std::nullopt;
        }
    }
    std::string_view fraction;
    if (in.accept(hasDecimalComma ? "," : ".")) {
        fraction = in.takeWhile(isDigit);
        plain.append(".").append(fraction);
    }
    if (in.accept("e")) {
        plain.append("e").append(in.acceptAny({"+", "-"})).append(in.takeWhile(isDigit));
    }
    const bool isNumber = in.rest.empty() && first.size() + fraction.size() > 0 &&
                          (isDigit(plain.back()) || plain.back() == '.');
    return isNumber ? std::optional(std::move(plain)) : std::nullopt;
}

std::optional<PlainMoment> plainMoment(std::string_view text, DateOrder order) {
    Scanner in{trimmed(text)};
    PlainMoment moment;
    const auto day = readDay(in, order, moment);
    std::string_view fraction;
    std::optional<int> time = 0;
    if (day && !in.acceptAny({", ", " ", "T"}).empty()) {
        in.skipSpaces();
        time = readTime(in, moment, fraction);
    }
    if (!day || !time || !in.rest.empty()) {
        return std::nullopt;
    }
    const Int128 seconds = day->time_since_epoch().count() * schema::secondsPerDay + *time;
    moment.text = schema::formatValue({schema::TypeKind::DateTime}, seconds);
    fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
    if (!fraction.empty()) {
        moment.text.append(".").append(fraction);
    } else if (moment.text.ends_with(" 00:00:00")) {
        moment.text.resize(10);
    }
    return moment;
}

bool isZeroDate(std::string_view text) {
    text = trimmed(text);
    return text.starts_with("0000-00-00") &&
           text.find_first_not_of("0-:. T") == std::string_view::npos;
}

std::optional<std::string> bytesOfHex(std::string_view text) {
    Scanner in{text};
    in.accept("0x");
    std::string bytes;
    for (; in.rest.size() >= 2; in.rest.remove_prefix(2)) {
        std::uint8_t byte = 0;
        const char* end = in.rest.data() + 2;
        if (std::from_chars(in.rest.data(), end, byte, 16).ptr != end) {
            return std::nullopt;
        }
        bytes.push_back(static_cast<char>(byte));
    }
    return in.rest.empty() ? std::optional(std::move(bytes)) : std::nullopt;
}

bool isNa(const Cell& cell) {
    return !cell.quoted && (cell.text == "NA" || cell.text == "N/A");
}

bool meansNull(const Cell& cell, bool inTextColumn, const CsvOptions& options) {
    const std::string_view text = inTextColumn ? cell.text : trimmed(cell.text);
    if (std::ranges::count(options.nullMarks, text) > 0) {
        return true;
    }
    if (inTextColumn) {
        return !cell.quoted && (text.empty() || text == "\\N" || text == "NULL");
    }
    const auto is = [&](std::string_view word) { return equalIgnoringCase(text, word); };
    return text.empty() || (!isDigit(text[0]) && (text == "\\N" || is("NULL") || is("NA") ||
                                                  is("N/A") || is("#N/A") || is("NaN")));
}

std::string looseName(std::string_view name) {
    std::string loose = lowered(name);
    std::erase_if(loose, [](char c) { return !isLetter(c) && !isDigit(c) && (c & 0x80) == 0; });
    return loose;
}

} // namespace fernbench::workload
