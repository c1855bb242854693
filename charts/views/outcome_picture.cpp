#include "charts/views/outcome_picture.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/notes.h"

#include <algorithm>
#include <ranges>

namespace fernbench::charts {

namespace {

constexpr double outcomeKeyHeight = 22;
constexpr double outcomeHeight = 178;

QRectF plotIn(const QRectF& panel) {
    return panel.adjusted(58, 40, -14, -38);
}

void drawMarker(QPainter& painter, QPointF centre, qsizetype line, const QColor& color,
                const Theme& theme) {
    painter.setPen(QPen(color, 1.5));
    painter.setBrush(line % 2 == 0 ? color : theme.background);
    if (line % 3 == 0) {
        painter.drawEllipse(centre, 3.2, 3.2);
    } else if (line % 3 == 1) {
        painter.drawRect(QRectF(centre - QPointF(3, 3), QSizeF(6, 6)));
    } else {
        painter.drawPolygon(
            QPolygonF({centre + QPointF(0, -4), centre + QPointF(4, 3), centre + QPointF(-4, 3)}));
    }
}

qsizetype placeIn(QStringList& list, const QString& text) {
    if (!list.contains(text)) {
        list += text;
    }
    return list.indexOf(text);
}

} // namespace

void OutcomePicture::addDot(const results::Entry& entry, const std::string& doubt) {
    const results::TrialSummary& trial = entry.trial->summary;
    const results::Choices& values = entry.values;
    const QString title =
        qt(trial.title + (values.empty() ? "" : ": " + results::shortName(values.front().first)));
    auto group = std::ranges::find(groups_, title, &Group::title);
    if (group == groups_.end()) {
        group = groups_.insert(group, {trial.target, title});
    }
    const QString line =
        values.empty() ? "" : qt(results::describe({values.begin() + 1, values.end()}));
    Dot dot{static_cast<std::size_t>(group - groups_.begin()),
            placeIn(group->values, values.empty() ? "" : qt(values.front().second)),
            placeIn(group->lines, line), qt(entry.variantLabel), qt(doubt)};
    // Two runs may have had the same settings.
    if (std::ranges::any_of(dots_, [&](const Dot& other) {
            return other.group == dot.group && other.value == dot.value && other.line == dot.line;
        })) {
        dot.line =
            placeIn(group->lines, (line + " #" + QString::number(entry.run->summary.id)).trimmed());
    }
    dots_.push_back(dot);
}

OutcomePicture::OutcomePicture(std::span<const results::Run> runs, const FigureOptions& options)
    : caveat_(qt(results::caveatOf(runs))) {
    constexpr double logarithmicFromRatio = 30;
    const std::vector<results::Variant> variants = shownVariants(runs, options);
    for (const results::Variant& variant : variants) {
        addDot(variant.entries.front(), results::whyInDoubt(variant, options.phase));
        hasRepeats_ = hasRepeats_ || variant.entries.size() > 1;
        const auto heldBy = [&](const results::Variant& one) {
            return spreadOf(one, results::Outcome::Logical, options.phase).centre;
        };
        holdUnequally_ =
            holdUnequally_ || std::abs(heldBy(variant) / heldBy(variants.front()) - 1) > 0.02;
    }
    for (const results::Outcome outcome : sweepOutcomes(runs, options.phase)) {
        Panel panel{outcome};
        double least = results::absent;
        double most = results::absent;
        for (const results::Variant& variant : variants) {
            const results::Spread& spread =
                panel.spreads.emplace_back(spreadOf(variant, outcome, options.phase));
            least = std::fmin(least, spread.least);
            most = std::fmax(most, spread.most);
        }
        const results::Unit unit =
            outcome == results::Outcome::Rate ? results::Unit::PerSecond : infoOf(outcome).unit;
        const bool isLogarithmic = least > 0 && (outcome == results::Outcome::Rate
                                                     ? options.logarithmic
                                                     : most > logarithmicFromRatio * least &&
                                                           outcome != results::Outcome::Stalled);
        panel.scale =
            isLogarithmic ? Scale::logarithmic(least, most, unit) : Scale::linear(most, unit);
        if (results::isKnown(most)) {
            panels_.push_back(std::move(panel));
        }
    }
}

std::size_t OutcomePicture::panelsAcross(double width) const {
    double columns = 0;
    for (const Group& group : groups_) {
        columns += static_cast<double>(std::max<qsizetype>(group.values.size(), 2));
    }
    return static_cast<std::size_t>(std::clamp(width / (70 + 48 * columns), 1.0, 4.0));
}

double OutcomePicture::height(double width) const {
    const std::size_t across = panelsAcross(width);
    const std::size_t down = (panels_.size() + across - 1) / across;
    return 2 * outcomeKeyHeight + outcomeHeight * static_cast<double>(down);
}

QRectF OutcomePicture::boxOf(const QRectF& box, std::size_t panel) const {
    const std::size_t across = panelsAcross(box.width());
    const std::size_t down = (panels_.size() + across - 1) / across;
    const std::size_t row = panel / across;
    const QSizeF size(box.width() / static_cast<double>(across),
                      (box.height() - 2 * outcomeKeyHeight) / static_cast<double>(down));
    return {box.topLeft() +
                QPointF(size.width() * static_cast<double>(panel % across),
                        outcomeKeyHeight + std::round(size.height() * static_cast<double>(row))),
            size};
}

double OutcomePicture::shareOf(std::size_t group, double value) const {
    double before = 0;
    double all = 0;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
        const auto count = static_cast<double>(groups_[i].values.size());
        before = i == group ? all + (std::max(count, 2.0) - count) / 2 : before;
        all += std::max(count, 2.0);
    }
    return (before + value + 0.5) / all;
}

