#include "charts/report_page.h"

#include "charts/figure_scene.h"
#include "harness/results/comparison.h"

namespace fernbench::charts {
namespace {

constexpr double pageWidth = 1280;
constexpr double margin = 36;
constexpr double innerWidth = pageWidth - 2 * margin;
constexpr double pageTitleHeight = 60;
constexpr double shapeWidth = 290;
constexpr double shapeHeadHeight = 28;
constexpr double sectionGap = 14;

QString settingsLine(const results::Run& run) {
    std::map<std::string, std::string> all;
    for (const results::Trial& trial : run.trials) {
        all.insert(trial.summary.settings.begin(), trial.summary.settings.end());
    }
    QStringList parts;
    for (const auto& [name, value] : all) {
        parts += qt(name) + "=" + qt(value);
    }
    return parts.join(", ");
}

} // namespace

ReportPage::ReportPage(std::span<const results::Run> runs, const FigureOptions& options)
    : index_(qt(options.index.empty() ? tellingIndex(runs) : options.index)),
      summary_(runs, options.phase), figure_(buildFigure(runs, options)),
      shapes_(runs, index_.toStdString()), view_(viewFor(runs, options)), bars_(runs),
      tables_(results::tablesOf(runs)) {
    QStringList profiles;
    QStringList targets;
    QStringList numbers;
    QStringList machines;
    QStringList findings;
    QStringList footer;
    for (const results::Run& run : runs) {
        const QString number = "#" + QString::number(run.summary.id);
        const QString prefix = runs.size() > 1 ? number + ": " : "";
        profiles += qt(run.summary.profile);
        numbers += number;
        machines += qt(run.summary.machine);
        QStringList sentences;
        for (const std::string& finding : results::findings(run, options.phase)) {
            sentences += qt(finding);
        }
        if (!sentences.isEmpty()) {
            findings += prefix + sentences.join(" ");
        }
        footer += prefix + "Settings: " + settingsLine(run);
        footer += prefix + "To repeat: " + qt(run.summary.command);
    }
    for (const results::Entry& entry : results::entriesOf(runs)) {
        targets += qt(entry.trial->summary.title);
    }
    QStringList notes;
    for (const std::string& note : results::notesOf(runs)) {
        notes += qt(note);
    }
    profiles.removeDuplicates();
    targets.removeDuplicates();
    machines.removeDuplicates();
    title_ = profiles.join(", ") + ": " + targets.value(0) +
             (targets.size() > 1 ? " against " : "") + targets.mid(1).join(", ");
    subtitle_ =
        QString("Fernbench %1 %2 · %3 · %4")
            .arg(runs.size() > 1 ? "runs" : "run", numbers.join(", "),
                 qt(results::formatMoment(runs.front().summary.startedAt)), machines.join("; "));
    findings_ = findings.join("\n");
    footer_ = (notes + footer).join("\n");
}

double ReportPage::findingsHeight() const {
    return findings_.isEmpty() ? 0 : Lettering{{}, 13}.heightOf(findings_, innerWidth) + sectionGap;
}

double ReportPage::bodyHeight() const {
    if (view_ == View::Phases) {
        return bars_.height() + tables_.height(innerWidth);
    }
    return std::clamp(shapes_.height() + shapeHeadHeight, 700.0, 1300.0);
}

QSize ReportPage::size() const {
    return QSizeF(pageWidth, 2 * margin + pageTitleHeight + summary_.height() + findingsHeight() +
                                 bodyHeight() + 3 * sectionGap +
                                 Lettering{{}, 11}.heightOf(footer_, innerWidth))
        .toSize();
}

void ReportPage::paintCourse(QPainter& painter, const QRectF& body) const {
    const QRectF charts =
        body.adjusted(-sectionGap, 0, shapes_.isEmpty() ? sectionGap : -shapeWidth - sectionGap, 0);
    FigureScene scene;
    scene.show(figure_, theme_, charts.size());
    scene.render(&painter, charts, scene.sceneRect());
    if (!shapes_.isEmpty()) {
        const QRectF column = body.adjusted(body.width() - shapeWidth, 0, 0, 0);
        Lettering{theme_.text, 12, true}.draw(painter, {column.topLeft(), QSizeF(shapeWidth, 21)},
                                              "Shape of " + index_);
        shapes_.paint(painter, column.adjusted(0, shapeHeadHeight, 0, 0), theme_);
    }
}

void ReportPage::paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRect({0, 0}, size()), theme_.background);
    double top = margin;
    const auto next = [&top](double height) {
        return QRectF(margin, std::exchange(top, std::round(top + height)), innerWidth, height);
    };

    Lettering{theme_.text, 22, true}.draw(painter, next(pageTitleHeight / 2), title_);
    Lettering{theme_.mutedText, 12}.draw(painter, next(pageTitleHeight / 2), subtitle_);
    summary_.paint(painter, next(summary_.height()), theme_);
    next(sectionGap);
    Lettering{theme_.text, 13}.drawWrapped(painter, next(findingsHeight()), findings_);

    const QRectF body = next(bodyHeight());
    if (view_ == View::Phases) {
        bars_.paint(painter, body, theme_);
        tables_.paint(painter, body.adjusted(0, bars_.height(), 0, 0), theme_);
    } else {
        paintCourse(painter, body);
    }
    next(sectionGap);
    painter.fillRect(next(sectionGap).adjusted(0, 0, 0, 1 - sectionGap), theme_.border);
    Lettering{theme_.mutedText, 11}.drawWrapped(painter, next(0), footer_);
}

} // namespace fernbench::charts
