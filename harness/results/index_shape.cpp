#include "harness/results/index_shape.h"

namespace fernbench::results {

std::vector<ShapeCell> binned(std::span<const ShapeCell> cells, std::size_t limit) {
    const std::size_t perBin = cells.empty() ? 1 : (cells.size() - 1) / limit + 1;
    std::vector<ShapeCell> bins;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (i % perBin == 0) {
            bins.push_back(cells[i]);
            continue;
        }
        for (const auto sum : {&ShapeCell::width, &ShapeCell::nodes, &ShapeCell::bytes,
                               &ShapeCell::capacity, &ShapeCell::dirtyBytes, &ShapeCell::diskBytes,
                               &ShapeCell::bytesAbove, &ShapeCell::cachedBytes}) {
            bins.back().*sum += cells[i].*sum;
        }
        bins.back().secondsSinceFlush =
            std::fmin(bins.back().secondsSinceFlush, cells[i].secondsSinceFlush);
    }
    return bins;
}

ShapeCell totalOf(const std::vector<ShapeCell>& level) {
    return level.empty() ? ShapeCell{.nodes = 0} : binned(level, 1).front();
}

} // namespace fernbench::results
