#include "charts/views/bar_picture.h"

#include "charts/figure/lettering.h"
#include "charts/views/figure_options.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/tables/phase_tables.h"

#include <set>

namespace fernbench::charts {

namespace {

constexpr double barsHeadHeight = 28;
constexpr double barPitch = 18;
constexpr double barThickness = 12;
constexpr double barRowPadding = 6;
constexpr double barFigureWidth = 170;

} // namespace

BarPicture::BarPicture(std::span<const results::Run> runs) {
    using results::Unit;
    std::vector<results::Entry> entries;
    for (const results::Variant& variant : results::variantsOf(runs)) {
        entries.insert(entries.end(), variant.entries.begin(), variant.entries.end());
    }
    for (const std::string& name : results::phaseNames(runs)) {
        Row& row = rows_.emplace_back(Row{qt(name)});
        // Times compare only where all did the same work to the end, with no warm-up to leave out.
        std::set<double> amounts;
        bool hasWarmup = false;
        for (const results::Entry& entry : entries) {
            if (const results::PhaseSummary* phase = entry.phase(name);
                phase != nullptr && !phase->isOneOff) {
                amounts.insert(phase->rows);
                hasWarmup = hasWarmup || phase->warmupSeconds > 0;
            }
        }
        const bool isByOperation = amounts.size() > 1 || hasWarmup;
        for (const results::Entry& entry : entries) {
            Bar& bar = row.bars.emplace_back(Bar{identityOf(entry), qt(entry.label), 0,
                                                 figureText(results::absent, Unit::Seconds)});
            const results::PhaseSummary* phase = entry.phase(name);
            if (phase == nullptr) {
                continue;
            }
            if (const std::string_view why = whyNoTime(entry, *phase); !why.empty()) {
                bar.figure = qt(why);
                row.help = qt(phase->whySkipped);
                continue;
            }
            bar.value = isByOperation
                            ? (phase->rowsPerSecond() > 0 ? 1 / phase->rowsPerSecond() : 0)
                            : phase->seconds;
            bar.figure = figureText(bar.value, Unit::Seconds);
            if (!phase->isOneOff) {
                bar.figure += "  ·  " + figureText(phase->rowsPerSecond(), Unit::PerSecond);
            }
            if (phase->isOneOff && phase->groups.empty()) {
                bar.figure += " so far";
            }
            if (const results::Answer* answer = phase->answer();
                answer != nullptr && entry.trial->summary.storesRows) {
                row.detail = qt(answer->brief());
                row.help = qt(answer->statement);
            } else if (!phase->isOneOff) {
                row.detail = isByOperation
                                 ? "time per operation"
                                 : qt(results::formatExactly(phase->rows)) + " operations";
            }
        }
    }
}

double BarPicture::Row::height() const {
    return 2 * barRowPadding +
           barPitch * static_cast<double>(std::max<std::size_t>(bars.size(), 2));
}

double BarPicture::height() const {
    double total = barsHeadHeight;
    for (const Row& row : rows_) {
        total += row.height();
    }
    return total;
}

void BarPicture::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
    const Lettering name{theme.text, 12, true};
    const Lettering muted{theme.mutedText, 11, false, Qt::ElideMiddle};
    const QRectF head(box.topLeft(), QSizeF(box.width(), barsHeadHeight));
    muted.draw(painter, head.adjusted(name.draw(painter, head, "Time of each phase") + 10, 0, 0, 0),
               "Shorter is better. Each phase has its own scale, from zero.");
    double phaseWidth = 0;
    double labelWidth = 0;
    for (const Row& row : rows_) {
        phaseWidth = std::max({phaseWidth, name.widthOf(row.phase), muted.widthOf(row.detail)});
        for (const Bar& bar : row.bars) {
            labelWidth = std::max(labelWidth, muted.widthOf(bar.label));
        }
    }
    phaseWidth = std::min(phaseWidth, box.width() / 5) + 16;
    labelWidth = std::min(labelWidth + 2, box.width() / 4);
    const double start = box.left() + phaseWidth + labelWidth + 8;
    const double room = std::max(0.0, box.right() - barFigureWidth - start);
    double top = head.bottom();
    for (const Row& row : rows_) {
        painter.fillRect(QRectF(box.left(), top, box.width(), 1), theme.grid);
        double y = top + barRowPadding;
        name.draw(painter, {box.left(), y, phaseWidth - 8, barPitch}, row.phase);
        muted.draw(painter, {box.left(), y + barPitch, phaseWidth - 8, barPitch}, row.detail);
        const double longest =
            row.bars.empty() ? 0 : std::ranges::max(row.bars, {}, &Bar::value).value;
        for (const Bar& bar : row.bars) {
            const double length = bar.value > 0 ? std::max(1.0, room * bar.value / longest) : 0;
            muted.draw(painter, {box.left() + phaseWidth, y, labelWidth, barPitch}, bar.label,
                       Qt::AlignRight);
            painter.fillRect(QRectF(start, y + (barPitch - barThickness) / 2, length, barThickness),
                             theme.colorOf(bar.identity));
            Lettering{theme.text, 11}.draw(
                painter, {start + length + 6, y, barFigureWidth - 6, barPitch}, bar.figure);
            y += barPitch;
        }
        top += row.height();
    }
}

QString BarPicture::helpAt(const QRectF& box, QPointF point) const {
    double bottom = box.top() + barsHeadHeight;
    for (const Row& row : rows_) {
        if (point.y() >= bottom && point.y() < bottom + row.height()) {
            return row.help;
        }
        bottom += row.height();
    }
    return {};
}

QString BarPicture::text() const {
    QStringList sentences;
    for (const Row& row : rows_) {
        QStringList parts;
        for (const Bar& bar : row.bars) {
            parts += bar.label + " " + bar.figure;
        }
        sentences += row.phase + ": " + parts.join(", ") + ".";
    }
    return sentences.join("\n");
}

} // namespace fernbench::charts
