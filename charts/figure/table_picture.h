// Tables of text, one below the other, each with its title and its note.
#pragma once

#include "charts/figure/theme.h"
#include "harness/results/tables/text_table.h"

#include <QPainter>

namespace fernbench::charts {

class TablePicture {
public:
    TablePicture() = default;
    explicit TablePicture(std::vector<results::TextTable> tables) : tables_(std::move(tables)) {}

    double height(double width) const;
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;

    /// With tabs between the cells, for a screen reader and for the clipboard.
    QString text() const;

private:
    std::vector<results::TextTable> tables_;
};

} // namespace fernbench::charts
