#include "harness/worker/supervisor.h"

#include "harness/targets/mysql/user_server.h"
#include "harness/targets/process/channel.h"
#include "harness/worker/protocol.h"
#include "harness/workspace/folder_copy.h"
#include "harness/workspace/scratch_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace fernbench::run {
namespace {

using results::State;

constexpr std::chrono::milliseconds pollPeriod{50};
/// For a worker that is too slow to end its server and report.
constexpr std::chrono::milliseconds overduePatience{300};

Status checkStaging(const TrialPlan& plan) {
    const Staging& staging = plan.staging;
    if ((!staging.from.empty() || !staging.to.empty()) &&
        (!plan.usesLocalDisk() || !plan.setup.keptStore.empty())) {
        return invalid("a prepared state is of files in a scratch folder, and not of your own "
                       "server or of a kept store");
    }
    if (!staging.to.empty() && staging.isWhole()) {
        return invalid("a trial that leaves a prepared state must end at its main phase");
    }
    if (std::error_code error;
        !staging.to.empty() && !(std::filesystem::is_directory(staging.to, error) &&
                                 std::filesystem::is_empty(staging.to, error))) {
        return invalid("a prepared state needs an empty folder, which {} is not", staging.to);
    }
    return {};
}

struct Worker {
    std::unique_ptr<targets::ChildProcess> process;
    targets::Channel channel;

    static Result<Worker> start(const std::string& program, const Order& order) {
        auto [channel, theirs] = FB_TRY(targets::Channel::open());
        // One that may outlive this process must not keep its pipes open.
        const targets::Descriptor nowhere(
            order.job == Order::Job::CleanUp ? ::open("/dev/null", O_WRONLY | O_CLOEXEC) : -1);
        const int output = nowhere.number() >= 0 ? nowhere.number() : STDERR_FILENO;
        auto process = FB_TRY(
            targets::ChildProcess::start({.arguments = {program, std::string(workerArgument)},
                                          .input = theirs.number(),
                                          .output = output,
                                          .errors = output,
                                          .ownGroup = true}));
        channel.send(order.encode());
        return Worker{std::move(process), std::move(channel)};
    }
};

class Supervisor {
public:
    Supervisor(const std::string& program, const TrialPlan& plan, Control& control,
               const TrialListener& listener)
        : program_(program), plan_(plan), control_(control), listener_(listener),
          order_{Order::Job::Trial, plan.target.name, plan.experiment,
                 plan.steering,     plan.setup,       plan.staging},
          last_(plan.summary()) {
        order_.setup.program = program;
    }

    void run() {
        if (const Status checked = checkStaging(plan_); !checked) {
            results::TrialSummary refused = last_;
            refused.state = State::Failed;
            refused.message = checked.error().message;
            pass({refused});
            return;
        }
        const Status status = runAndRecover();
        if (!plan_.staging.to.empty() && (!status || ending_ || last_.state != State::Finished)) {
            removeContents(plan_.staging.to);
        }
        if (status) {
            return;
        }
        results::TrialSummary end = last_;
        end.liveSettings.clear();
        end.isInPhase = false;
        end.recovery.awaitsKill = false;
        if (!ending_ && !control_.stop) {
            ending_ = {State::Failed, status.error().message};
        }
        end.state = State::Stopped;
        end.message = cleanUp();
        pass({end});
    }

private:
    /// Why the trial is ended from here, other than at the user's wish.
    struct Ending {
        State state;
        std::string message;
    };

    void mark(results::Mark::Kind kind, std::string text) {
        marks_.push_back({kind, seconds_, std::move(text)});
    }

    void endBecause(State state, std::string label, std::string message) {
        if (!ending_) {
            ending_ = {state, std::move(message)};
            mark(results::Mark::Kind::Fault, std::move(label));
        }
    }

    /// Whether a stream of transactions is due, and not one long statement, a drain or a start.
    bool isTransacting() const { return last_.isInPhase && !last_.phases.back().isOneOff; }

