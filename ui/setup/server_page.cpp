#include "ui/setup/server_page.h"

#include "charts/figure/lettering.h"
#include "harness/targets/mysql/client/client_file.h"
#include "harness/targets/mysql/client/keychain.h"
#include "harness/workspace/preferences.h"
#include "ui/model/background.h"
#include "ui/setup/server_fields.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QVBoxLayout>

namespace fernbench::ui {

using charts::qt;

namespace {

/// A URL in the host's field could carry its password into the preferences.
Status checkAddress(const targets::ServerAddress& address) {
    if (address.host.find_first_of("@/?") != std::string::npos) {
        return invalid("Host takes a name or an address alone, and no URL");
    }
    FB_TRY(targets::ServerAddress::parse(address.url()));
    return {};
}

} // namespace

ServerPage::ServerPage(const std::optional<targets::ServerAddress>& current, Test test)
    : test_(std::move(test)), saved_(makeChoice("Saved")), name_(new QLineEdit),
      fields_(new ServerFields),
      keeps_(new QCheckBox("&Keep the password in the system's keychain")),
      outcome_(plainLabel(Tone::Normal)), problem_(plainLabel(Tone::Problem)) {
    name_->setObjectName("serverName");
    name_->setAccessibleName("Name to save it under");
    name_->setPlaceholderText("A name, to save it");
    keeps_->setObjectName("keeps");
    keeps_->setToolTip("Otherwise it is asked for once in each window.");
    outcome_->setObjectName("outcome");
    problem_->setObjectName("serverProblem");
    QPushButton* forgetter = makeButton("forget", "&Forget…");
    QPushButton* tester = makeButton("test", "&Test the connection");
    auto* top = new QHBoxLayout;
    top->addWidget(saved_, 1);
    top->addWidget(name_, 1);
    top->addWidget(forgetter);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(keeps_, 1);
    bottom->addWidget(tester);
    setMinimumWidth(640);
    auto* column = new QVBoxLayout(this);
    column->addLayout(top);
    column->addWidget(fields_);
    column->addLayout(bottom);
    column->addWidget(outcome_);
    column->addWidget(problem_);

    connect(forgetter, &QPushButton::clicked, this, &ServerPage::forget);
    connect(tester, &QPushButton::clicked, this, &ServerPage::runTest);
    connect(saved_, &QComboBox::activated, this, &ServerPage::takeSaved);
    connect(saved_, &QComboBox::currentTextChanged, forgetter,
            [this, forgetter](const QString& name) {
                forgetter->setEnabled(servers_.contains(name.toStdString()));
            });
    listSaved();
    fields_->setAddress(current.value_or(targets::ServerAddress()));
    for (const auto& [name, known] : servers_) {
        if (current && known.url() == current->url()) {
            saved_->setCurrentText(qt(name));
            name_->setText(qt(name));
        }
    }
}

void ServerPage::tell(const Status& outcome) {
    showText(*outcome_, {});
    showText(*problem_, outcome ? "" : inWindowWords(outcome.error().message));
}

void ServerPage::listSaved() {
    const auto preferences = run::Preferences::load();
    tell(preferences ? Status() : Failure(preferences.error()));
    servers_ = preferences.value_or(run::Preferences()).servers;
    saved_->clear();
    saved_->addItem("A new server");
    for (const auto& [name, known] : servers_) {
        saved_->addItem(qt(name));
    }
    if (QFileInfo::exists(qt(targets::usersClientFile()))) {
        saved_->addItem("From ~/.my.cnf");
    }
}

void ServerPage::takeSaved(int row) {
    const auto saved =
        row > 0 ? servers_.find(saved_->itemText(row).toStdString()) : servers_.end();
    name_->setText(saved != servers_.end() ? qt(saved->first) : "");
    const Result<targets::ServerAddress> found =
        saved != servers_.end() ? saved->second
                                : (row == 0 ? targets::ServerAddress()
                                            : targets::readClientFile(targets::usersClientFile()));
    tell(found ? Status() : Failure(found.error()));
    fields_->setAddress(found.value_or(targets::ServerAddress()));
}

void ServerPage::forget() {
    const QString name = saved_->currentText();
    const auto done = [this, name](const Status& removed) {
        if (removed) {
            listSaved();
            takeSaved(0);
            emit forgotten(name);
        }
        tell(removed);
    };
    openMessage(this, "Forget a server", "Forget " + name + ", and its password in the keychain?",
                "Forget", [this, name, done] {
                    inBackground(
                        this, [name] { return run::Preferences::forgetServer(name.toStdString()); },
                        done);
                });
}

targets::ServerAddress ServerPage::address() const {
    return fields_->address();
}

QString ServerPage::savedName() const {
    return name_->text().trimmed();
}

void ServerPage::runTest() {
    tell({});
    showText(*outcome_, "Connecting…");
    inBackground(
        this,
        [typed = address(), test = test_]() -> Result<std::string> {
            FB_TRY(checkAddress(typed));
            return test(withStoredPassword(typed));
        },
        [this, number = ++tests_](const Result<std::string>& found) {
            if (number == tests_) {
                tell(found ? Status() : Failure(found.error()));
                showText(*outcome_, qt(found.value_or("")).trimmed());
            }
        });
}

void ServerPage::save(const std::function<void()>& then) {
    const auto write = [typed = address(), name = savedName().toStdString(),
                        keeps = keeps_->isChecked()]() -> Status {
        FB_TRY(checkAddress(typed));
        FB_TRY(name.empty() ? Status() : run::Preferences::saveServer(name, typed));
        return keeps && !typed.password.empty()
                   ? within("untick the keychain to go on without it", targets::keepPassword(typed))
                   : Status();
    };
    inBackground(this, write, [this, then](const Status& saved) {
        tell(saved);
        if (saved) {
            then();
        }
    });
}

} // namespace fernbench::ui
