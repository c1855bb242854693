#include "charts/shape_picture.h"

#include "harness/results/comparison.h"

#include <algorithm>

namespace fernbench::charts {
namespace {

using results::ShapeCell;
using results::Unit;

constexpr double titleHeight = 22;
constexpr double captionHeight = 23;
constexpr double nodeHeight = 50;
constexpr double pageHeight = 16;
constexpr double keyHeight = 28;
constexpr double treeGap = 18;
/// A flush shows for this long, which is two pictures' worth.
constexpr double pulseSeconds = 0.6;

QString counted(double count, const QString& noun) {
    return qt(results::formatExactly(count)) + " " +
           (count == 1 ? noun : (noun == "leaf" ? "leaves" : noun + "s"));
}

QString captionOf(const results::IndexShape& shape, std::size_t level) {
    const ShapeCell total = totalOf(shape.levels[level]);
    const bool isLeaves = level + 1 == shape.levels.size();
    if (!shape.buffered) {
        const QString pages = counted(total.nodes, isLeaves ? "leaf page" : "page");
        return level == 0 ? "Root page"
                          : (isLeaves ? pages + ", " + figureText(total.diskBytes, Unit::Bytes)
                                      : "about " + pages);
    }
    if (!isLeaves) {
        return (level == 0 ? "Root" : counted(total.nodes, "node")) + ", " +
               figureText(total.bytes, Unit::Bytes) + " buffered";
    }
    const QString packed =
        total.diskBytes > 0
            ? ", packed " +
                  figureText((total.bytes - total.dirtyBytes) / total.diskBytes, Unit::Ratio)
            : "";
    return counted(total.nodes, "leaf") + ", " + figureText(total.bytes, Unit::Bytes) + packed;
}

QRectF rectOf(const ShapeCell& cell, const QRectF& row) {
    const double width = cell.width * row.width();
    return {row.left() + cell.start * row.width(), row.top(), width > 3 ? width - 1 : width,
            row.height()};
}

/// Fills a share of a box from the bottom.
void fillGauge(QPainter& painter, const QRectF& box, double share, const QColor& color) {
    if (share > 0) {
        painter.fillRect(
            box.adjusted(0, box.height() - std::clamp(share * box.height(), 1.0, box.height()), 0,
                         0),
            color);
    }
}

void paintKey(QPainter& painter, QRectF box, const QColor& leaf, const Theme& theme) {
    for (const auto& [name, color] :
         {std::pair("buffer", theme.buffer), std::pair("on disk", leaf),
          std::pair("unwritten", theme.faded(leaf, 0.45)), std::pair("flush", theme.text)}) {
        painter.fillRect(QRectF(box.left(), box.center().y() - (color == theme.text ? 1.5 : 4), 8,
                                color == theme.text ? 3 : 8),
                         color);
        box.adjust(12, 0, 0, 0);
        box.adjust(Lettering{theme.mutedText, 11}.draw(painter, box, name) + 11, 0, 0, 0);
    }
}

} // namespace

std::vector<std::string> indexNames(std::span<const results::Run> runs) {
    std::vector<std::string> names;
    for (const results::Entry& entry : results::entriesOf(runs)) {
        for (const results::IndexShape& shape : entry.trial->shapes) {
            if (std::ranges::count(names, shape.name) == 0) {
                names.push_back(shape.name);
            }
        }
    }
    return names;
}

std::string tellingIndex(std::span<const results::Run> runs) {
    const std::vector<std::string> names = indexNames(runs);
    const auto secondary = std::ranges::find_if(
        names, [](const std::string& name) { return !name.ends_with(".PRIMARY"); });
    return secondary != names.end() ? *secondary : (names.empty() ? "" : names.front());
}

ShapePicture::ShapePicture(std::span<const results::Run> runs, const std::string& index) {
    for (const results::Entry& entry : results::entriesOf(runs)) {
        const auto shape =
            std::ranges::find(entry.trial->shapes, index, &results::IndexShape::name);
        if (shape != entry.trial->shapes.end() && !shape->levels.empty()) {
            const results::TrialSummary& trial = entry.trial->summary;
            trees_.push_back({{trial.target, entry.variant},
                              qt(entry.label),
                              trial.state == results::State::Running,
                              *shape});
        }
    }
}

double ShapePicture::Tree::height() const {
    return levelRect({}, shape.levels.size() - 1).bottom() + (shape.buffered ? keyHeight : 0) +
           treeGap;
}

QRectF ShapePicture::Tree::levelRect(const QRectF& box, std::size_t level) const {
    const double height = shape.buffered ? nodeHeight : pageHeight;
    return {box.left(),
            box.top() + titleHeight + captionHeight +
                static_cast<double>(level) * (captionHeight + height),
            box.width(), height};
}

void ShapePicture::Tree::paintNodes(QPainter& painter, const QRectF& row, std::size_t level,
                                    const Theme& theme) const {
    const QColor color = theme.colorOf(identity);
    for (const ShapeCell& cell : shape.levels[level]) {
        const QRectF rect = rectOf(cell, row);
        painter.fillRect(rect, theme.faded(theme.mutedText, 0.14));
        if (isLive && cell.secondsSinceFlush < pulseSeconds) {
            painter.fillRect(QRectF(rect.left(), rect.top() - 4, std::max(rect.width(), 1.5), 3),
                             theme.faded(theme.text, 1 - cell.secondsSinceFlush / pulseSeconds));
        }
        if (level + 1 == shape.levels.size()) {
            fillGauge(painter, rect, cell.bytes / cell.capacity,
                      cell.dirtyBytes > cell.bytes / 2 ? theme.faded(color, 0.45) : color);
            continue;
        }
        const auto middle = [](const ShapeCell& child) { return child.start + child.width / 2; };
        const auto& below = shape.levels[level + 1];
        const std::span children(
            std::ranges::lower_bound(below, cell.start, {}, middle),
            std::ranges::lower_bound(below, cell.start + cell.width, {}, middle));
        if (cell.nodes > 1 || children.empty() ||
            rect.width() < 2.0 * static_cast<double>(children.size())) {
            fillGauge(painter, rect, cell.bytes / cell.capacity, theme.buffer);
            continue;
        }
        // With even traffic, a buffer is flushed when it holds about twice its share of the node.
        double full = cell.capacity * std::min(1.0, 2.2 / static_cast<double>(children.size()));
        for (const ShapeCell& child : children) {
            full = std::max(full, child.bytesAbove);
        }
        for (const ShapeCell& child : children) {
            fillGauge(painter, rectOf(child, row) & rect, child.bytesAbove / full, theme.buffer);
        }
    }
}

// A level's width grows with the logarithm of its pages.
void ShapePicture::Tree::paintPages(QPainter& painter, const QRectF& row, std::size_t level,
                                    const Theme& theme) const {
    constexpr double pageCellWidth = 7;
    const double pages = totalOf(shape.levels[level]).nodes;
    const double share =
        std::log(pages) / std::log(std::max(totalOf(shape.levels.back()).nodes, 2.0));
    const auto drawn = static_cast<int>(
        std::clamp(std::floor(share * row.width() / pageCellWidth), 1.0, std::max(pages, 1.0)));
    for (int i = 0; i < drawn; ++i) {
        painter.fillRect(
            QRectF(row.left() + i * pageCellWidth, row.top(), pageCellWidth - 1, row.height()),
            theme.faded(theme.colorOf(identity), shape.estimated ? 0.55 : 1));
    }
}

void ShapePicture::Tree::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    QRectF title(box.left(), box.top(), box.width(), titleHeight);
    const QString height = counted(static_cast<double>(shape.levels.size()), "level") +
                           (shape.estimated ? ", estimated" : "");
    title.adjust(swatchWidth, 0,
                 -8 - Lettering{theme.mutedText, 11}.draw(painter, title, height, Qt::AlignRight),
                 0);
    drawSwatch(painter, {box.left(), title.center().y()}, identity, theme);
    Lettering{theme.text, 12, true, Qt::ElideMiddle}.draw(painter, title, label);
    for (std::size_t level = 0; level < shape.levels.size(); ++level) {
        const QRectF row = levelRect(box, level);
        Lettering{theme.mutedText, 11}.draw(
            painter, {row.left(), row.top() - captionHeight + 3, row.width(), 16},
            captionOf(shape, level));
        (this->*(shape.buffered ? &Tree::paintNodes : &Tree::paintPages))(painter, row, level,
                                                                          theme);
    }
    if (shape.buffered) {
        paintKey(
            painter,
            {box.left(), levelRect(box, shape.levels.size() - 1).bottom(), box.width(), keyHeight},
            theme.colorOf(identity), theme);
    }
}

