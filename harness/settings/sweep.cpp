#include "harness/settings/sweep.h"

#include "engine/base/text.h"
#include "harness/settings/settings.h"
#include "harness/settings/units.h"

#include <algorithm>

namespace fernbench::workload {

Status Sweep::add(const std::string& name, std::vector<std::string> values) {
    if (valuesOf(name) != nullptr) {
        return invalid("{} is varied twice; give its values in one list", name);
    }
    if (values.empty() || values.size() > valueLimit) {
        return invalid("{}: a sweep takes 1 to {} values", name, valueLimit);
    }
    for (auto value = values.begin(); value != values.end(); ++value) {
        if (value->empty()) {
            return invalid("{}: one of its values is empty", name);
        }
        if (value->size() == 3 && value->front() == '0' && std::ranges::all_of(*value, isDigit)) {
            return invalid("{}: '{}' looks like a part of a number; put a space after the commas "
                           "that part the values",
                           name, *value);
        }
        if (Settings checked;
            Settings::isSetting(name) && Settings::groupOf(name) != Settings::serverGroup) {
            FB_TRY(checked.set(name, *value));
            *value = checked.text(name);
        }
        if (std::find(values.begin(), value, *value) != value) {
            return invalid("{}: {} is given twice; repeats have a count of their own", name,
                           *value);
        }
    }
    varied.emplace_back(name, std::move(values));
    return {};
}

const std::vector<std::string>* Sweep::valuesOf(std::string_view name) const {
    const auto found = std::ranges::find_if(
        varied, [&](const Varied& one) { return Settings::isSame(one.first, name); });
    return found != varied.end() ? &found->second : nullptr;
}

std::vector<std::string> splitValues(std::string_view text) {
    const bool hasSpaces = text.find(", ") != std::string_view::npos;
    const auto isInNumber = [&](std::size_t comma) {
        return comma > 0 && comma + 1 < text.size() && isDigit(text[comma - 1]) &&
               isDigit(text[comma + 1]);
    };
    std::vector<std::string> values;
    std::size_t start = 0;
    for (std::size_t end = 0; end <= text.size(); ++end) {
        if (end == text.size() || (text[end] == ',' && !(hasSpaces && isInNumber(end)))) {
            values.emplace_back(trimmed(text.substr(start, end - start)));
            start = end + 1;
        }
    }
    return values;
}

Result<std::uint64_t> parseRepeats(std::string_view text) {
    constexpr std::uint64_t limit = 20;
    const std::uint64_t count = parseCount(text).value_or(0);
    if (count < 1 || count > limit) {
        return invalid("'{}' is not a whole number from 1 to {}", excerpt(text), limit);
    }
    return count;
}

} // namespace fernbench::workload
