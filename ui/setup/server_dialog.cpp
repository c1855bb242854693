#include "ui/setup/server_dialog.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/targets/mysql/user_server.h"
#include "ui/setup/server_page.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QRadioButton>
#include <QVBoxLayout>

namespace fernbench::ui {

using charts::qt;

namespace {

ServerPage::Test inspectionFor(const workload::Settings& settings) {
    return [settings](const targets::ServerAddress& address) -> Result<std::string> {
        const Result<targets::ServerReport> found = targets::inspectServer(address, settings);
        if (!found) {
            return targets::isForbidden(found.error())
                       ? Result<std::string>(
                             "Connected, but only for watching: " + found.error().message + ".")
                       : Failure(found.error());
        }
        return "Connected to " + found->summary + ".\n" + join(found->notes, "\n");
    };
}

} // namespace

ServerDialog::ServerDialog(const std::optional<targets::ServerAddress>& current,
                           const workload::Settings& settings, QWidget* parent)
    : QDialog(parent), own_(new QRadioButton("A server of my &own")),
      page_(new ServerPage(current, inspectionFor(settings))) {
    setWindowTitle("InnoDB server");

    const auto program = targets::PrivateServer::findServerProgram();
    auto* builtIn = new QRadioButton("A &private server");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(builtIn);
    column->addWidget(plainLabel(
        Tone::Muted, program ? qt(*program) +
                                   " is started for each trial, with no network and with settings "
                                   "that match the fractal tree's, and is removed afterwards."
                             : "Not available: " + qt(program.error().message) + "."));
    column->addSpacing(8);
    column->addWidget(own_);
    column->addWidget(plainLabel(Tone::Muted,
                                 "Fernbench shows the name of a new schema, works only there, and "
                                 "drops it afterwards. It changes no global setting."));
    column->addWidget(page_);
    column->addWidget(buttons);

    own_->setObjectName("own");
    (current ? own_ : builtIn)->setChecked(true);
    page_->setEnabled(current.has_value());
    connect(own_, &QRadioButton::toggled, page_, &QWidget::setEnabled);
    connect(page_, &ServerPage::forgotten, this, [this, builtIn](const QString& name) {
        builtIn->setChecked(true);
        emit forgotten(name);
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &ServerDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

std::optional<targets::ServerAddress> ServerDialog::server() const {
    return own_->isChecked() ? std::optional(page_->address()) : std::nullopt;
}

QString ServerDialog::savedName() const {
    return own_->isChecked() ? page_->savedName() : "";
}

void ServerDialog::accept() {
    if (own_->isChecked()) {
        page_->save([this] { QDialog::accept(); });
    } else {
        QDialog::accept();
    }
}

} // namespace fernbench::ui
