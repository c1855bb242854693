// Chooses where InnoDB runs: on a private server, or on one of the user's, which can be saved.
#pragma once

#include "engine/base/result.h"
#include "harness/settings/settings.h"
#include "harness/targets/api/server_address.h"

#include <QDialog>

#include <map>
#include <optional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QRadioButton;

namespace fernbench::ui {

class ServerFields;

class ServerDialog final : public QDialog {
    Q_OBJECT

public:
    ServerDialog(const std::optional<targets::ServerAddress>& current, workload::Settings settings,
                 QWidget* parent);

    /// Empty for the private server.
    std::optional<targets::ServerAddress> server() const;
    /// Empty unless it is saved.
    QString savedName() const;

    /// Saves a server that has a name.
    void accept() override;

signals:
    void forgotten(const QString& name);

private:
    QWidget* makeOwnPage();
    void listSaved();
    void takeSaved(int row);
    void forget();
    void test();
    void tell(const Status& outcome);

    workload::Settings settings_;
    QRadioButton* builtIn_;
    QRadioButton* own_;
    QComboBox* saved_;
    QLineEdit* name_;
    ServerFields* fields_;
    QCheckBox* keeps_;
    QLabel* outcome_;
    QLabel* problem_;
    std::map<std::string, targets::ServerAddress> servers_;
    int tests_ = 0; ///< Only the latest is shown.
};

} // namespace fernbench::ui