    /// It is marked where the rows stopped coming, if they were coming.
    void endForHang(const std::string& cause) {
        const bool wasWorking = isTransacting();
        seconds_ = wasWorking ? secondsOfLastRows_ : seconds_;
        endBecause(State::Failed, "server hangs",
                   cause + (wasWorking ? "; its rate includes that wait" : ""));
    }

    void pass(results::TrialUpdate update) {
        results::TrialSummary& summary = update.summary;
        seconds_ = update.samples.empty() ? seconds_ : update.samples.back().seconds;
        last_ = summary;
        if (summary.state > State::Running && ending_) {
            summary.state = ending_->state;
            summary.message =
                ending_->message + (summary.message.empty() ? "" : "; " + summary.message);
        } else if (summary.state == State::Failed && summary.lostServer) {
            mark(results::Mark::Kind::Fault, "server lost");
        }
        summary.marks.insert(summary.marks.end(), marks_.begin(), marks_.end());
        summary.variation = plan_.variation;
        summary.repeat = plan_.repeat;
        summary.subjects = plan_.subjects;
        summary.role = plan_.role;
        summary.wallSeconds = toSeconds(systemClock().now() - start_);
        listener_(update);
    }

    /// Returns whether it is too late to wait for the worker.
    bool watchDisk() {
        if (!plan_.usesLocalDisk()) {
            return false;
        }
        const DiskRoom room = plan_.diskRoom();
        if (room.isNearlyFull()) {
            endBecause(State::Stopped, "disk nearly full", room.describeShortage());
            return room.freeBytes < room.reserve / 2;
        }
        if (const std::string warning = marks_.empty() ? room.forecast(last_) : "";
            !warning.empty()) {
            mark(results::Mark::Kind::Warning, warning);
        }
        return false;
    }

    /// A server may answer others and leave its clients waiting, as behind a lock, a full disk or a
    /// dropped route.
    bool watchClients() {
        const TimePoint now = systemClock().now();
        if (last_.isEmbedded || !isTransacting() || !(last_.progress < 1) ||
            std::exchange(rowsSeen_, last_.phases.back().rows) != last_.phases.back().rows) {
            rowsSeenAt_ = now;
            secondsOfLastRows_ = seconds_;
        }
        const Duration limit = 10 * plan_.setup.settings.patience;
        if (now - rowsSeenAt_ < limit) {
            return false;
        }
        endForHang(
            fmt::format("no transaction ended for {}, which is ten times the 'patience' setting",
                        workload::spellDuration(limit)));
        return true;
    }

    /// Returns whether it is too late to wait for the worker.
    bool watchDeadline() {
        const Duration limit = plan_.staging.deadline;
        const Duration taken = systemClock().now() - start_;
        if (limit == Duration::zero() || taken <= limit || control_.stop) {
            return false;
        }
        endBecause(State::Failed, "too slow",
                   "it took over " + formatFigure(toSeconds(limit), results::Unit::Seconds));
        return taken > limit + overduePatience;
    }

    void passCommands(targets::Channel& channel) {
        const bool checkpoint = control_.checkpoint.exchange(false);
        const results::Choices changes = control_.takeChanges();
        if (!plan_.staging.isWhole()) {
            return;
        }
        if (checkpoint) {
            channel.send(Command{Command::Kind::Checkpoint}.encode());
        }
        for (const auto& [name, value] : changes) {
            channel.send(Command{Command::Kind::Change, name, value}.encode());
        }
    }

