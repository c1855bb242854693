#include "ui/model/generator_model.h"

#include "engine/base/text.h"
#include "harness/workload/generators/suggestions.h"

namespace fernbench::ui {

GeneratorModel::GeneratorModel(workload::ProfileDraft& draft, std::function<void()> changed,
                               QObject* parent)
    : GridModel(parent), draft_(draft), changed_(std::move(changed)) {
    refill(0, Generator + 1, [] {});
}

void GeneratorModel::list(const schema::TableSchema& table) {
    refill(table.columns.size(), Generator + 1, [&] {
        table_ = table.name;
        texts_.clear();
        for (std::size_t row = 0; row < table.columns.size(); ++row) {
            const schema::Column& column = table.columns[row];
            const std::string given = draft_.generator(table.name, column.name);
            texts_.push_back({column.name, excerpt(column.type.toSql()),
                              given.empty() ? workload::defaultGenerator(table, row) : given});
        }
    });
}

QVariant GeneratorModel::data(const QModelIndex& index, int role) const {
    return index.isValid() && (role == Qt::DisplayRole || role == Qt::EditRole)
               ? QString::fromStdString(texts_[index.row()].at(index.column()))
               : QVariant();
}

QVariant GeneratorModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{"Column", "Type", "Generator"}.value(section)
               : GridModel::headerData(section, orientation, role);
}

bool GeneratorModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || index.column() != Generator) {
        return false;
    }
    if (value != data(index, role)) {
        Texts& texts = texts_[index.row()];
        texts[Generator] = value.toString().toStdString();
        draft_.setGenerator(table_, texts[Name], texts[Generator]);
        emit dataChanged(index, index);
        changed_();
    }
    return true;
}

Qt::ItemFlags GeneratorModel::flags(const QModelIndex& index) const {
    return GridModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == Generator);
}

} // namespace fernbench::ui
