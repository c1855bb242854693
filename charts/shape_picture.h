// One index in each trial, stacked: a fractal tree as an icicle with its buffers, and a B-tree as
// its levels of pages.
#pragma once

#include "charts/lettering.h"
#include "harness/results/record.h"

namespace fernbench::charts {

/// The indexes that the runs have pictures of, in the order of their tables.
std::vector<std::string> indexNames(std::span<const results::Run> runs);
/// The first secondary index, where buffering shows best; else the first primary key.

std::string tellingIndex(std::span<const results::Run> runs);

/// Holds copies of what it shows.
class ShapePicture {
public:
    ShapePicture() = default;
    ShapePicture(std::span<const results::Run> runs, const std::string& index);

    bool isEmpty() const { return trees_.empty(); }
    double height() const;
    /// Leaves out the trees that do not fit.
    void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
    /// The figures of the node at a point.
    QString helpAt(const QRectF& box, QPointF point) const;

private:
    struct Tree {
        Identity identity;
        QString label;
        bool isLive = false;
        results::IndexShape shape;

        double height() const;
        QRectF levelRect(const QRectF& box, std::size_t level) const;
        void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
        void paintNodes(QPainter& painter, const QRectF& row, std::size_t level,
                        const Theme& theme) const;
        void paintPages(QPainter& painter, const QRectF& row, std::size_t level,
                        const Theme& theme) const;
    };

    std::vector<Tree> trees_;
};

} // namespace fernbench::charts
