// One of the user's servers: a saved one or a typed one, which can be tested, saved and forgotten.
#pragma once

#include "engine/base/result.h"
#include "harness/targets/api/server_address.h"

#include <QWidget>

#include <functional>
#include <map>
#include <optional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace fernbench::ui {

class ServerFields;

class ServerPage final : public QWidget {
    Q_OBJECT

public:
    /// Connects on another thread, and says what it found.
    using Test = std::function<Result<std::string>(const targets::ServerAddress&)>;

    ServerPage(const std::optional<targets::ServerAddress>& current, Test test);

    targets::ServerAddress address() const;
    /// Empty unless it is saved.
    QString savedName() const;

    /// Checks the address, and saves a server that has a name. Calls `then` if that went well.
    void save(const std::function<void()>& then);
    /// Shows a problem, or none.
    void tell(const Status& outcome);

signals:
    void forgotten(const QString& name);

private:
    void listSaved();
    void takeSaved(int row);
    void forget();
    void runTest();

    Test test_;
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
