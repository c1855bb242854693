// What a user does, for the window's tests: wait, and read and edit the cells of item models.
#pragma once

#include <QAbstractItemModel>
#include <QTest>

#include <functional>
#include <stdexcept>
#include <string>

namespace fernbench::test {

inline void await(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 30'000)) {
        throw std::runtime_error("the window never got there");
    }
}

inline std::string textAt(const QAbstractItemModel* model, int row, int column = 0,
                          int role = Qt::DisplayRole) {
    return model->index(row, column).data(role).toString().toStdString();
}

inline bool typeAt(QAbstractItemModel* model, int row, int column, const QString& text) {
    return model->setData(model->index(row, column), text);
}

inline bool tickAt(QAbstractItemModel* model, int row, int column = 0) {
    return model->setData(model->index(row, column), Qt::Checked, Qt::CheckStateRole);
}

} // namespace fernbench::test
