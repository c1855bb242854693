// Rows fall into groups of 1 to `most`. Each stretch of rows holds one group of every size, in a
// random order, so a row's group is found from its number alone.

#include "harness/workload/generators/functions.h"

#include <array>
#include <numeric>

namespace fernbench::workload {

namespace {

constexpr std::uint64_t groupSizeLimit = 64;

struct RowGroup {
    std::uint64_t number = 0;
    std::uint64_t firstRow = 0;
    std::uint64_t size = 0;
};

RowGroup findGroup(const Draw& draw, std::uint64_t most) {
    const std::uint64_t stretchRows = most * (most + 1) / 2;
    const std::uint64_t stretch = draw.row / stretchRows;
    std::array<std::uint8_t, groupSizeLimit> sizes{};
    std::iota(sizes.begin(), sizes.begin() + most, 1);
    Random order(combineSeeds(draw.seed, stretch));
    RowGroup group{stretch * most, stretch * stretchRows};
    for (std::uint64_t left = most;; --left, ++group.number) {
        std::swap(sizes[order.uniform(left)], sizes[left - 1]);
        group.size = sizes[left - 1];
        if (draw.row < group.firstRow + group.size) {
            return group;
        }
        group.firstRow += group.size;
    }
}

RowGroup groupOf(const Draw& draw, std::uint64_t most) {
    thread_local RowGroup last;
    thread_local std::pair<std::uint64_t, std::uint64_t> lastSeries;
    if (lastSeries != std::pair(draw.seed, most) || draw.row - last.firstRow >= last.size) {
        last = findGroup(draw, most);
        lastSeries = {draw.seed, most};
    }
    return last;
}

/// What the expression gives for the first row of the group.
template <typename Number>
Expression atFirstRow(std::uint64_t most, std::function<Number(Draw&)> inner) {
    return std::function([most, number = Remembered(std::move(inner))](Draw& draw) {
        return number.at(groupOf(draw, most).firstRow, draw.salt, draw);
    });
}

Expression atFirstRow(std::uint64_t most, const TextExpression& inner) {
    return TextExpression([most, inner](Draw& draw, std::string& out) {
        const Detour detour(draw, draw.salt, groupOf(draw, most).firstRow);
        inner(draw, out);
    });
}

Result<std::uint64_t> largestSize(const Arguments& arguments) {
    Draw draw;
    const Int128 most = FB_TRY(asWhole(arguments[0]))(draw);
    if (most < 1 || most > groupSizeLimit) {
        return invalid("a group's size may be 1 to {} at most", groupSizeLimit);
    }
    return static_cast<std::uint64_t>(most);
}

Result<Expression> groupNumber(const Arguments& arguments) {
    const std::uint64_t most = FB_TRY(largestSize(arguments));
    return WholeExpression([most](Draw& draw) { return groupOf(draw, most).number; });
}

Result<Expression> groupPlace(const Arguments& arguments) {
    const std::uint64_t most = FB_TRY(largestSize(arguments));
    return WholeExpression(
        [most](Draw& draw) { return draw.row - groupOf(draw, most).firstRow + 1; });
}

Result<Expression> perGroup(const Arguments& arguments) {
    const std::uint64_t most = FB_TRY(largestSize(arguments));
    return std::visit([most](const auto& inner) { return atFirstRow(most, inner); }, arguments[1]);
}

Result<Expression> groupSum(const Arguments& arguments) {
    const std::uint64_t most = FB_TRY(largestSize(arguments));
    const RealExpression term = FB_TRY(asReal(arguments[1]));
    return atFirstRow<double>(most, [most, term](Draw& draw) {
        const RowGroup group = groupOf(draw, most);
        double sum = 0;
        for (std::uint64_t row = group.firstRow; row < group.firstRow + group.size; ++row) {
            const Detour detour(draw, draw.salt, row);
            sum += term(draw);
        }
        return sum;
    });
}

} // namespace

std::span<const Function> groupFunctions() {
    static constexpr auto all = std::to_array<Function>({
        {"group", "most", 1, 1, groupNumber},
        {"group_place", "most", 1, 1, groupPlace},
        {"per_group", "most, value", 2, 2, perGroup},
        {"group_sum", "most, number", 2, 2, groupSum},
    });
    return all;
}

} // namespace fernbench::workload
