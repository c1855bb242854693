// The editor's page for the operations that are written in SQL. It can try one once.
#pragma once

#include "harness/plan/control.h"
#include "harness/workload/experiment.h"
#include "harness/workload/making/profile_draft.h"

#include <QWidget>

#include <memory>

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace fernbench::ui {

class CodeEditor;

class TransactionPage final : public QWidget {
    Q_OBJECT

public:
    explicit TransactionPage(workload::ProfileDraft& draft);
    ~TransactionPage() override { trying_->stop = true; }

    /// Takes the transactions from the draft.
    void reload();
    /// Puts what has been typed into the draft.
    Status store();
    /// Null while the draft has a mistake.
    void setWorkload(std::shared_ptr<const workload::Workload> workload);
    /// Marks what stands in that line of the draft's text, and says where it is on this page. Empty
    /// if it is not on show.
    QString markPlaceOf(int line);
    /// A mistake of the transaction on show, without that one's name.
    QString withoutName(QString mistake) const;

signals:
    void typed();
    /// What has been typed should be stored now, and the draft checked.
    void checkWanted();

private:
    QWidget* makeDetails();
    /// Whether all that has been typed is in the draft.
    bool settle();
    void list(const std::string& chosen);
    void choose(int row);
    void tryOnce();

    workload::ProfileDraft& draft_;
    workload::DraftTransaction shown_; ///< As the draft last had it.
    bool hasTyping_ = false;
    std::shared_ptr<const workload::Workload> workload_;
    std::shared_ptr<run::Control> trying_ = std::make_shared<run::Control>();
    std::uint64_t attempts_ = 0;
    QListWidget* names_;
    QPushButton* remove_;
    QLineEdit* name_;
    CodeEditor* statements_;
    CodeEditor* parameters_;
    CodeEditor* outcome_;
    QLabel* hint_;
    QWidget* details_ = nullptr;
};

} // namespace fernbench::ui
