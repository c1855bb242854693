#include "harness/results/answer.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/results/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::results {

namespace {

std::optional<double> finiteIn(const std::string& text) {
    const auto number = numberIn<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

bool hasFraction(const std::string& text) {
    return text.find_first_of(".eE") != std::string::npos;
}

std::optional<double> fractionIn(const std::optional<std::string>& cell) {
    return cell && hasFraction(*cell) ? finiteIn(*cell) : std::nullopt;
}

/// A server prints a FLOAT with six digits, and adds up its binary value where we add its decimal
/// one.
bool areNear(double a, double b) {
    const auto inSixDigits = [](double number) { return finiteIn(fmt::format("{:.6g}", number)); };
    return std::abs(a - b) <= 1e-11 + 1e-7 * std::abs(a) || a == inSixDigits(b) ||
           b == inSixDigits(a);
}

bool cellsAgree(const std::optional<std::string>& a, const std::optional<std::string>& b) {
    if (a == b || !a || !b) {
        return a == b;
    }
    const auto first = finiteIn(*a);
    const auto second = finiteIn(*b);
    return first && second && (hasFraction(*a) || hasFraction(*b)) && areNear(*first, *second);
}

} // namespace

void Answer::add(const Row& row) {
    std::uint64_t hash = 0;
    double fractions = 0;
    for (const std::optional<std::string>& cell : row) {
        const auto number = fractionIn(cell);
        if (!number) {
            hash = checksum(cell.value_or(""), hash + (cell ? 1 : 2));
        } else if (std::abs(*number - std::round(*number)) <= 1e-11 * std::abs(*number)) {
            hash = checksum(fmt::format("{:.0f}", std::round(*number) + 0.0), hash + 1);
        } else {
            hash = checksum("", hash + 3);
            fractions += *number;
            fractionSize += std::abs(*number);
        }
    }
    digest += hash;
    // The weight ties the fractions to the rest of their row.
    fractionSum += fractions * (1 + static_cast<double>(hash % 1024) / 1024);
    if (++rowCount <= rowsKept) {
        rows.push_back(row);
    }
}

std::string Answer::brief() const {
    if (rowCount == 1 && rows.size() == 1 && columns.size() <= 2) {
        std::vector<std::string> cells;
        for (const std::optional<std::string>& cell : rows.front()) {
            const auto number = fractionIn(cell);
            cells.push_back(number ? fmt::format("{:.10g}", *number)
                                   : excerpt(cell.value_or("NULL")));
        }
        return join(cells, ", ");
    }
    return counted(rowCount, "row") + (columns.empty() ? " changed" : "");
}

bool areEqual(const Answer& a, const Answer& b) {
    if (a.rowCount != b.rowCount || a.columns.size() != b.columns.size()) {
        return false;
    }
    if (a.rowCount > Answer::rowsKept) {
        return a.digest == b.digest &&
               std::abs(a.fractionSum - b.fractionSum) <= 1e-5 * a.fractionSize;
    }
    std::vector<Answer::Row> unmatched = b.rows;
    for (const Answer::Row& row : a.rows) {
        auto match = std::ranges::find(unmatched, row);
        if (match == unmatched.end()) {
            match = std::ranges::find_if(unmatched, [&](const Answer::Row& other) {
                return std::ranges::equal(row, other, cellsAgree);
            });
        }
        if (match == unmatched.end()) {
            return false;
        }
        unmatched.erase(match);
    }
    return true;
}

} // namespace fernbench::results
