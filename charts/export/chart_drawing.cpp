#include "charts/export/chart_drawing.h"

#include "charts/figure/figure_scene.h"
#include "charts/figure/lettering.h"

#include <algorithm>

namespace fernbench::charts {

namespace {

Drawing legendDrawing(const std::vector<results::Variant>& variants, double width,
                      const Theme& theme) {
    constexpr double lineHeight = 17;
    constexpr double indent = 14;
    const Lettering lettering{theme.text, 11, false, Qt::ElideMiddle};
    std::vector<std::tuple<Identity, QString, QRectF>> items;
    QPointF next(indent, 2);
    for (const results::Variant& variant : variants) {
        const double needed =
            std::min(swatchWidth + lettering.widthOf(qt(variant.label())) + 2, width - indent);
        next = next.x() + needed > width ? QPointF(indent, next.y() + lineHeight) : next;
        items.emplace_back(identityOf(variant.entries.front()), qt(variant.label()),
                           QRectF(next, QSizeF(needed, lineHeight)));
        next.rx() += needed + 16;
    }
    return {{width, variants.empty() ? 0 : next.y() + lineHeight + 2}, [=](QPainter& painter) {
                for (const auto& [identity, label, box] : items) {
                    drawSwatch(painter, {box.left(), box.center().y()}, identity, theme);
                    lettering.draw(painter, box.adjusted(swatchWidth, 0, 0, 0), label);
                }
            }};
}

Drawing pictureDrawing(AnyPicture picture, QSizeF size, const Theme& theme) {
    return {size, [picture = std::move(picture), size, theme](QPainter& painter) {
                painter.fillRect(QRectF({0, 0}, size), theme.background);
                picture.paint(painter, QRectF({0, 0}, size).adjusted(8, 0, -8, 0), theme);
            }};
}

} // namespace

Drawing chartDrawing(std::span<const results::Run> runs, FigureOptions options, QSizeF size,
                     const Theme& theme, Fit fit) {
    constexpr double comfortablePlotHeight = 45;
    options.view = viewFor(runs, options);
    if (const ViewDescriptor& view = descriptorOf(*options.view); view.figure == nullptr) {
        const ViewDescriptor::Pane& pane = view.panes.front();
        AnyPicture picture = pane.picture(runs, options);
        const double least =
            picture.height(size.width() - 16) * (size.height() > 0 ? pane.leastShare : 1);
        return pictureDrawing(std::move(picture), size.expandedTo({0, least}), theme);
    }
    auto figure = std::make_shared<Figure>(buildFigure(runs, options));
    std::vector<results::Variant> named = shownVariants(runs, options);
    std::erase_if(named, [&](const results::Variant& variant) {
        return fit == Fit::Bare || isInRows(runs, options) ||
               std::ranges::none_of(figure->lanes, [&](const Lane& lane) {
                   return lane.label.starts_with(variant.label());
               });
    });
    const Drawing legend = legendDrawing(named, size.width(), theme);
    const auto comfortableHeight = [&](double extra) {
        return legend.size.height() + FigureLayout::leastHeight(*figure) +
               extra * static_cast<double>(figure->tracks.size());
    };
    while (fit == Fit::Trimmed && size.height() > 0 && options.tracks.empty() &&
           figure->drawsLanes && figure->tracks.size() > 1 &&
           comfortableHeight(20) > size.height()) {
        figure->tracks.pop_back();
    }
    size.setHeight(size.height() > 0 ? std::max(size.height(), comfortableHeight(0))
                                     : std::max(comfortableHeight(comfortablePlotHeight), 340.0));
    return {size, [=](QPainter& painter) {
                painter.fillRect(QRectF({0, 0}, size), theme.background);
                legend.paintAt(painter, {});
                const QRectF box = QRectF({0, 0}, size).adjusted(0, legend.size.height(), 0, 0);
                FigureScene scene;
                scene.show(*figure, theme, box.size());
                scene.render(&painter, box, scene.sceneRect());
            }};
}

} // namespace fernbench::charts
