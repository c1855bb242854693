#include "ui/model/phase_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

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

/// Null for an operation's row.
const PhaseField* fieldAt(int row) {
    return row < std::ssize(phaseFields) ? &phaseFields.at(row) : nullptr;
}

/// Such a phase has neither a mix nor a statement.
bool isBarred(const DraftPhase& phase, const PhaseField* field) {
    return phase.hasOtherWork && (field == nullptr || field->text == &DraftPhase::sql);
}

auto shareOf(auto& phase, const std::string& operation) {
    return std::ranges::find(phase.mix, operation, [](const auto& share) { return share.first; });
}

} // namespace

PhaseModel::PhaseModel(workload::ProfileDraft& draft, std::function<void()> changed,
                       QObject* parent)
    : GridModel(parent), draft_(draft), changed_(std::move(changed)) {}

void PhaseModel::reload() {
    std::vector<DraftPhase> phases = draft_.phases();
    std::vector<std::string> operations = draft_.operations();
    refill(phaseFields.size() + operations.size(), phases.size(), [&] {
        phases_ = std::move(phases);
        operations_ = std::move(operations);
    });
}

void PhaseModel::restart() {
    draft_.restartWorkload();
    reload();
    changed_();
}

void PhaseModel::store(const std::vector<DraftPhase>& phases) {
    draft_.setPhases(phases);
    changed_();
    reload();
}

int PhaseModel::addPhase() {
    std::vector<DraftPhase> phases = phases_;
    phases.push_back({.name = fmt::format("phase {}", phases.size() + 1), .size = "100K"});
    if (!operations_.empty()) {
        phases.back().mix = {{operations_.front(), "1"}};
    }
    store(phases);
    return columnCount() - 1;
}

int PhaseModel::removePhase(int phase) {
    std::vector<DraftPhase> phases = phases_;
    if (phase >= 0) {
        phases.erase(phases.begin() + phase);
    }
    store(phases);
    return phase - 1;
}

int PhaseModel::movePhase(int phase, int step) {
    std::vector<DraftPhase> phases = phases_;
    const bool canMove = phase >= 0 && phase + step >= 0 && phase + step < columnCount();
    if (canMove) {
        std::swap(phases[phase], phases[phase + step]);
    }
    store(phases);
    return canMove ? phase + step : phase;
}

QVariant PhaseModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const DraftPhase& phase = phases_[index.column()];
    const PhaseField* field = fieldAt(index.row());
    if (field != nullptr && field->flag != nullptr) {
        return role == Qt::CheckStateRole
                   ? static_cast<int>(phase.*field->flag ? Qt::Checked : Qt::Unchecked)
                   : QVariant();
    }
    if (role != Qt::DisplayRole && role != Qt::EditRole) {
        return {};
    }
    if (isBarred(phase, field)) {
        return QString("–");
    }
    if (field != nullptr) {
        return QString::fromStdString(phase.*field->text);
    }
    const auto share = shareOf(phase, operations_[index.row() - phaseFields.size()]);
    return QString::fromStdString(share != phase.mix.end() ? share->second : "");
}

QVariant PhaseModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Vertical || role != Qt::DisplayRole || section < 0 ||
        section >= rowCount()) {
        return GridModel::headerData(section, orientation, role);
    }
    const PhaseField* field = fieldAt(section);
    return QString::fromStdString(
        field != nullptr ? field->title : "Mix: " + operations_[section - phaseFields.size()]);
}

bool PhaseModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!flags(index).testFlag(role == Qt::CheckStateRole ? Qt::ItemIsUserCheckable
                                                          : Qt::ItemIsEditable)) {
        return false;
    }
    if (value == data(index, role)) {
        return true;
    }
    DraftPhase& phase = phases_[index.column()];
    if (const PhaseField* field = fieldAt(index.row()); field == nullptr) {
        const std::string& operation = operations_[index.row() - phaseFields.size()];
        const auto share = shareOf(phase, operation);
        (share != phase.mix.end() ? *share : phase.mix.emplace_back(operation, "")).second =
            value.toString().toStdString();
    } else if (field->text != nullptr) {
        phase.*field->text = value.toString().toStdString();
    } else {
        const bool isOn = value.toInt() == Qt::Checked;
        for (DraftPhase& other : phases_) {
            other.isMain = other.isMain && !(isOn && field->flag == &DraftPhase::isMain);
        }
        phase.*field->flag = isOn;
    }
    draft_.setPhases(phases_);
    for (std::size_t i = 0; i < phases_.size(); ++i) {
        phases_[i].origin = i;
    }
    emit dataChanged(index.siblingAtColumn(0), index.siblingAtColumn(columnCount() - 1));
    changed_();
    return true;
}

Qt::ItemFlags PhaseModel::flags(const QModelIndex& index) const {
    if (!index.isValid()) {
        return Qt::NoItemFlags;
    }
    const PhaseField* field = fieldAt(index.row());
    if (isBarred(phases_[index.column()], field)) {
        return Qt::NoItemFlags;
    }
    return GridModel::flags(index) |
           (field != nullptr && field->flag != nullptr ? Qt::ItemIsUserCheckable
                                                       : Qt::ItemIsEditable);
}

} // namespace fernbench::ui