    /// An error means that the worker neither ended properly nor asked to be killed.
    Status follow(const TrialListener& listener) {
        Worker worker = FB_TRY(Worker::start(program_, order_));
        std::optional<TimePoint> deadline;
        bool isOver = false;
        while (true) {
            if (const auto message = worker.channel.receive(pollPeriod)) {
                const Report report = FB_TRY(Report::decode(*message));
                if (!report.update) {
                    endForHang(fmt::format(
                        "the server gave no answer for {}, which is the 'patience' setting",
                        workload::spellDuration(plan_.setup.settings.patience)));
                    worker.process->kill();
                } else {
                    const results::TrialSummary& summary = report.update->summary;
                    if (summary.recovery.awaitsKill) {
                        worker.process->kill();
                    }
                    isOver = summary.state > State::Running || summary.recovery.awaitsKill;
                    listener(*report.update);
                }
            } else if (worker.channel.isClosed()) {
                break;
            }
            passCommands(worker.channel);
            const bool isUrgent = !isOver && (watchDisk() || watchClients() || watchDeadline());
            if ((control_.stop || ending_) && !deadline) {
                worker.channel.send(Command{Command::Kind::Stop}.encode());
                deadline = systemClock().now() + order_.stopPatience();
            }
            if (control_.abandon || isUrgent || (deadline && systemClock().now() > *deadline)) {
                worker.process->kill();
            }
        }
        const bool ended = worker.process->waitFor(std::chrono::seconds(control_.stop ? 1 : 10));
        if (isOver) {
            return {};
        }
        if (!control_.stop) {
            endBecause(State::Interrupted, "worker died",
                       "the worker " +
                           (ended ? worker.process->describeEnd() : "stopped answering"));
        }
        return fail(ErrorCode::Cancelled, "stopped");
    }

    Status runAndRecover() {
        const auto scratch = FB_TRY(ScratchFolder::create(plan_.scratchRoot));
        order_.setup.scratch = scratch.path();
        FB_TRY(follow([this](const results::TrialUpdate& update) { pass(update); }));
        if (!last_.recovery.awaitsKill) {
            return {};
        }
        if (control_.stop || ending_) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        order_.job = Order::Job::Recover;
        return follow([this](const results::TrialUpdate& reopened) {
            results::TrialSummary whole = last_;
            whole.state = reopened.summary.state;
            whole.message = reopened.summary.message;
            whole.recovery.seconds = reopened.summary.recovery.seconds;
            whole.recovery.rowsChecked = reopened.summary.recovery.rowsChecked;
            whole.recovery.awaitsKill = false;
            pass({whole});
        });
    }

    /// Has another worker drop the schema from the user's server, which may be slow or hang.
    /// Returns what the user must know of that.
    std::string cleanUp() {
        if (plan_.usesLocalDisk()) {
            return {};
        }
        order_.job = Order::Job::CleanUp;
        Result<Worker> worker = Worker::start(program_, order_);
        const TimePoint start = systemClock().now();
        while (worker && !worker->channel.isClosed() &&
               systemClock().now() - start <
                   std::chrono::milliseconds(control_.stop ? 300 : 5000)) {
            if (const auto message = worker->channel.receive(pollPeriod)) {
                return Report::decode(*message)
                    .value_or(Report())
                    .update.value_or(results::TrialUpdate())
                    .summary.message;
            }
        }
        // If trials follow it ends here, or it could drop the schema of the next.
        if (worker && control_.stop) {
            targets::ChildProcess::letGo(std::move(worker->process));
        }
        return targets::mayBeLeft(plan_.setup.schemaName);
    }

    const std::string& program_;
    const TrialPlan& plan_;
    Control& control_;
    const TrialListener& listener_;
    Order order_;
    const TimePoint start_ = systemClock().now();
    results::TrialSummary last_; ///< As the worker told it.
    double seconds_ = 0;         ///< Of the last sample.
    std::vector<results::Mark> marks_;
    double rowsSeen_ = 0;
    TimePoint rowsSeenAt_;
    double secondsOfLastRows_ = 0;
    std::optional<Ending> ending_;
};

} // namespace

void runInWorker(const std::string& program, const TrialPlan& plan, Control& control,
                 const TrialListener& listener) {
    Supervisor(program, plan, control, listener).run();
}

} // namespace fernbench::run
