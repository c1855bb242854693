#include "charts/table_picture.h"

#include "charts/lettering.h"
#include "engine/base/text.h"

#include <numeric>

namespace fernbench::charts {

namespace {

constexpr double tableTitleHeight = 40;
constexpr double tableLineHeight = 23;
constexpr double tableCellGap = 28;

double linesHeight(const results::TextTable& table) {
    return table.rows.empty() ? 0 : tableLineHeight * static_cast<double>(table.rows.size() + 1);
}

double noteHeight(const results::TextTable& table, double width) {
    return table.note.empty() ? 0 : 6 + Lettering{{}, 11}.heightOf(qt(table.note), width);
}

std::vector<double> columnWidths(const results::TextTable& table, double room) {
    std::vector<double> widths;
    std::vector<double> least; // Where room is short, headings give way before cells do.
    for (const std::string& head : table.heads) {
        double width = 0;
        for (const auto& row : table.rows) {
            width = std::max(width, Lettering{{}, 12}.widthOf(qt(row[widths.size()])));
        }
        least.push_back(width + 10);
        widths.push_back(std::max(width, Lettering{{}, 11}.widthOf(qt(head))) + tableCellGap);
    }
    const double needed = std::accumulate(least.begin(), least.end(), 0.0);
    const double share = std::clamp(
        (room - needed) / (std::accumulate(widths.begin(), widths.end(), 0.0) - needed), 0.0, 1.0);
    for (std::size_t i = 0; i < widths.size(); ++i) {
        widths[i] = std::lerp(least[i], widths[i], share) * std::min(1.0, room / needed);
    }
    return widths;
}

} // namespace

double TablePicture::height(double width) const {
    double total = 0;
    for (const results::TextTable& table : tables_) {
        total += tableTitleHeight + linesHeight(table) + noteHeight(table, width);
    }
    return total;
}

void TablePicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    double top = box.top();
    for (const results::TextTable& table : tables_) {
        top += tableTitleHeight;
        Lettering{theme.text, 12, true}.draw(
            painter, {box.left(), top - tableLineHeight, box.width(), tableLineHeight},
            qt(table.title));
        const std::vector<double> widths = columnWidths(table, box.width());
        const auto drawLine = [&](const std::vector<std::string>& cells,
                                  const Lettering& lettering) {
            double left = box.left();
            for (std::size_t i = 0; i < cells.size(); left += widths[i++]) {
                lettering.draw(painter, {left, top, widths[i] - 6, tableLineHeight}, qt(cells[i]),
                               i < table.wordColumns ? Qt::AlignLeft : Qt::AlignRight);
            }
            top += tableLineHeight;
            painter.fillRect(QRectF(box.left(), top - 1, left - box.left(), 1), theme.grid);
        };
        if (!table.rows.empty()) {
            drawLine(table.heads, {theme.mutedText, 11});
        }
        for (const auto& row : table.rows) {
            drawLine(row, {theme.text, 12});
        }
        const double height = noteHeight(table, box.width());
        Lettering{theme.mutedText, 11}.drawWrapped(
            painter, {box.left(), top + 6, box.width(), height}, qt(table.note));
        top += height;
    }
}

QString TablePicture::helpAt(const QRectF& box, QPointF point) const {
    double top = box.top();
    for (const results::TextTable& table : tables_) {
        top += tableTitleHeight;
        if (point.y() >= top && point.y() < top + linesHeight(table)) {
            const auto line = static_cast<std::size_t>((point.y() - top) / tableLineHeight);
            return qt(join(line == 0 ? table.heads : table.rows[line - 1], " · "));
        }
        top += linesHeight(table) + noteHeight(table, box.width());
    }
    return {};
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