double ShapePicture::height() const {
    double total = 0;
    for (const Tree& tree : trees_) {
        total += tree.height();
    }
    return total;
}

void ShapePicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    QRectF rest = box;
    for (const Tree& tree : trees_) {
        if (tree.height() - treeGap > rest.height()) {
            return;
        }
        tree.paint(painter, rest, theme);
        rest.adjust(0, tree.height(), 0, 0);
    }
}

QString ShapePicture::helpAt(const QRectF& box, QPointF point) const {
    QRectF rest = box;
    for (const Tree& tree : trees_) {
        for (std::size_t level = 0; tree.shape.buffered && level < tree.shape.levels.size();
             ++level) {
            for (const ShapeCell& cell : tree.shape.levels[level]) {
                if (rectOf(cell, tree.levelRect(rest, level))
                        .adjusted(0, 0, 1, 0)
                        .contains(point)) {
                    const bool isLeaf = level + 1 == tree.shape.levels.size();
                    return QString(
                               "%1 holding %2 of %3\n%4 unwritten, %5 on disk\n%6 waiting above")
                        .arg(counted(cell.nodes, isLeaf ? "leaf" : "node"),
                             figureText(cell.bytes, Unit::Bytes),
                             figureText(cell.capacity, Unit::Bytes),
                             figureText(cell.dirtyBytes, Unit::Bytes),
                             figureText(cell.diskBytes, Unit::Bytes),
                             figureText(cell.bytesAbove, Unit::Bytes));
                }
            }
        }
        rest.adjust(0, tree.height(), 0, 0);
    }
    return {};
}

} // namespace fernbench::charts
