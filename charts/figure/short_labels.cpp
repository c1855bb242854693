#include "charts/figure/short_labels.h"

#include <QFontMetricsF>

#include <algorithm>
#include <map>
#include <vector>

namespace fernbench::charts {

namespace {

/// "Fractal tree #3 nightly, interval 5s" has the target "Fractal tree" and two parts.
struct LabelParts {
    QString target;
    QStringList parts;
};

/// "Fractal tree via SQL" becomes "FT via SQL", since it is the end that tells it apart. For
/// "Watched InnoDB" it is the start.
QString briefTarget(const QString& target) {
    if (target.startsWith("Watched ")) {
        return "Watched";
    }
    const qsizetype via = target.indexOf(" via ");
    if (via < 0) {
        return target;
    }
    QString initials;
    for (const QString& word : target.left(via).split(' ', Qt::SkipEmptyParts)) {
        initials += word.front().toUpper();
    }
    return initials + target.mid(via);
}

LabelParts partsOfLabel(const QString& label) {
    QStringList parts = label.split(", ");
    QString target = parts.takeFirst();
    if (const qsizetype run = target.indexOf(" #"); run > 0) {
        parts.prepend(target.mid(run + 1));
        target.truncate(run);
    }
    return {briefTarget(target), parts};
}

/// From the longest to the shortest.
enum class LabelForm { Telling, Untitled, Values, UntitledValues, CurtValues };

QString inForm(const LabelParts& label, LabelForm form) {
    QStringList parts = label.parts;
    if (parts.isEmpty()) {
        return label.target;
    }
    if (form >= LabelForm::Values) {
        for (QString& part : parts) {
            part = part.startsWith('#') ? part.section(' ', 0, 0) : part.section(' ', -1);
        }
    }
    QString rest = parts.join(", ");
    if (form == LabelForm::Untitled || form == LabelForm::UntitledValues) {
        return rest;
    }
    if (form == LabelForm::CurtValues) {
        return label.target.left(3) + "… " + rest;
    }
    return label.target + (rest.startsWith('#') ? " " : ", ") + rest;
}

/// By target, the places of its labels.
using LabelFamilies = std::map<QString, std::vector<qsizetype>>;

void dropSharedParts(QList<LabelParts>& labels, const std::vector<qsizetype>& family) {
    for (const QString& part : QStringList(labels[family.front()].parts)) {
        if (std::ranges::all_of(family,
                                [&](qsizetype i) { return labels[i].parts.contains(part); })) {
            for (const qsizetype i : family) {
                labels[i].parts.removeAll(part);
            }
        }
    }
}

/// What a target's trials in one run share is told by that run's number.
QList<LabelParts> toldByRun(QList<LabelParts> labels) {
    std::map<std::pair<QString, QString>, std::vector<qsizetype>> runs;
    for (qsizetype i = 0; i < labels.size(); ++i) {
        if (const QString run = labels[i].parts.value(0); run.startsWith('#')) {
            runs[{labels[i].target, run}].push_back(i);
        }
    }
    for (const auto& [key, family] : runs) {
        dropSharedParts(labels, family);
        for (const qsizetype i : family) {
            labels[i].parts.prepend(key.second);
        }
    }
    return labels;
}

/// Cuts letters where that leaves the labels different, and numbers them if nowhere does.
QStringList cutApart(const QStringList& labels, const QFontMetricsF& metrics, double width) {
    QStringList cut = labels;
    for (const Qt::TextElideMode where : {Qt::ElideMiddle, Qt::ElideLeft, Qt::ElideRight}) {
        for (qsizetype i = 0; i < labels.size(); ++i) {
            cut[i] = metrics.elidedText(labels[i], where, width);
        }
        if (QStringList(cut).removeDuplicates() == 0) {
            return cut;
        }
    }
    for (qsizetype i = 0; i < labels.size(); ++i) {
        const QString number = QString("(%1) ").arg(i + 1);
        cut[i] = number + metrics.elidedText(labels[i], Qt::ElideLeft,
                                             width - metrics.horizontalAdvance(number));
    }
    return cut;
}

QStringList shortenDistinct(const QStringList& labels, const QFontMetricsF& metrics, double width) {
    QList<LabelParts> parted;
    LabelFamilies families;
    for (const QString& label : labels) {
        parted.append(partsOfLabel(label));
        families[parted.back().target].push_back(parted.size() - 1);
    }
    for (const auto& [target, family] : families) {
        dropSharedParts(parted, family);
    }
    QStringList shown = labels;
    const auto widthOf = [&](const QStringList& texts, const std::vector<qsizetype>& family) {
        double widest = 0;
        for (const qsizetype i : family) {
            widest = std::max(widest, metrics.horizontalAdvance(texts[i]));
        }
        return widest;
    };
    const QList<LabelParts> briefer = toldByRun(parted);
    using enum LabelForm;
    using Step = std::pair<const QList<LabelParts>*, LabelForm>;
    for (const Step& step : std::initializer_list<Step>{{&parted, Telling},
                                                        {&briefer, Telling},
                                                        {&parted, Untitled},
                                                        {&briefer, Untitled},
                                                        {&parted, Values},
                                                        {&briefer, Values},
                                                        {&parted, UntitledValues},
                                                        {&briefer, UntitledValues},
                                                        {&briefer, CurtValues}}) {
        QStringList shorter = labels;
        std::ranges::transform(*step.first, shorter.begin(),
                               [&](const LabelParts& label) { return inForm(label, step.second); });
        // A target's trials all take the same form, so that they can be read against each other.
        for (const auto& [target, family] : families) {
            if (widthOf(shown, family) > width &&
                widthOf(shorter, family) < widthOf(shown, family) &&
                std::ranges::all_of(family,
                                    [&](qsizetype i) { return shorter.count(shorter[i]) == 1; })) {
                for (const qsizetype i : family) {
                    shown[i] = shorter[i];
                }
            }
        }
    }
    return cutApart(shown, metrics, width);
}

} // namespace

QStringList shortLabels(const QStringList& labels, const Lettering& lettering, double width) {
    const QFontMetricsF metrics(fontOf(lettering.pixels, lettering.strong));
    QStringList shown = labels;
    std::ranges::transform(labels, shown.begin(),
                           [](const QString& label) { return visible(label).simplified(); });
    if (std::ranges::all_of(
            shown, [&](const QString& one) { return metrics.horizontalAdvance(one) <= width; })) {
        return shown;
    }
    QStringList distinct = shown;
    distinct.removeDuplicates();
    const QStringList shortened = shortenDistinct(distinct, metrics, width);
    for (QString& label : shown) {
        label = shortened[distinct.indexOf(label)];
    }
    return shown;
}

} // namespace fernbench::charts
