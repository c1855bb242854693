// Chooses where InnoDB runs: on a private server, or on one of the user's, which can be saved.
#pragma once

#include "harness/settings/settings.h"
#include "harness/targets/api/server_address.h"

#include <QDialog>

#include <optional>

class QRadioButton;

namespace fernbench::ui {

class ServerPage;

class ServerDialog final : public QDialog {
    Q_OBJECT

public:
    ServerDialog(const std::optional<targets::ServerAddress>& current,
                 const workload::Settings& settings, QWidget* parent);

    /// Empty for the private server.
    std::optional<targets::ServerAddress> server() const;
    /// Empty unless it is saved.
    QString savedName() const;

    /// Saves a server that has a name.
    void accept() override;

signals:
    void forgotten(const QString& name);

private:
    QRadioButton* own_;
    ServerPage* page_;
};

} // namespace fernbench::ui
