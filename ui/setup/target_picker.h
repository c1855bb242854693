// The targets to run: the usual two as boxes, a box that runs both through SQL, and the others in a
// menu.
#pragma once

#include <QWidget>

#include <string>
#include <vector>

class QCheckBox;
class QMenu;
class QToolButton;

namespace fernbench::ui {

/// Each box and each entry has the target's name as its object name.
class TargetPicker final : public QWidget {
    Q_OBJECT

public:
    TargetPicker();
    std::vector<std::string> chosen() const;
    /// These and no others.
    void choose(const std::vector<std::string>& names);

signals:
    void changed();

private:
    QAction* addEntry(const QString& name, const QString& title);
    void askForEngine();
    void followBoxes();
    /// The target that a box stands for now.
    std::string targetOf(const QCheckBox& box) const;

    std::vector<QCheckBox*> boxes_;
    QCheckBox* likeForLike_;
    /// The box of the embedded target, and the entry of its twin.
    QCheckBox* embedded_ = nullptr;
    QAction* served_ = nullptr;
    QMenu* menu_;
    QToolButton* more_;
    QAction* otherEngine_ = nullptr;
};

} // namespace fernbench::ui
