// Chooses where InnoDB runs: on a private server, or on the user's own.
#pragma once

#include "harness/targets/mysql/server_address.h"

#include <QDialog>

#include <optional>

class QLabel;
class QLineEdit;
class QRadioButton;
class QSpinBox;

namespace fernbench::ui {

class ServerDialog final : public QDialog {
    Q_OBJECT

public:
    ServerDialog(const std::optional<targets::ServerAddress>& current, QWidget* parent);

    /// Empty for the private server.
    std::optional<targets::ServerAddress> server() const;

private:
    void test();

    QRadioButton* own_;
    QLineEdit* host_;
    QSpinBox* port_;
    QLineEdit* socket_;
    QLineEdit* user_;
    QLineEdit* password_;
    QLabel* outcome_;
};

} // namespace fernbench::ui
