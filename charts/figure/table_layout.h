// A table's columns fitted to a width, so that its lines can be painted one by one.
#pragma once

#include "charts/figure/theme.h"
#include "harness/results/tables/text_table.h"

#include <QPainter>

namespace fernbench::charts {

/// Line 0 has the heads. Text that does not fit its column wraps, so none is lost.
class TableLayout {
public:
    TableLayout(results::TextTable table, double width);

    /// None for a table without rows.
    std::size_t lines() const { return table_.rows.empty() ? 0 : table_.rows.size() + 1; }
    double heightOf(std::size_t line) const;
    void paint(QPainter& painter, QPointF corner, std::size_t line, const Theme& theme) const;

private:
    const std::vector<std::string>& cellsOf(std::size_t line) const {
        return line == 0 ? table_.heads : table_.rows[line - 1];
    }

    results::TextTable table_;
    std::vector<double> widths_;
    double gap_ = 0;
};

} // namespace fernbench::charts
