// Brings a user's files into the window, whether they are chosen, dropped or named on the command
// line.
#pragma once

#include "engine/base/result.h"
#include "harness/workload/experiment.h"

#include <QObject>
#include <QPointer>

#include <functional>

namespace fernbench::ui {

class LogDialog;
class ProfilePicker;
class ProgressLine;
class RunStore;
class TargetPicker;

class FileOpener final : public QObject {
    Q_OBJECT

public:
    enum class Kind { Profile, Options, Data, Log, Runs, Store };

    /// It takes the files that are dropped on the window.
    FileOpener(QWidget& window, ProfilePicker& profiles, const TargetPicker& targets,
               RunStore& store);

    /// A query log by its contents, and the others by their names, but a text file may hold a
    /// schema. Whatever is none of the others is taken for a profile.
    static Kind kindOf(const QString& path);

    /// Whether it is too large to read without showing progress.
    static bool isLarge(const QString& path);

    void open(const QString& path) { openAs(kindOf(path), path); }
    /// With `thenRuns` it ends in `runWanted`, if the profile could be opened.
    void openProfile(const QString& path, bool thenRuns = false);
    void ask(Kind kind);
    void editProfile(const workload::Experiment& start);

    /// Shows the reading of a large file. The window must give it a place.
    ProgressLine* progress() const { return progress_; }

    /// Whether an option file's other variables can be taken too.
    bool serverIsPrivate = true;

signals:
    /// Empty once a file has been opened.
    void problemChanged(const QString& text);
    /// The chosen profile is to be run now, as one that loads the user's data is.
    void runWanted();
    /// What to do next, for the status line.
    void told(const QString& text);
    void coverageSeen(const std::vector<std::string>& lines);
    void storeWanted(const QString& folder);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void openDropped(const QStringList& paths);
    void openAs(Kind kind, const QString& path);
    void tell(const Status& outcome, const QString& path);
    Status takeOptions(const QString& path);
    void loadData(const QString& path);
    void openLog(const QString& path);
    /// Whether it could be chosen.
    bool chooseMade(const workload::ProfileSource& source, const QString& kind);

    QWidget& window_;
    ProfilePicker& profiles_;
    const TargetPicker& targets_;
    RunStore& store_;
    ProgressLine* progress_;
    QPointer<LogDialog> logDialog_;
    /// Those last opened, for when the other one follows.
    QString lastLog_;
    QString lastDump_;
};

} // namespace fernbench::ui
