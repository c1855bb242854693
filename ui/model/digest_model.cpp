#include "ui/model/digest_model.h"

#include "charts/figure/lettering.h"
#include "ui/model/plain_tip.h"

namespace fernbench::ui {

DigestModel::DigestModel(QObject* parent) : GridModel(parent) {
    refill(0, Statement + 1, [] {});
}

void DigestModel::list(const workload::LogDigest& digest) {
    refill(digest.classes.size(), Statement + 1, [&] {
        classes_ = digest.classes;
        statements_ = digest.statements;
        seconds_ = 0;
        for (const workload::LogClass& one : classes_) {
            seconds_ += one.timed > 0 ? one.seconds : 0;
        }
    });
}

QString DigestModel::textOf(const workload::LogClass& one, int column) const {
    using charts::figureText;
    using results::Unit;
    constexpr std::size_t shownBytes = 1500;
    const auto count = static_cast<double>(one.count);
    switch (column) {
    case Count:
        return figureText(count, Unit::Exact);
    case Share:
        return figureText(100 * (seconds_ > 0 ? one.seconds / seconds_
                                              : count / static_cast<double>(statements_)),
                          Unit::Percent);
    case Time:
        return figureText(one.seconds, Unit::Seconds);
    case Mean:
        return figureText(one.seconds / static_cast<double>(one.timed), Unit::Seconds);
    case Longest:
        return figureText(one.longestSeconds, Unit::Seconds);
    default:
        return charts::visible(
                   charts::qt(std::string_view(one.fingerprint).substr(0, shownBytes))) +
               (one.fingerprint.size() > shownBytes ? "…" : "");
    }
}

QVariant DigestModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const bool isStatement = index.column() == Statement;
    if (role == Qt::DisplayRole) {
        return textOf(classes_[index.row()], index.column());
    }
    if (role == Qt::ToolTipRole && isStatement) {
        return plainTip(textOf(classes_[index.row()], Statement));
    }
    if (role == Qt::TextAlignmentRole) {
        return (Qt::AlignVCenter | (isStatement ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    }
    return {};
}

QVariant DigestModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole) {
        return (Qt::AlignVCenter | (section == Statement ? Qt::AlignLeft : Qt::AlignHCenter))
            .toInt();
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{"Count", "Time",    seconds_ > 0 ? "% of time" : "% of count",
                             "Mean",  "Longest", "Class"}
                     .value(section)
               : GridModel::headerData(section, orientation, role);
}

} // namespace fernbench::ui
