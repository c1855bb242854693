#include "ui/shell/file_opener.h"

#include "charts/figure/lettering.h"
#include "harness/import/option_file.h"
#include "harness/import/query_log/log_reader.h"
#include "harness/import/schema_file.h"
#include "harness/replay/play_options.h"
#include "ui/model/run_store.h"
#include "ui/setup/load_dialog.h"
#include "ui/setup/log_dialog.h"
#include "ui/setup/profile_editor.h"
#include "ui/setup/profile_picker.h"
#include "ui/setup/target_picker.h"
#include "ui/widgets/progress_line.h"
#include "ui/widgets/remembered.h"
#include "ui/widgets/widgets.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>

#include <algorithm>

namespace fernbench::ui {

using charts::qt;

namespace {

// Neither opens a pipe, which would wait for its writer.
bool holdsQueryLog(const QString& path) {
    return QFileInfo(path).isFile() && workload::isQueryLog(path.toStdString());
}

bool holdsDump(const QString& path) {
    return QFileInfo(path).isFile() && (workload::isSchemaFile(path.toStdString()) ||
                                        workload::startsAsSqlDump(path.toStdString()));
}

} // namespace

FileOpener::FileOpener(QWidget& window, ProfilePicker& profiles, const TargetPicker& targets,
                       RunStore& store)
    : QObject(&window), window_(window), profiles_(profiles), targets_(targets), store_(store),
      progress_(new ProgressLine([this] { emit told("The file was not opened"); })) {
    progress_->setObjectName("opening");
    window.setAcceptDrops(true);
    window.installEventFilter(this);
}

FileOpener::Kind FileOpener::kindOf(const QString& path) {
    const QFileInfo file(path);
    QStringList parts = file.fileName().toLower().split('.').mid(1);
    parts.removeAll("gz");
    parts.removeAll("zst");
    const auto isOneOf = [&](const QStringList& suffixes) {
        return !parts.isEmpty() && suffixes.contains(parts.last());
    };
    if (file.isDir() && path.contains('/')) {
        return Kind::Store;
    }
    if (holdsQueryLog(path)) {
        return Kind::Log;
    }
    if (isOneOf({"txt", "out", "log"}) && workload::isSchemaFile(path.toStdString())) {
        return Kind::Profile;
    }
    if (isOneOf({"fernrun", "log", "out"})) {
        return Kind::Runs;
    }
    if (isOneOf({"csv", "tsv", "tbl", "txt"})) {
        return Kind::Data;
    }
    return isOneOf({"cnf", "ini"}) ? Kind::Options : Kind::Profile;
}

bool FileOpener::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    QStringList paths;
    for (const QUrl& url : drop->mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths += url.toLocalFile();
        }
    }
    if (!paths.isEmpty()) {
        drop->setDropAction(Qt::CopyAction); // A move would let the source delete it.
        drop->accept();
    }
    if (event->type() == QEvent::Drop) {
        openDropped(paths);
    }
    return true;
}

// A log goes first, so that its dialog is there to take the dump.
void FileOpener::openDropped(const QStringList& paths) {
    QStringList logs;
    std::ranges::copy_if(paths, std::back_inserter(logs), holdsQueryLog);
    if (logs.size() > 1) {
        emit problemChanged("One log is read at a time. Join several into one file first, the "
                            "oldest at its start.");
        return;
    }
    if (!logs.isEmpty()) {
        openLog(logs.front());
    }
    for (const QString& path : paths) {
        const Kind kind = kindOf(path);
        if (logDialog_ && logDialog_->isVisible() && kind != Kind::Log &&
            (kind != Kind::Options || holdsDump(path))) {
            logDialog_->setDump(path);
        } else if (kind != Kind::Log) {
            openAs(kind, path);
        }
    }
}

void FileOpener::ask(Kind kind) {
    if (kind == Kind::Data) {
        loadData({});
        return;
    }
    if (kind == Kind::Log) {
        openLog(lastLog_);
        return;
    }
    const auto [title, filter] =
        kind == Kind::Profile
            ? std::pair<QString, QString>("Open profile",
                                          "Profiles, schemas and query logs (*.toml *.sql *.sql.gz "
                                          "*.sql.zst *.ddl *.dump *.properties workload* *.log "
                                          "*.log.*)")
            : (kind == Kind::Options
                   ? std::pair<QString, QString>("Take settings", "Option files (*.cnf *.ini)")
                   : std::pair<QString, QString>(
                         "Import a run",
                         "Bundles and sysbench logs (*.fernrun *.log *.txt *.out *.gz)"));
    auto* dialog = new QFileDialog(&window_, title, QFileInfo(recentFiles().value(0)).path(),
                                   filter + ";;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(opened(dialog), &QFileDialog::fileSelected, this, [this, kind](const QString& path) {
        openAs(holdsQueryLog(path) ? Kind::Log : kind, path);
    });
}

