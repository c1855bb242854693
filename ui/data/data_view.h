// The Data tab: SQL on a store that a run has kept, and the care of that store.
#pragma once

#include "harness/workspace/store_query.h"

#include <QWidget>

#include <atomic>
#include <memory>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;

namespace fernbench::ui {

class RowTable;
class TableListModel;

class DataView final : public QWidget {
    Q_OBJECT

public:
    DataView();
    ~DataView() override { *cancelled_ = true; }

    void openStore(const QString& folder);
    /// Where the next run is to leave its store; empty if it is not to.
    std::string storeToKeep() const;

    // A statement and a run would disturb each other.
    bool isBusy() const { return isBusy_; }
    void setRunUnderWay(bool isUnderWay);

private:
    QWidget* makeCareRow();
    void offerCare();
    QWidget* makeQueryPage();
    void ask(const QString& statement);
    void showAnswer(const Result<run::StoreAnswer>& answer, bool hadStatement);

    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>();
    bool isBusy_ = false;
    QLineEdit* folder_;
    QCheckBox* keeps_;
    QStackedWidget* pages_;
    TableListModel* tables_;
    QPlainTextEdit* statement_;
    QPushButton* execute_;
    QLabel* outcome_;
    QLabel* problem_;
    QLabel* readOnly_;
    RowTable* rows_;
    QWidget* care_;
};

} // namespace fernbench::ui
