// One index in each trial, stacked: a fractal tree as an icicle with its buffers, and a B-tree as
// its levels of pages.
#pragma once

#include "charts/figure/lettering.h"
#include "charts/views/figure_options.h"
#include "harness/results/record.h"

namespace fernbench::charts {

/// The indexes that the runs have pictures of, in the order of their tables.
std::vector<std::string> indexNames(std::span<const results::Run> runs);
/// The one that the options name, or else the first secondary index, where buffering shows best, or
/// else the first primary key.
std::string indexFor(std::span<const results::Run> runs, const FigureOptions& options);

/// Holds copies of what it shows.
class ShapePicture {
public:
    ShapePicture() = default;
    /// One repeat of each variant that is not hidden, the running one first. `zoom` is the part of
    /// the fractal trees' data to show, in shares of the whole.
    ShapePicture(std::span<const results::Run> runs, const FigureOptions& options,
                 Stretch zoom = {0, 1});

    bool isEmpty() const { return trees_.empty(); }
    double height() const;
    /// Leaves out the trees that do not fit.
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    /// The figures of the node at a point.
    QString helpAt(const QRectF& box, QPointF point) const;

    /// The zoom that shows that node, or its neighbourhood if it is a leaf.
    std::optional<Stretch> zoomAt(const QRectF& box, QPointF point) const;
    /// The levels in words, for a screen reader.
    QString text() const;

private:
    struct Tree {
        Identity identity;
        QString label;
        bool showsFlushes = false;
        QString moment;
        /// Its cells are those within the zoom, placed in shares of that, and binned to fit.
        results::IndexShape shape;
        QStringList captions;

        double height() const;
        QRectF levelRect(const QRectF& box, std::size_t level) const;
        void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
        void paintNodes(QPainter& painter, const QRectF& row, std::size_t level,
                        const Theme& theme) const;
        void paintPages(QPainter& painter, const QRectF& row, std::size_t level,
                        const Theme& theme) const;
    };

    struct Hit {
        const results::ShapeCell* cell;
        bool isLeaf;
    };

    std::optional<Hit> hitAt(const QRectF& box, QPointF point) const;

    Stretch zoom_{0, 1};
    std::vector<Tree> trees_;
};

} // namespace fernbench::charts
