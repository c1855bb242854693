#include "charts/views/shape_picture.h"

#include "engine/base/text.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/storage/packing.h"

#include <algorithm>

namespace fernbench::charts {
namespace {

using results::ShapeCell;
using results::Unit;

constexpr double titleHeight = 22;
constexpr double captionHeight = 23;
constexpr double nodeHeight = 50;
constexpr double pageHeight = 16;
constexpr double keyHeight = 26;
constexpr double treeGap = 18;
/// A flush shows for this long, which is two pictures' worth.
constexpr double pulseSeconds = 0.6;

QString counted(double count, const QString& noun) {
    return qt(results::formatExactly(count)) + " " +
           (count == 1 ? noun : (noun == "leaf" ? "leaves" : noun + "s"));
}

QString depthOf(const results::IndexShape& shape) {
    return shape.levels.empty() ? "levels not known yet"
                                : counted(static_cast<double>(shape.levels.size()), "level") +
                                      (shape.estimated ? ", estimated" : "");
}

QString captionOf(const results::IndexShape& shape, std::size_t level) {
    const ShapeCell total = totalOf(shape.levels[level]);
    const bool isLeaves = level + 1 == shape.levels.size();
    if (!shape.buffered) {
        const QString fill =
            results::isKnown(total.bytes)
                ? QString(", %1% full").arg(100 * total.bytes / total.capacity, 0, 'f', 0)
                : "";
        if (level == 0) {
            return "Root page" + fill;
        }
        return (shape.estimated ? "about " : "") +
               counted(total.nodes, isLeaves ? "leaf page" : "page") +
               (isLeaves ? ", " + figureText(total.diskBytes, Unit::Bytes) : "") + fill;
    }
    const QString packed =
        total.diskBytes > 0
            ? ", packed " +
                  figureText((total.bytes - total.dirtyBytes) / total.diskBytes, Unit::Ratio)
            : "";
    return (isLeaves ? counted(total.nodes, "leaf")
                     : (level == 0 ? "Root" : counted(total.nodes, "node"))) +
           ", " + figureText(total.bytes, Unit::Bytes) + (isLeaves ? "" : " buffered") + packed;
}

std::vector<ShapeCell> cellsWithin(const std::vector<ShapeCell>& level, Stretch zoom) {
    constexpr std::size_t cellLimit = 300;
    const auto first = std::ranges::upper_bound(
        level, zoom.start, {}, [](const ShapeCell& cell) { return cell.start + cell.width; });
    const auto end = std::ranges::lower_bound(first, level.end(), zoom.end, {}, &ShapeCell::start);
    std::vector<ShapeCell> cells = results::binned({first, end}, cellLimit);
    for (ShapeCell& cell : cells) {
        const double right = std::min(1.0, (cell.start + cell.width - zoom.start) / zoom.length());
        cell.start = std::max(0.0, (cell.start - zoom.start) / zoom.length());
        cell.width = right - cell.start;
    }
    return cells;
}

/// The last picture before the options' moment; null for the latest of all.
const results::ShapeFrame* frameFor(const results::Entry& entry, std::span<const results::Run> runs,
                                    const FigureOptions& options) {
    const std::vector<results::ShapeFrame>& frames = entry.trial->replay;
    if (!options.moment || entry.phase(options.phase) == nullptr || frames.empty()) {
        return nullptr;
    }
    const double seconds =
        results::PhaseSeries(*entry.trial, *entry.findPhase(options.phase), axisFor(runs, options))
            .secondsAt(*options.moment);
    const auto after = std::ranges::upper_bound(frames, seconds, {}, &results::ShapeFrame::seconds);
    return &*(after == frames.begin() ? after : after - 1);
}

QColor cachedColor(const QColor& leaf, const Theme& theme) {
    return theme.isGrey ? theme.faded(leaf, 0.7)
                        : (theme.isDark ? leaf.lighter(160) : leaf.darker(190));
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
          std::pair("cached", cachedColor(leaf, theme)),
          std::pair("unwritten", theme.faded(leaf, 0.45)), std::pair("flush", theme.text)}) {
        const double height = std::string_view(name) == "flush" ? 3 : 8;
        painter.fillRect(QRectF(box.left(), box.center().y() - height / 2, 8, height), color);
        box.adjust(11, 0, 0, 0);
        box.adjust(Lettering{theme.mutedText, 10}.draw(painter, box, name) + 7, 0, 0, 0);
    }
}

} // namespace