void FileOpener::openAs(Kind kind, const QString& path) {
    if (kind != Kind::Log && holdsDump(path)) {
        lastDump_ = path;
    }
    switch (kind) {
    case Kind::Log:
        openLog(path);
        break;
    case Kind::Profile:
        openProfile(path);
        break;
    case Kind::Options:
        tell(takeOptions(path), path);
        break;
    case Kind::Data:
        loadData(path);
        break;
    case Kind::Runs:
        store_.importFile(path.toStdString(),
                          [this, path](const Status& imported) { tell(imported, path); });
        break;
    case Kind::Store:
        emit storeWanted(path);
        break;
    }
}

bool FileOpener::isLarge(const QString& path) {
    constexpr qint64 quicklyReadBytes = 1 << 20;
    return QFileInfo(path).size() > quicklyReadBytes;
}

// A dump may hold gigabytes of rows, which must be read through to reach its last table.
void FileOpener::openProfile(const QString& path, bool thenRuns) {
    constexpr qsizetype longestName = 60;
    const auto take = [this, path, thenRuns](const Result<workload::ProfileSource>& source) {
        const Status status = source ? profiles_.open(*source) : Status(Failure(source.error()));
        tell(status, path);
        if (status && thenRuns) {
            emit runWanted();
        } else if (status && holdsDump(path)) {
            emit told("The form has the dump's tables, with generated rows. To replay a query log "
                      "on its own rows, drop the log too.");
        }
    };
    if (!isLarge(path)) {
        progress_->clear();
        take(workload::findProfile(path.toStdString()));
        return;
    }
    emit problemChanged({});
    progress_->start(
        "Reading " + QFileInfo(path).fileName().left(longestName),
        [name = path.toStdString()](const Progress& progress) {
            return workload::findProfile(name, progress);
        },
        take);
}

void FileOpener::tell(const Status& outcome, const QString& path) {
    if (outcome && QFileInfo(path).isFile()) {
        addRecentFile(path);
    }
    emit problemChanged(outcome ? "" : inWindowWords(outcome.error().message));
}

void FileOpener::editProfile(const workload::Experiment& start) {
    connect(opened(new ProfileEditor(start, &window_)), &ProfileEditor::saved, this,
            [this](const QString& path) { openAs(Kind::Profile, path); });
}

Status FileOpener::takeOptions(const QString& path) {
    const workload::TakenSettings taken =
        FB_TRY(workload::readOptionFile(path.toStdString(), serverIsPrivate));
    const std::vector<std::string> varied = profiles_.form().take(taken.changes);
    openMessage(&window_, "Settings taken", qt(taken.describe(varied)));
    return {};
}

void FileOpener::loadData(const QString& path) {
    connect(opened(new LoadDialog(path, &window_)), &LoadDialog::ready, this,
            [this](const workload::ProfileSource& source, const std::string& file) {
                auto changes = profiles_.form().experiment().changes;
                std::erase_if(changes, [](const auto& change) {
                    return !workload::Settings::isSetting(change.first);
                });
                progress_->clear();
                const Status status = profiles_.open(source, file);
                tell(status, qt(file));
                if (status) {
                    profiles_.form().take(changes);
                    emit runWanted();
                }
            });
}

void FileOpener::openLog(const QString& path) {
    progress_->clear(); // A dump that is being read is the dialog's now.
    if (logDialog_ && logDialog_->isVisible()) {
        logDialog_->setLog(path);
        return;
    }
    LogDialog* dialog = opened(new LogDialog(targets_.chosen(), &window_));
    logDialog_ = dialog;
    dialog->setAcceptDrops(true);
    dialog->installEventFilter(this);
    dialog->setDump(lastDump_);
    dialog->setLog(path);
    connect(dialog, &QDialog::finished, this, [this, dialog] {
        lastLog_ = qt(dialog->choice().log);
        lastDump_ = qt(dialog->choice().dump);
    });
    connect(dialog, &LogDialog::coverageSeen, this, &FileOpener::coverageSeen);
    connect(dialog, &LogDialog::replayChosen, this,
            [this](const workload::ProfileSource& source, const std::string& speed) {
                if (chooseMade(source, "replay")) {
                    profiles_.form().take({{replay::speedParameter, speed}});
                    emit told("The form has the replay. Press Run, or Tune.");
                }
            });
    connect(dialog, &LogDialog::profileMade, this, [this](const workload::ProfileSource& source) {
        if (chooseMade(source, "profile")) {
            emit told("The form has the log's profile. Press Run, or Tune. File > Edit profile "
                      "shows it, and saves it.");
        }
    });
}

bool FileOpener::chooseMade(const workload::ProfileSource& source, const QString& kind) {
    const Status status = profiles_.openMade(source, kind);
    tell(status, qt(source.origin()));
    return status.has_value();
}

} // namespace fernbench::ui
