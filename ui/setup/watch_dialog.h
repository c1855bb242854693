// Chooses a server of the user's to watch, and for how long.
#pragma once

#include "harness/watch/watch.h"

#include <QDialog>

class QLineEdit;

namespace fernbench::ui {

class ServerPage;

class WatchDialog final : public QDialog {
    Q_OBJECT

public:
    WatchDialog(const std::optional<targets::ServerAddress>& current, QWidget* parent);

    /// Saves a server that has a name.
    void accept() override;

signals:
    void chosen(const fernbench::watch::WatchRequest& request);
    void forgotten(const QString& name);

private:
    ServerPage* page_;
    QLineEdit* duration_;
};

} // namespace fernbench::ui
