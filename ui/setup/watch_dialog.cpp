#include "ui/setup/watch_dialog.h"

#include "harness/targets/mysql/client/connection.h"
#include "ui/setup/server_page.h"
#include "ui/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace fernbench::ui {

namespace {

Result<std::string> logInTo(const targets::ServerAddress& address) {
    FB_TRY(targets::Connection::open(address, std::chrono::seconds(10)));
    return std::string("Connected.");
}

} // namespace

WatchDialog::WatchDialog(const std::optional<targets::ServerAddress>& current, QWidget* parent)
    : QDialog(parent), page_(new ServerPage(current, logInTo)), duration_(new QLineEdit) {
    setWindowTitle("Watch a server");
    duration_->setObjectName("watchTime");
    duration_->setAccessibleName("Duration");
    duration_->setPlaceholderText("Until you press Stop; or a time, such as 10m or 12h");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("&Watch", QDialogButtonBox::AcceptRole)->setObjectName("agree");
    auto* form = new QFormLayout;
    form->addRow("&Duration", duration_);
    page_->layout()->setContentsMargins(0, 6, 0, 0);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(
        plainLabel(Tone::Normal,
                   "Records your server under its own load, as a run: its throughput, checkpoint "
                   "age, flushing and stalls. Fernbench only reads its counters, once a second. "
                   "The account needs no privilege but PROCESS."));
    column->addWidget(page_);
    column->addLayout(form);
    column->addWidget(buttons);
    connect(page_, &ServerPage::forgotten, this, &WatchDialog::forgotten);
    connect(buttons, &QDialogButtonBox::accepted, this, &WatchDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void WatchDialog::accept() {
    watch::WatchRequest request{.server = page_->address()};
    if (const std::string typed = duration_->text().trimmed().toStdString(); !typed.empty()) {
        const Result<Duration> time = within("“Duration”", watch::parseWatchTime(typed));
        if (!time) {
            page_->tell(Failure(time.error()));
            return;
        }
        request.duration = *time;
    }
    page_->save([this, request] {
        if (isVisible()) {
            QDialog::accept();
            emit chosen(request);
        }
    });
}

} // namespace fernbench::ui
