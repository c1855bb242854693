#include "harness/worker/supervisor.h"

#include "harness/results/storage/encoding.h"
#include "harness/targets/mysql/connection/connection.h"
#include "harness/targets/mysql/server/user_server.h"
#include "harness/worker/channel.h"
#include "harness/worker/order.h"
#include "harness/worker/worker.h"
#include "harness/workspace/disk_room.h"
#include "harness/workspace/scratch_folder.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace fernbench::run {
namespace {

using results::State;

constexpr std::chrono::milliseconds pollPeriod{50};

struct Worker {
    std::unique_ptr<targets::ChildProcess> process;
    Channel channel;

    static Result<Worker> start(const std::string& program, const Order& order) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            return fail(ErrorCode::Io, "cannot make a socket: {}", systemMessage(errno));
        }
        Channel channel{targets::Descriptor(ends[0])};
        const targets::Descriptor theirs(ends[1]);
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
    Supervisor(const std::string& program, const Request& request,
               const results::TrialSummary& planned, Control& control,
               const TrialListener& listener)
        : program_(program), planned_(planned), control_(control), listener_(listener),
          order_{request}, last_(planned) {
        order_.request.targets = {planned.target};
        std::ranges::copy(planned.variation, std::back_inserter(order_.request.experiment.changes));
    }

    void run() {
        const Status status = runAndRecover();
        if (status) {
            return;
        }
        results::TrialSummary end = last_;
        end.liveSettings.clear();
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

    /// It is marked where the rows stopped coming, if they were coming.
    void endForHang(const std::string& cause) {
        const bool wasWorking = !last_.phases.empty() && !last_.phases.back().isOneOff &&
                                last_.message == last_.phases.back().name;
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
        } else if (summary.state == State::Failed &&
                   targets::meansServerIsGone({ErrorCode::Io, summary.message})) {
            mark(results::Mark::Kind::Fault, "server lost");
        }
        summary.marks.insert(summary.marks.end(), marks_.begin(), marks_.end());
        summary.variation = planned_.variation;
        summary.repeat = planned_.repeat;
        summary.wallSeconds = toSeconds(systemClock().now() - start_);
        listener_(update);
    }

    /// Returns whether it is too late to wait for the worker.
    bool watchDisk() {
        const DiskRoom room = DiskRoom::of(order_.request, planned_);
        if (room.isNearlyFull() && usesLocalDisk(order_.request, planned_)) {
            endBecause(State::Stopped, "disk nearly full", room.describeShortage());
            return room.freeBytes < room.reserve / 2;
        }
        if (const std::string warning = marks_.empty() && usesLocalDisk(order_.request, planned_)
                                            ? room.forecast(last_)
                                            : "";
            !warning.empty()) {
            mark(results::Mark::Kind::Warning, warning);
        }
        return false;
    }

    /// A server may answer others and leave its clients waiting, as behind a lock, a full disk or a
    /// dropped route.
    bool watchClients() {
        const TimePoint now = systemClock().now();
        const results::PhaseSummary* phase = last_.phases.empty() ? nullptr : &last_.phases.back();
        if (last_.isEmbedded || phase == nullptr || phase->isOneOff ||
            last_.message != phase->name || !(last_.progress < 1) ||
            std::exchange(rowsSeen_, phase->rows) != phase->rows) {
            rowsSeenAt_ = now;
            secondsOfLastRows_ = seconds_;
        }
        const Duration limit = 10 * *workload::parseDuration(planned_.settings.at("patience"));
        if (now - rowsSeenAt_ < limit) {
            return false;
        }
        endForHang(
            fmt::format("no transaction ended for {}, which is ten times the 'patience' setting",
                        workload::spellDuration(limit)));
        return true;
    }

    /// An error means that the worker neither ended properly nor asked to be killed.
    Status follow(const TrialListener& listener) {
        Worker worker = FB_TRY(Worker::start(program_, order_));
        std::optional<TimePoint> deadline;
        bool isOver = false;
        while (true) {
            const auto message = worker.channel.receive(pollPeriod);
            if (message && message->empty()) {
                endForHang(
                    fmt::format("the server gave no answer for {}, which is the 'patience' setting",
                                planned_.settings.at("patience")));
                worker.process->kill();
            } else if (message) {
                const results::TrialUpdate update = FB_TRY(results::decodeTrialUpdate(*message));
                if (update.summary.recovery.awaitsKill) {
                    worker.process->kill();
                }
                isOver =
                    update.summary.state > State::Running || update.summary.recovery.awaitsKill;
                listener(update);
            } else if (worker.channel.isClosed()) {
                break;
            }
            if (control_.checkpoint.exchange(false)) {
                worker.channel.send("checkpoint");
            }
            for (const auto& [name, value] : control_.takeChanges()) {
                worker.channel.send(fmt::format("{}={}", name, value));
            }
            const bool isUrgent = !isOver && (watchDisk() || watchClients());
            if ((control_.stop || ending_) && !deadline) {
                worker.channel.send("stop");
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
        const auto scratch = FB_TRY(ScratchFolder::create(order_.request.scratchRoot));
        order_.scratch = scratch.path();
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
            whole.recovery.awaitsKill = false;
            pass({whole});
        });
    }

    /// Has another worker drop the schema from the user's server, which may be slow or hang.
    /// Returns what the user must know of that.
    std::string cleanUp() {
        if (usesLocalDisk(order_.request, planned_)) {
            return {};
        }
        order_.job = Order::Job::CleanUp;
        Result<Worker> worker = Worker::start(program_, order_);
        const TimePoint start = systemClock().now();
        while (worker && !worker->channel.isClosed() &&
               systemClock().now() - start <
                   std::chrono::milliseconds(control_.stop ? 300 : 5000)) {
            if (const auto message = worker->channel.receive(pollPeriod)) {
                return results::decodeTrialUpdate(*message)
                    .value_or(results::TrialUpdate())
                    .summary.message;
            }
        }
        // If trials follow it ends here, or it could drop the schema of the next.
        if (worker && control_.stop) {
            targets::ChildProcess::letGo(std::move(worker->process));
        }
        return targets::mayBeLeft(order_.request.schemaName);
    }

    const std::string& program_;
    const results::TrialSummary& planned_;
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

void runInWorker(const std::string& program, const Request& request,
                 const results::TrialSummary& planned, Control& control,
                 const TrialListener& listener) {
    Supervisor(program, request, planned, control, listener).run();
}

} // namespace fernbench::run
