#include "ui/server_dialog.h"

#include "charts/lettering.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/targets/mysql/server_target.h"
#include "ui/appearance.h"
#include "ui/background.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSpinBox>

namespace fernbench::ui {

using charts::qt;

ServerDialog::ServerDialog(const std::optional<targets::ServerAddress>& current, QWidget* parent)
    : QDialog(parent), own_(new QRadioButton("A server of my own")), port_(new QSpinBox),
      outcome_(plainLabel(Tone::Normal)) {
    setWindowTitle("InnoDB server");
    const targets::ServerAddress address = current.value_or(targets::ServerAddress());
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    const auto addLine = [form](const QString& title, const std::string& text) {
        auto* editor = new QLineEdit(qt(text));
        editor->setObjectName(title.toLower());
        form->addRow(title, editor);
        return editor;
    };
    host_ = addLine("Host", address.host);
    port_->setRange(1, 65535);
    port_->setValue(address.port);
    form->addRow("Port", port_);
    socket_ = addLine("Socket", address.socket);
    socket_->setPlaceholderText("A path, in place of the host and port");
    user_ = addLine("User", address.user);
    password_ = addLine("Password", address.password);
    password_->setEchoMode(QLineEdit::Password);
    password_->setPlaceholderText("Kept only until the window closes");
    auto* tester = new QPushButton("Test the connection");
    tester->setObjectName("test");
    tester->setAutoDefault(false);
    form->addRow(QString(), tester);
    outcome_->setObjectName("outcome");

    auto* builtIn = new QRadioButton("A private server");
    const auto program = targets::PrivateServer::findServerProgram();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    fields->setMinimumWidth(420);
    column->addWidget(builtIn);
    column->addWidget(plainLabel(
        Tone::Muted, program ? qt(*program) +
                                   " is started for each trial, with no network and with settings "
                                   "that match the fractal tree's, and is removed afterwards."
                             : "Not available: " + qt(program.error().message) + "."));
    column->addSpacing(8);
    column->addWidget(own_);
    column->addWidget(plainLabel(
        Tone::Muted,
        "Fernbench makes a schema named fernbench_ and 16 random digits, works only there, and "
        "drops it afterwards. It changes no global setting. The connection is not encrypted."));
    column->addWidget(fields);
    column->addWidget(outcome_);
    column->addWidget(buttons);

    own_->setObjectName("own");
    (current ? own_ : builtIn)->setChecked(true);
    fields->setEnabled(current.has_value());
    connect(own_, &QRadioButton::toggled, fields, &QWidget::setEnabled);
    connect(tester, &QPushButton::clicked, this, &ServerDialog::test);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

std::optional<targets::ServerAddress> ServerDialog::server() const {
    if (!own_->isChecked()) {
        return std::nullopt;
    }
    return targets::ServerAddress{user_->text().trimmed().toStdString(),
                                  password_->text().toStdString(),
                                  host_->text().trimmed().toStdString(), port_->value(),
                                  socket_->text().trimmed().toStdString()};
}

void ServerDialog::test() {
    showText(*outcome_, "Connecting…");
    inBackground(
        this, [address = *server()] { return targets::testServer(address); },
        [this](const Result<std::string>& version) {
            showText(*outcome_, version ? "Connected to version " + qt(*version) + "."
                                        : qt(version.error().message));
        });
}

} // namespace fernbench::ui
