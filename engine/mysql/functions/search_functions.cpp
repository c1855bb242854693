// Functions that look for one string in another.
#include "engine/mysql/functions/characters.h"
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/values/conversion.h"

#include <array>
#include <cstring>

namespace fernbench::mysql::functions {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Unlike `find`, it takes linear time whatever the strings are.
std::size_t offsetIn(std::string_view text, std::string_view part, std::size_t from = 0) {
    const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
    return found == nullptr ? nowhere : static_cast<const char*>(found) - text.data();
}

/// Those that do not overlap, from the left. `part` is not empty.
std::int64_t occurrencesIn(std::string_view text, std::string_view part) {
    std::int64_t count = 0;
    for (auto at = offsetIn(text, part); at != nowhere;
         at = offsetIn(text, part, at + part.size())) {
        ++count;
    }
    return count;
}

/// Of the occurrence with this number, from 1.
std::size_t offsetOfOccurrence(std::string_view text, std::string_view part, std::int64_t number) {
    std::size_t at = offsetIn(text, part);
    for (; number > 1 && at != nowhere; --number) {
        at = offsetIn(text, part, at + part.size());
    }
    return at;
}

template <std::size_t TextAt>
const Value& placeOfPart(Call& call) {
    const Characters text(call, TextAt);
    const std::int64_t first = call.size() == 3 ? call.integer(2) : 1;
    if (first < 1 || (first > 1 && first > text.count())) {
        return call.giveExact(0);
    }
    const Characters rest = text.after(first - 1);
    const std::size_t offset = offsetIn(rest.bytes(), call.string(1 - TextAt));
    return call.giveExact(offset == nowhere ? 0 : first + rest.before(offset).count());
}

const Value& withAllReplaced(Call& call) {
    const std::string_view text = call.string(0);
    const std::string_view part = call.string(1);
    if (part.empty() || offsetIn(text, part) == nowhere) {
        return call.value(0);
    }
    if (!call.evaluate(2)) {
        return nullValue;
    }
    const std::string_view replacement = call.string(2);
    const std::int64_t growth = std::ssize(replacement) - std::ssize(part);
    if (growth > 0 && !call.fits(std::ssize(text) + Int128{growth} * occurrencesIn(text, part))) {
        return nullValue;
    }
    std::string& out = call.newString();
    std::size_t done = 0;
    for (auto at = offsetIn(text, part); at != nowhere; at = offsetIn(text, part, done)) {
        out.append(text.substr(done, at - done)).append(replacement);
        done = at + part.size();
    }
    out.append(text.substr(done));
    return call.result;
}

/// What follows the delimiter that is `count` from the end. Where delimiters overlap, those of a
/// text are found from the left, and those of a binary string from the right.
std::string_view afterDelimiter(const Characters& whole, std::string_view delimiter,
                                std::int64_t count) {
    const std::string_view text = whole.bytes();
    if (whole.isBinary()) {
        const std::size_t size =
            offsetOfOccurrence(std::string(text.rbegin(), text.rend()),
                               std::string(delimiter.rbegin(), delimiter.rend()), count);
        return size == nowhere ? text : text.substr(text.size() - size);
    }
    const std::int64_t number = occurrencesIn(text, delimiter) - count + 1;
    return number < 1 ? text
                      : text.substr(offsetOfOccurrence(text, delimiter, number) + delimiter.size());
}

const Value& partByDelimiter(Call& call) {
    const std::string_view text = call.string(0);
    const std::string_view delimiter = call.string(1);
    const std::int64_t count = std::max(call.integer(2), -INT64_MAX);
    if (count == 0 || delimiter.empty()) {
        return call.giveString({});
    }
    return call.giveString(count > 0 ? text.substr(0, offsetOfOccurrence(text, delimiter, count))
                                     : afterDelimiter(Characters(call, 0), delimiter, -count));
}

const Value& placeInList(Call& call) {
    const std::string_view list = call.string(1);
    std::int64_t place = 1;
    for (std::size_t at = 0; at <= list.size() && !list.empty(); ++place) {
        const std::size_t end = std::min(list.find(',', at), list.size());
        if (list.substr(at, end - at) == call.string(0)) {
            return call.giveExact(place);
        }
        at = end + 1;
    }
    return call.giveExact(0);
}

const Value& orderOfStrings(Call& call) {
    return call.giveExact(std::clamp(compare(call.typeAt(0), call.value(0), call.value(1)), -1, 1));
}

} // namespace

Functions searchFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"locate", "ss|i", integerType, placeOfPart<1>},
        {"instr", "ss", integerType, placeOfPart<0>},
        {"replace", "ssS", textType, withAllReplaced},
        {"substring_index", "ssi", textType, partByDelimiter},
        {"find_in_set", "ss", integerType, placeInList},
        {"strcmp", "ss", integerType, orderOfStrings},
    });
    return table;
}

} // namespace fernbench::mysql::functions