std::vector<std::string> indexNames(std::span<const results::Run> runs) {
    std::vector<std::string> names;
    for (const results::Entry& entry : results::entriesOf(runs)) {
        for (const results::IndexShape& shape : entry.trial->shapes) {
            addOnce(names, shape.name);
        }
    }
    return names;
}

std::string indexFor(std::span<const results::Run> runs, const FigureOptions& options) {
    const std::vector<std::string> names = indexNames(runs);
    if (std::ranges::count(names, options.index) > 0) {
        return options.index;
    }
    const auto secondary = std::ranges::find_if(
        names, [](const std::string& name) { return !name.ends_with(".PRIMARY"); });
    return secondary != names.end() ? *secondary : (names.empty() ? "" : names.front());
}

ShapePicture::ShapePicture(std::span<const results::Run> runs, const FigureOptions& options,
                           Stretch zoom)
    : zoom_(zoom) {
    const std::string index = indexFor(runs, options);
    const auto isRunning = [](const results::Entry& entry) {
        return entry.trial->summary.state == results::State::Running;
    };
    for (const results::Variant& variant : variantsOf(runs)) {
        const auto running = std::ranges::find_if(variant.entries, isRunning);
        const results::Entry& entry =
            running != variant.entries.end() ? *running : variant.entries.front();
        const results::ShapeFrame* frame = frameFor(entry, runs, options);
        const auto replayed = results::unpackShapes(frame != nullptr ? frame->packed : "")
                                  .value_or(std::vector<results::IndexShape>());
        const std::vector<results::IndexShape>& shapes =
            frame != nullptr ? replayed : entry.trial->shapes;
        const auto shape = std::ranges::find(shapes, index, &results::IndexShape::name);
        if (shape == shapes.end() || options.hidden.contains(variant.label())) {
            continue;
        }
        Tree tree{identityOf(entry),
                  qt(variant.label()),
                  isRunning(entry) || frame != nullptr,
                  frame != nullptr
                      ? " at " +
                            qt(results::formatElapsed(
                                std::max(0.0, frame->seconds - entry.phase(options.phase)->start),
                                0.1, frame->seconds >= 600))
                      : "",
                  {index, shape->buffered, shape->estimated}};
        for (std::size_t level = 0; level < shape->levels.size(); ++level) {
            tree.captions += captionOf(*shape, level);
            tree.shape.levels.push_back(shape->buffered ? cellsWithin(shape->levels[level], zoom)
                                                        : shape->levels[level]);
        }
        trees_.insert(isRunning(entry) && entry.run->isSweep() ? trees_.begin() : trees_.end(),
                      std::move(tree));
    }
}

