#include "ui/setup/phase_page.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/widgets.h"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace fernbench::ui {

namespace {

using workload::DraftPhase;

struct PhaseField {
    const char* title;
    std::string DraftPhase::* text = nullptr;
    bool DraftPhase::* flag = nullptr;
};

/// The grid's first rows. The operations' weights follow.
constexpr auto phaseFields =
    std::to_array<PhaseField>({{"Name", &DraftPhase::name},
                               {"Main phase", nullptr, &DraftPhase::isMain},
                               {"Size", &DraftPhase::size},
                               {"Threads", &DraftPhase::threads},
                               {"Batch", &DraftPhase::batch},
                               {"Bulk load", nullptr, &DraftPhase::isBulk},
                               {"SQL", &DraftPhase::sql}});

auto shareOf(DraftPhase& phase, const std::string& operation) {
    return std::ranges::find(phase.mix, operation, [](const auto& share) { return share.first; });
}

} // namespace

PhasePage::PhasePage(workload::ProfileDraft& draft, std::function<void()> changed)
    : draft_(draft), changed_(std::move(changed)) {
    grid_->setObjectName("phases");
    grid_->setAccessibleName("Phases");
    grid_->horizontalHeader()->setDefaultSectionSize(170);
    grid_->verticalHeader()->setDefaultSectionSize(24);
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setWordWrap(false);
    connect(grid_, &QTableWidget::itemChanged, this,
            [this](const QTableWidgetItem* item) { take(*item); });

    auto* buttons = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text,
                         const std::function<int(int)>& change) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setAutoDefault(false);
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, change] { rearrange(change); });
    };
    add("addPhase", "Add phase", [this](int) {
        DraftPhase& phase = phases_.emplace_back(
            DraftPhase{.name = fmt::format("phase {}", phases_.size() + 1), .size = "100K"});
        if (!operations_.empty()) {
            phase.mix = {{operations_.front(), "1"}};
        }
        return static_cast<int>(phases_.size()) - 1;
    });
    add("removePhase", "Remove", [this](int current) {
        if (current >= 0) {
            phases_.erase(phases_.begin() + current);
        }
        return current - 1;
    });
    for (const int step : {-1, 1}) {
        add(step < 0 ? "earlier" : "later", step < 0 ? "Move earlier" : "Move later",
            [this, step](int current) {
                if (current < 0 || current + step < 0 || current + step >= std::ssize(phases_)) {
                    return current;
                }
                std::swap(phases_[current], phases_[current + step]);
                return current + step;
            });
    }
    buttons->addStretch();
    auto* restart = new QPushButton("Start anew from the tables");
    restart->setAutoDefault(false);
    restart->setToolTip(
        "Replaces all operations and phases with a load and a mix that suit the tables");
    connect(restart, &QPushButton::clicked, this, [this] {
        draft_.restartWorkload();
        reload();
        changed_();
    });
    buttons->addWidget(restart);

    auto* column = new QVBoxLayout(this);
    column->addWidget(grid_);
    column->addLayout(buttons);
    column->addWidget(plainLabel(
        Tone::Muted, "A size is operations (200K), a time (30s) or a count that does not scale (3 "
                     "times). A phase with SQL runs that statement once, in place of a mix. "
                     "Operations and groups of clients are on the TOML page."));
}

void PhasePage::reload() {
    const QSignalBlocker quiet(grid_);
    phases_ = draft_.phases();
    operations_ = draft_.operations();
    QStringList titles;
    for (const PhaseField& field : phaseFields) {
        titles += field.title;
    }
    for (const std::string& operation : operations_) {
        titles += "Mix: " + charts::qt(operation);
    }
    grid_->setRowCount(static_cast<int>(titles.size()));
    grid_->setColumnCount(static_cast<int>(phases_.size()));
    grid_->setVerticalHeaderLabels(titles);
    for (int phase = 0; phase < grid_->columnCount(); ++phase) {
        list(phase);
    }
}

void PhasePage::list(int phase) {
    DraftPhase& shown = phases_[phase];
    for (std::size_t row = 0; row < phaseFields.size() + operations_.size(); ++row) {
        auto* item = new QTableWidgetItem;
        const PhaseField* field = row < phaseFields.size() ? &phaseFields.at(row) : nullptr;
        if (field == nullptr) {
            const auto share = shareOf(shown, operations_[row - phaseFields.size()]);
            item->setText(share != shown.mix.end() ? charts::qt(share->second) : "");
        } else if (field->flag != nullptr) {
            item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, false));
            item->setCheckState(shown.*field->flag ? Qt::Checked : Qt::Unchecked);
        } else {
            item->setText(charts::qt(shown.*field->text));
        }
        if (shown.hasOtherWork && (field == nullptr || field->text == &DraftPhase::sql)) {
            item->setFlags(Qt::NoItemFlags);
            item->setText("–");
        }
        grid_->setItem(static_cast<int>(row), phase, item);
    }
}

void PhasePage::take(const QTableWidgetItem& item) {
    DraftPhase& phase = phases_[item.column()];
    const auto row = static_cast<std::size_t>(item.row());
    if (row >= phaseFields.size()) {
        const std::string& operation = operations_[row - phaseFields.size()];
        const auto share = shareOf(phase, operation);
        (share != phase.mix.end() ? *share : phase.mix.emplace_back(operation, "")).second =
            item.text().toStdString();
    } else if (const PhaseField& field = phaseFields.at(row); field.text != nullptr) {
        phase.*field.text = item.text().toStdString();
    } else {
        const bool isOn = item.checkState() == Qt::Checked;
        const QSignalBlocker quiet(grid_);
        for (int other = 0;
             isOn && field.flag == &DraftPhase::isMain && other < grid_->columnCount(); ++other) {
            phases_[other].isMain = false;
            grid_->item(item.row(), other)
                ->setCheckState(other == item.column() ? Qt::Checked : Qt::Unchecked);
        }
        phase.*field.flag = isOn;
    }
    store();
}

void PhasePage::rearrange(const std::function<int(int)>& change) {
    const int current = change(grid_->currentColumn());
    store();
    reload();
    grid_->setCurrentCell(0, std::max(current, 0));
}

void PhasePage::store() {
    draft_.setPhases(phases_);
    for (std::size_t i = 0; i < phases_.size(); ++i) {
        phases_[i].origin = i;
    }
    changed_();
}

} // namespace fernbench::ui
