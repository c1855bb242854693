#include "ui/setup/server_fields.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/file_line.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <algorithm>
#include <array>

namespace fernbench::ui {
namespace {

struct TlsChoice {
    targets::ServerAddress::Tls tls;
    const char* title;
    /// What an empty Authority field means.
    const char* authorityHint;
};

constexpr auto tlsChoices = std::to_array<TlsChoice>({
    {targets::ServerAddress::Tls::Automatic, "Verified, unless on this machine", "The system's"},
    {targets::ServerAddress::Tls::Verify, "VERIFY_IDENTITY: authority and host", "The system's"},
    {targets::ServerAddress::Tls::VerifyAuthority, "VERIFY_CA: authority alone", "Must be given"},
    {targets::ServerAddress::Tls::Required, "REQUIRED: any certificate", "Not used"},
    {targets::ServerAddress::Tls::Off, "DISABLED: not encrypted", "Not used"},
});

} // namespace

ServerFields::ServerFields() : port_(new QSpinBox), tls_(makeChoice("TLS")) {
    using Address = targets::ServerAddress;
    auto* halves = new QHBoxLayout(this);
    halves->setContentsMargins({});
    halves->setSpacing(18);
    auto* form = new QFormLayout;
    halves->addLayout(form, 1);
    const auto addLine = [&](const QString& title, std::string Address::* part, const QString& hint,
                             const QString& filter = {}) {
        QLineEdit* line = lines_.emplace_back(part, new QLineEdit).second;
        line->setObjectName(title.toLower());
        line->setAccessibleName(title);
        line->setPlaceholderText(hint);
        form->addRow(title, filter.isEmpty() ? line : withBrowseButton(line, filter));
        return line;
    };
    addLine("Host", &Address::host, {});
    port_->setObjectName("port");
    port_->setAccessibleName("Port");
    port_->setRange(1, 65535);
    form->addRow("Port", port_);
    addLine("Socket", &Address::socket, "In place of the host and port");
    addLine("User", &Address::user, {});
    addLine("Password", &Address::password, "Stored, or asked for")
        ->setEchoMode(QLineEdit::Password);

    form = new QFormLayout;
    halves->addLayout(form, 1);
    for (const TlsChoice& choice : tlsChoices) {
        tls_->addItem(choice.title);
    }
    tls_->setToolTip(plainTip("The mysql client's ssl-mode: what is checked of the server's "
                              "certificate. No mode falls back to plain text. TLS costs some "
                              "throughput."));
    form->addRow("TLS", tls_);
    const QString filter = "Certificates and keys (*.pem *.crt *.key);;All files (*)";
    QLineEdit* authority =
        addLine("Authority", &Address::caFile, tlsChoices[0].authorityHint, filter);
    connect(tls_, &QComboBox::currentIndexChanged, authority, [authority](int index) {
        authority->setPlaceholderText(tlsChoices.at(index).authorityHint);
    });
    addLine("Certificate", &Address::certificateFile, "None", filter);
    addLine("Key", &Address::keyFile, "None", filter);
}

targets::ServerAddress ServerFields::address() const {
    targets::ServerAddress address{.port = port_->value(),
                                   .tls = tlsChoices.at(tls_->currentIndex()).tls};
    for (const auto& [part, line] : lines_) {
        address.*part =
            (line->echoMode() == QLineEdit::Password ? line->text() : line->text().trimmed())
                .toStdString();
    }
    return address;
}

void ServerFields::setAddress(const targets::ServerAddress& address) {
    port_->setValue(address.port);
    tls_->setCurrentIndex(static_cast<int>(
        std::ranges::find(tlsChoices, address.tls, &TlsChoice::tls) - tlsChoices.begin()));
    for (const auto& [part, line] : lines_) {
        line->setText(charts::qt(address.*part));
    }
}

} // namespace fernbench::ui
