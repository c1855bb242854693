// Reads a query log and then its dump, and shows what they hold: the classes of statement, the
// warnings, and what share of the log each target can run.
#pragma once

#include "harness/replay/own_database.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

#include <QWidget>

#include <optional>

class QLabel;

namespace fernbench::ui {

class DigestModel;
class ProgressLine;

class LogFindings final : public QWidget {
    Q_OBJECT

public:
    explicit LogFindings(std::vector<std::string> targets);

    /// Forgets what no longer holds, and goes on to the next step that the files allow. Returns
    /// whether anything has changed. The speed is not looked at.
    bool follow(const replay::ReplayChoice& wanted);
    // The next `follow` then reads that file again.
    void forgetLog() { read_.log.clear(); }
    void forgetDump() { read_.dump.clear(); }
    void cancel();

    /// What has been read, or is being read.
    const replay::ReplayChoice& files() const { return read_; }
    /// Empty until both files have been read.
    const std::optional<workload::ProfileSource>& replaySource() const { return replay_; }

    /// The sentences on show of what each target can run, with their notes; empty until then.
    const std::vector<std::string>& coverageLines() const { return coverageLines_; }

    void showProblem(std::string_view message);

signals:
    /// `files` has the log's schemas now.
    void logRead();
    void replayReady();

private:
    QWidget* makeClassTable();
    QWidget* makeRemarks();

    void digest();
    void prepareReplay();
    void findCoverage(const workload::Profile& profile);
    /// Shows the error of a result that has one, and tells if it has none.
    template <typename T>
    bool isFine(const Result<T>& result);

    const std::vector<std::string> targets_;
    replay::ReplayChoice read_;
    bool hasDigest_ = false;
    std::optional<workload::ProfileSource> replay_;
    std::vector<std::string> coverageLines_;
    ProgressLine* progress_;
    DigestModel* classes_;
    QLabel* summary_;
    QLabel* warnings_;
    QLabel* coverage_;
    QLabel* notes_;
    QLabel* problem_;
};

} // namespace fernbench::ui
