// Brings a user's files into the window, whether they are chosen, dropped or named on the command
// line.
#pragma once

#include "engine/base/result.h"
#include "harness/workload/experiment.h"

#include <QObject>

#include <functional>

namespace fernbench::ui {

class ProfilePicker;
class RunStore;

class FileOpener final : public QObject {
    Q_OBJECT

public:
    enum class Kind { Profile, Options, Data, Runs, Store };

    /// It takes the files that are dropped on the window.
    FileOpener(QWidget& window, ProfilePicker& profiles, RunStore& store);

    /// By its name, but a text file may hold a schema. Whatever is none of the others is taken for
    /// a profile.
    static Kind kindOf(const QString& path);

    void open(const QString& path) { openAs(kindOf(path), path); }
    void ask(Kind kind);
    void editProfile(const workload::Experiment& start);

    /// Whether an option file's other variables can be taken too.
    bool serverIsPrivate = true;

signals:
    /// Empty once a file has been opened.
    void problemChanged(const QString& text);
    /// The chosen profile now loads the user's data.
    void loadWanted();
    void storeWanted(const QString& folder);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void openAs(Kind kind, const QString& path);
    void openProfile(const QString& path);
    void tell(const Status& outcome, const QString& path);
    Status takeOptions(const QString& path);
    void loadData(const QString& path);

    QWidget& window_;
    ProfilePicker& profiles_;
    RunStore& store_;
};

} // namespace fernbench::ui
