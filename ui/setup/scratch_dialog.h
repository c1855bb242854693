// Chooses the folder, and so the disk, for the trials' data.
#pragma once

#include <QDialog>

#include <string>

class QLabel;
class QLineEdit;

namespace fernbench::ui {

/// From the preferences, as they are now.
std::string scratchRoot();

class ScratchDialog final : public QDialog {
    Q_OBJECT

public:
    explicit ScratchDialog(QWidget* parent);

    /// Saves the choice, if a folder can be made there.
    void accept() override;

private:
    std::string chosenRoot() const;
    void showRoom();

    QLineEdit* folder_;
    QLabel* room_;
    QLabel* problem_;
};

} // namespace fernbench::ui
