#include "charts/figure/table_picture.h"

#include "charts/figure/lettering.h"
#include "charts/figure/table_layout.h"
#include "engine/base/text.h"

#include <numeric>

namespace fernbench::charts {

namespace {

constexpr double tableTitleHeight = 40;

double noteHeight(const results::TextTable& table, double width) {
    return table.note.empty() ? 0 : 6 + Lettering{{}, 11}.heightOf(qt(table.note), width);
}

} // namespace

double TablePicture::height(double width) const {
    double total = 0;
    for (const results::TextTable& table : tables_) {
        const TableLayout layout(table, width);
        total += tableTitleHeight + noteHeight(table, width);
        for (std::size_t line = 0; line < layout.lines(); ++line) {
            total += layout.heightOf(line);
        }
    }
    return total;
}

void TablePicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    double top = box.top();
    for (const results::TextTable& table : tables_) {
        top += tableTitleHeight;
        Lettering{theme.text, 12, true}.draw(painter, {box.left(), top - 23, box.width(), 23},
                                             qt(table.title));
        const TableLayout layout(table, box.width());
        for (std::size_t line = 0; line < layout.lines(); ++line) {
            layout.paint(painter, {box.left(), top}, line, theme);
            top += layout.heightOf(line);
        }
        Lettering{theme.mutedText, 11}.drawWrapped(painter, {box.left(), top + 6, box.width(), 0},
                                                   qt(table.note));
        top += noteHeight(table, box.width());
    }
}

QString TablePicture::text() const {
    QStringList lines;
    for (const results::TextTable& table : tables_) {
        lines << qt(table.title);
        if (!table.rows.empty()) {
            lines << qt(join(table.heads, "\t"));
        }
        for (const auto& row : table.rows) {
            lines << qt(join(row, "\t"));
        }
        lines << qt(table.note);
    }
    return lines.join("\n");
}

} // namespace fernbench::charts
