#include "harness/trial/restore_work.h"

#include "engine/base/text.h"
#include "harness/replay/dump_restore.h"
#include "harness/replay/file_mark.h"

#include <future>

namespace fernbench::run {
namespace {

class RestoreWork final : public PhaseWork {
public:
    RestoreWork(std::string name, workload::NamedFile dump,
                std::unique_ptr<targets::SqlSession> session)
        : name_(std::move(name)), dump_(std::move(dump)), session_(std::move(session)) {}
    ~RestoreWork() override { cancel(); }

    void start(TimePoint time) override {
        start_ = time;
        counter_.noteIdle(time);
        work_ = std::async(std::launch::async, [this] { return restore(); });
    }

    bool waitUntil(TimePoint time) override {
        return !work_.valid() || work_.wait_until(time) == std::future_status::ready;
    }

    void stop() override { stopping_ = true; }

    void cancel() override {
        stop();
        if (!waitUntil({})) {
            session_->cancel();
        }
    }

    Tally takeTally() override {
        // Reading the dump, and making its tables, are no stalls.
        Tally tally = counter_.take(isSendingRows_);
        tally.commits = statements_;
        tally.attempts = tally.commits;
        return tally;
    }

    std::optional<double> progress() const override { return progress_.load(); }

    Result<std::vector<results::GroupSummary>> outcome() override {
        Result<replay::RestoreReport> restored = work_.get();
        session_.reset();
        report_ = FB_TRY(std::move(restored));
        if (report_.tables == 0 && !report_.refusedTables.empty()) {
            return fail(ErrorCode::Unavailable, "it can make none of the dump's tables");
        }
        return std::vector<results::GroupSummary>{
            {.name = name_,
             .end = toSeconds(counter_.lastCompletion() - start_),
             .rows = static_cast<double>(rows_)}};
    }

    void addFindings(results::PhaseSummary& phase,
                     std::span<results::OperationFigures> /*operations*/) const override {
        phase.errors = static_cast<double>(report_.refusedStatements);
    }

    std::vector<std::string> notes() const override {
        std::vector<std::string> all = report_.targetNotes;
        std::ranges::copy(losses_.sentences(), std::back_inserter(all));
        return all;
    }

private:
    Result<replay::RestoreReport> restore() {
        const replay::RestoreTarget target{
            .send = [this](std::string_view statement) { return session_->send(statement); },
            .sendRows = [this](std::string_view statement) { return sendRows(statement); },
            .onTable = [this](const std::string& table) { return noteLosses(table); }};
        return replay::restoreDump(dump_, target, [this](double share) {
            progress_ = share;
            return !stopping_;
        });
    }

    Result<targets::SqlReply> sendRows(std::string_view statement) {
        const TimePoint start = systemClock().now();
        counter_.noteIdle(start);
        isSendingRows_ = true;
        Result<targets::SqlReply> reply = session_->send(statement);
        isSendingRows_ = false;
        if (reply && reply->errorNumber == 0) {
            counter_.count(0, {.start = start, .rows = reply->rows});
            rows_ += reply->rows;
            ++statements_;
        }
        return reply;
    }

    /// A table may be made without a part of its definition, such as a foreign key.
    Status noteLosses(const std::string& table) {
        std::vector<std::string> losses;
        const auto note = [&](targets::SqlSession::Cells cells) {
            if (cells.size() == 3 && cells[1] == "1235" && cells[2]) {
                addOnce(losses, *cells[2]);
            }
        };
        FB_TRY(session_->read("SHOW WARNINGS", {.row = note}));
        if (!losses.empty()) {
            losses_.add("It changed the definition of", table, join(losses, ". "));
        }
        return {};
    }

    const std::string name_;
    const workload::NamedFile dump_;
    std::unique_ptr<targets::SqlSession> session_;
    TallyCounter counter_{1};
    TimePoint start_;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> isSendingRows_ = false;
    std::atomic<double> progress_ = 0;
    std::atomic<std::uint64_t> statements_ = 0;
    std::uint64_t rows_ = 0;
    replay::NamesByRemark losses_;
    replay::RestoreReport report_;
    /// Last, so that it is waited for before the rest is destroyed.
    std::future<Result<replay::RestoreReport>> work_;
};

} // namespace

Result<std::unique_ptr<PhaseWork>> restoreWork(const workload::Phase& phase,
                                               targets::Target& target) {
    const workload::NamedFile dump = phase.restores.value_or(workload::NamedFile());
    FB_TRY(replay::checkMarkedSize(dump));
    auto session = FB_TRY(target.openSession({.lockWait = std::chrono::minutes(10)}));
    return std::make_unique<RestoreWork>(phase.name, dump, std::move(session));
}

} // namespace fernbench::run
