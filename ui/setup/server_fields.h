// The parts of a server's address, as a form.
#pragma once

#include "harness/targets/api/server_address.h"

#include <QWidget>

#include <vector>

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace fernbench::ui {

class ServerFields final : public QWidget {
public:
    ServerFields();

    targets::ServerAddress address() const;
    void setAddress(const targets::ServerAddress& address);

private:
    std::vector<std::pair<std::string targets::ServerAddress::*, QLineEdit*>> lines_;
    QSpinBox* port_;
    QComboBox* tls_;
};

} // namespace fernbench::ui