void OutcomePicture::paintKey(QPainter& painter, QRectF box, const Theme& theme) const {
    const Lettering muted{theme.mutedText, 11};
    for (const Group& group : groups_) {
        for (qsizetype line = 0; line < group.lines.size() && group.lines.size() > 1; ++line) {
            drawMarker(painter, {box.left() + 5, box.center().y()}, line,
                       theme.colorOf({group.target, static_cast<std::size_t>(line)}), theme);
            box.adjust(14, 0, 0, 0);
            box.adjust(Lettering{theme.text, 11}.draw(
                           painter, box,
                           group.lines[line].isEmpty() ? "the earliest run" : group.lines[line]) +
                           14,
                       0, 0, 0);
        }
    }
    muted.draw(painter, box,
               hasRepeats_ ? "Markers are the centres of the repeats, and whiskers their range."
                           : "Each ran once, so the spread is not known.");
}

void OutcomePicture::paintAxes(QPainter& painter, const QRectF& plot, const Panel& panel,
                               const Theme& theme) const {
    const Lettering muted{theme.mutedText, 10};
    QRectF heading(plot.left() - 58, plot.top() - 36, plot.width() + 70, 18);
    const QString title =
        panel.outcome == results::Outcome::Rate ? "Throughput" : qt(infoOf(panel.outcome).title);
    heading.adjust(Lettering{theme.text, 12, true}.draw(painter, heading, title) + 8, 0, 0, 0);
    QStringList remarks;
    if (panel.scale.isLogarithmic) {
        remarks += "log scale";
    }
    if (panel.outcome == results::Outcome::Disk && holdUnequally_) {
        remarks += "for unequal amounts of data";
    }
    if (panel.outcome == results::Outcome::Recovery && !caveat_.isEmpty()) {
        remarks += "with the server's start-up";
    }
    muted.draw(painter, heading, remarks.join("; "));
    for (const double tick : panel.scale.ticks(static_cast<int>(plot.height() / 26) + 1)) {
        const double y = std::round(plot.bottom() - panel.scale.shareOf(tick) * plot.height());
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1),
                         tick == panel.scale.low ? theme.border : theme.grid);
        muted.draw(painter, {plot.left() - 58, y - 8, 52, 16},
                   qt(formatTick(tick, panel.scale.unit)), Qt::AlignRight);
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        const auto between = [&](double first, double last, double top) {
            return QRectF(QPointF(plot.left() + shareOf(group, first) * plot.width(), top),
                          QPointF(plot.left() + shareOf(group, last) * plot.width(), top + 14));
        };
        const QStringList& values = groups_[group].values;
        for (qsizetype value = 0; value < values.size(); ++value) {
            muted.draw(painter,
                       between(static_cast<double>(value) - 0.5, static_cast<double>(value) + 0.5,
                               plot.bottom() + 4),
                       values[value], Qt::AlignHCenter);
        }
        const double margin = values.size() == 1 ? 1 : 0.5;
        Lettering{theme.text, 10}.draw(
            painter,
            between(-margin, static_cast<double>(values.size() - 1) + margin, plot.bottom() + 18),
            groups_[group].title, Qt::AlignHCenter);
    }
}