double ShapePicture::Tree::height() const {
    if (shape.levels.empty()) {
        return titleHeight + treeGap;
    }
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
    const QColor color = theme.colorOf({identity.target});
    for (const ShapeCell& cell : shape.levels[level]) {
        const QRectF rect = rectOf(cell, row);
        painter.fillRect(rect, theme.faded(theme.mutedText, 0.14));
        if (showsFlushes && cell.secondsSinceFlush < pulseSeconds) {
            painter.fillRect(QRectF(rect.left(), rect.top() - 4, std::max(rect.width(), 1.5), 3),
                             theme.faded(theme.text, 1 - cell.secondsSinceFlush / pulseSeconds));
        }
        if (level + 1 == shape.levels.size()) {
            const double full = std::max(cell.capacity, cell.bytes);
            const double written = cell.bytes - std::fmax(cell.dirtyBytes, 0);
            fillGauge(painter, rect, cell.bytes / full, theme.faded(color, 0.45));
            fillGauge(painter, rect, written / full, color);
            fillGauge(painter, rect, cell.cachedBytes > 0.02 * full ? cell.cachedBytes / full : 0,
                      cachedColor(color, theme));
            continue;
        }
        const auto middle = [](const ShapeCell& child) { return child.start + child.width / 2; };
        const auto& below = shape.levels[level + 1];
        const std::span children(
            std::ranges::lower_bound(below, cell.start, {}, middle),
            std::ranges::lower_bound(below, cell.start + cell.width, {}, middle));
        if (cell.nodes > 1 || children.empty() || children.front().nodes > 1 ||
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
    const ShapeCell total = totalOf(shape.levels[level]);
    const double pages = std::fmax(total.nodes, 1);
    const double share =
        std::log(pages) / std::log(std::max(totalOf(shape.levels.back()).nodes, 2.0));
    const auto drawn = static_cast<int>(
        std::clamp(std::floor(share * row.width() / pageCellWidth), 1.0, std::max(pages, 1.0)));
    for (int i = 0; i < drawn; ++i) {
        const QRectF page(row.left() + i * pageCellWidth, row.top(), pageCellWidth - 1,
                          row.height());
        painter.fillRect(
            page, theme.faded(theme.colorOf({identity.target}), shape.estimated ? 0.45 : 0.2));
        fillGauge(painter, page, total.bytes / total.capacity, theme.colorOf({identity.target}));
    }
}

void ShapePicture::Tree::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    QRectF title(box.left(), box.top(), box.width(), titleHeight);
    const QString height = depthOf(shape) + moment;
    title.adjust(swatchWidth, 0,
                 -8 - Lettering{theme.mutedText, 11}.draw(painter, title, height, Qt::AlignRight),
                 0);
    drawSwatch(painter, {box.left(), title.center().y()}, identity, theme, true);
    Lettering{theme.text, 12, true, Qt::ElideMiddle}.draw(painter, title, label);
    for (std::size_t level = 0; level < shape.levels.size(); ++level) {
        const QRectF row = levelRect(box, level);
        Lettering{theme.mutedText, 11}.draw(
            painter, {row.left(), row.top() - captionHeight + 3, row.width(), 16},
            captions[static_cast<qsizetype>(level)]);
        (this->*(shape.buffered ? &Tree::paintNodes : &Tree::paintPages))(painter, row, level,
                                                                          theme);
    }
    if (shape.buffered) {
        paintKey(
            painter,
            {box.left(), levelRect(box, shape.levels.size() - 1).bottom(), box.width(), keyHeight},
            theme.colorOf({identity.target}), theme);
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

std::optional<ShapePicture::Hit> ShapePicture::hitAt(const QRectF& box, QPointF point) const {
    QRectF rest = box;
    for (const Tree& tree : trees_) {
        for (std::size_t level = 0; tree.shape.buffered && level < tree.shape.levels.size();
             ++level) {
            for (const ShapeCell& cell : tree.shape.levels[level]) {
                if (rectOf(cell, tree.levelRect(rest, level))
                        .adjusted(0, 0, 1, 0)
                        .contains(point)) {
                    return Hit{&cell, level + 1 == tree.shape.levels.size()};
                }
            }
        }
        rest.adjust(0, tree.height(), 0, 0);
    }
    return std::nullopt;
}

QString ShapePicture::helpAt(const QRectF& box, QPointF point) const {
    const auto hit = hitAt(box, point);
    if (!hit) {
        return {};
    }
    const ShapeCell& cell = *hit->cell;
    const auto bytes = [](double figure) { return figureText(figure, Unit::Bytes); };
    return QString("%1 holding %2 of %3\n%4 unwritten, %5 cached, %6 on disk\n%7 waiting "
                   "above\nClick to zoom in.")
        .arg(counted(cell.nodes, hit->isLeaf ? "leaf" : "node"), bytes(cell.bytes),
             bytes(cell.capacity), bytes(cell.dirtyBytes), bytes(cell.cachedBytes),
             bytes(cell.diskBytes), bytes(cell.bytesAbove));
}

std::optional<Stretch> ShapePicture::zoomAt(const QRectF& box, QPointF point) const {
    constexpr double neighbours = 8;
    const auto hit = hitAt(box, point);
    if (!hit) {
        return std::nullopt;
    }
    const double margin = hit->isLeaf ? neighbours * hit->cell->width : 0;
    const auto share = [this](double shown) {
        return std::lerp(zoom_.start, zoom_.end, std::clamp(shown, 0.0, 1.0));
    };
    const Stretch zoom{share(hit->cell->start - margin),
                       share(hit->cell->start + hit->cell->width + margin)};
    return zoom.length() > 1e-6 ? std::optional(zoom) : std::nullopt;
}

QString ShapePicture::text() const {
    QStringList lines;
    for (const Tree& tree : trees_) {
        lines += tree.label + tree.moment + ": " + tree.captions.join("; ") + ".";
    }
    return lines.join("\n");
}

} // namespace fernbench::charts