void OutcomePicture::paintDots(QPainter& painter, const QRectF& plot, const Panel& panel,
                               const Theme& theme) const {
    const auto placeOf = [&](const Dot& dot, double figure) {
        const double shift =
            0.16 *
            (static_cast<double>(dot.line) -
             static_cast<double>(groups_[dot.group].lines.size() - 1) / 2) /
            std::max(1.0, static_cast<double>(groups_[dot.group].lines.size()) / 4);
        return QPointF(plot.left() + shareOf(dot.group, static_cast<double>(dot.value) + shift) *
                                         plot.width(),
                       plot.bottom() - panel.scale.shareOf(figure) * plot.height());
    };
    const auto identityOfDot = [&](const Dot& dot) {
        return Identity{groups_[dot.group].target, static_cast<std::size_t>(dot.line)};
    };
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        for (std::size_t next = 0; next < dots_.size(); ++next) {
            if (dots_[next].group == dots_[i].group && dots_[next].line == dots_[i].line &&
                dots_[next].value == dots_[i].value + 1 && dots_[i].doubt.isEmpty() &&
                dots_[next].doubt.isEmpty() &&
                results::isKnown(panel.spreads[i].centre + panel.spreads[next].centre)) {
                painter.setPen(theme.penOf(identityOfDot(dots_[i]), 1.3));
                painter.drawLine(placeOf(dots_[i], panel.spreads[i].centre),
                                 placeOf(dots_[next], panel.spreads[next].centre));
            }
        }
    }
    std::map<std::pair<std::size_t, qsizetype>, std::vector<std::size_t>> columns;
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        const results::Spread& spread = panel.spreads[i];
        if (!results::isKnown(spread.centre)) {
            continue;
        }
        columns[{dots_[i].group, dots_[i].value}].push_back(i);
        const QColor color = theme.colorOf(identityOfDot(dots_[i]));
        painter.setPen(QPen(color, 1));
        for (const double end : {spread.least, spread.most}) {
            painter.drawLine(placeOf(dots_[i], spread.centre), placeOf(dots_[i], end));
            painter.drawLine(placeOf(dots_[i], end) - QPointF(3, 0),
                             placeOf(dots_[i], end) + QPointF(3, 0));
        }
        drawMarker(painter, placeOf(dots_[i], spread.centre), dots_[i].line, color, theme);
    }
    for (std::vector<std::size_t>& column : columns | std::views::values) {
        std::ranges::sort(column, {}, [&](std::size_t i) { return panel.spreads[i].centre; });
        // A figure stands above its whisker, or for the lowest of several below it, and clear of
        // the one before.
        double y = INFINITY;
        for (std::size_t i = 0; i < column.size() && column.size() <= 3; ++i) {
            const results::Spread& spread = panel.spreads[column[i]];
            const double x = placeOf(dots_[column[i]], spread.centre).x();
            const double below = placeOf(dots_[column[i]], spread.least).y() + 5;
            const bool isBelow = i == 0 && column.size() > 1 && below + 12 <= plot.bottom();
            y = isBelow ? below : std::min(y - 12, placeOf(dots_[column[i]], spread.most).y() - 17);
            const Lettering lettering{
                theme.isGrey ? theme.text : theme.colorOf(identityOfDot(dots_[column[i]])), 10};
            const QString text = QString(dots_[column[i]].doubt.isEmpty() ? "%1" : "(%1)")
                                     .arg(figureText(spread.centre, panel.scale.unit));
            const QRectF box(x - lettering.widthOf(text) / 2 - 1, y, lettering.widthOf(text) + 2,
                             12);
            painter.fillRect(box, theme.background);
            lettering.draw(painter, box, text, Qt::AlignHCenter);
        }
    }
}

void OutcomePicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    paintKey(painter, {box.topLeft(), QSizeF(box.width(), outcomeKeyHeight)}, theme);
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        paintAxes(painter, plotIn(boxOf(box, i)), panels_[i], theme);
        paintDots(painter, plotIn(boxOf(box, i)), panels_[i], theme);
    }
    QStringList doubts;
    for (const Dot& dot : dots_) {
        if (!dot.doubt.isEmpty()) {
            placeIn(doubts, dot.doubt);
        }
    }
    QRectF foot = box.adjusted(0, box.height() - outcomeKeyHeight, -14, 0);
    if (!doubts.isEmpty()) {
        const QString text = "In brackets, and not joined: " + doubts.join(", or ") + ".";
        foot.adjust(Lettering{theme.text, 10}.draw(painter, foot, text) + 14, 0, 0, 0);
    }
    Lettering{theme.mutedText, 10}.draw(painter, foot, caveat_, Qt::AlignRight);
}

QString OutcomePicture::textOf(const Panel& panel, const QString& separator) const {
    QStringList parts{qt(infoOf(panel.outcome).help) + "."};
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        const results::Spread& spread = panel.spreads[i];
        const auto shown = [&](double figure) { return figureText(figure, panel.scale.unit); };
        parts += dots_[i].label + ": " + shown(spread.centre) +
                 (spread.values.size() > 1
                      ? " (" + shown(spread.least) + " to " + shown(spread.most) + ")"
                      : "") +
                 (dots_[i].doubt.isEmpty() ? "" : ", " + dots_[i].doubt);
    }
    return parts.join(separator);
}

QString OutcomePicture::helpAt(const QRectF& box, QPointF point) const {
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        if (boxOf(box, i).contains(point)) {
            return textOf(panels_[i], "\n");
        }
    }
    return {};
}

QString OutcomePicture::text() const {
    QStringList lines;
    for (const Panel& panel : panels_) {
        lines += textOf(panel, "\t");
    }
    return lines.join("\n");
}

} // namespace fernbench::charts
