#include "harness/run/worker.h"

#include "harness/results/storage/encoding.h"
#include "harness/run/channel.h"
#include "harness/run/outbox.h"
#include "harness/targets/process/scratch_folder.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

namespace fernbench::run {
namespace {

using results::State;
using targets::Descriptor;

constexpr std::chrono::milliseconds pollPeriod{50};

/// How long a stopped worker may take. On a user's server it still has a schema to drop.
Duration stopPatience(const Request& request) {
    return std::chrono::seconds(request.server || !request.keptStore.empty() ? 120 : 2);
}

struct Order {
    Request request; ///< With one target.
    std::string scratch;
    std::string schemaName;
    bool onlyRecovers = false;
};

/// Calls `field` for each part of an order that is not in the request's own encoding.
template <typename Field>
void forEachPart(Order& order, const Field& field) {
    field("keep", order.request.keptStore);
    field("scratch", order.scratch);
    field("schema", order.schemaName);
    field("recover", order.onlyRecovers);
    if (auto& server = order.request.server) {
        field("user", server->user);
        field("password", server->password);
        field("host", server->host);
        field("port", server->port);
        field("socket", server->socket);
    }
}

std::string encodeOrder(Order order) {
    nlohmann::json json{{"request", order.request.encode()}};
    forEachPart(order, [&](const char* name, const auto& value) { json[name] = value; });
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

Result<Order> decodeOrder(const std::string& bytes) {
    try {
        const nlohmann::json json = nlohmann::json::from_cbor(bytes);
        Order order{FB_TRY(Request::decode(json.at("request").get<std::string>()))};
        if (json.contains("user")) {
            order.request.server.emplace();
        }
        forEachPart(order, [&](const char* name, auto& value) { json.at(name).get_to(value); });
        return order;
    } catch (const nlohmann::json::exception&) {
        return invalid("{} is for Fernbench's own use", workerArgument);
    }
}

void obeyCommands(const std::stop_token& done, Channel& channel, const Order& order,
                  Control& control) {
    while (!done.stop_requested() && !channel.isClosed()) {
        if (const auto command = channel.receive(pollPeriod)) {
            if (const std::size_t equals = command->find('='); equals != std::string::npos) {
                control.change(command->substr(0, equals), command->substr(equals + 1));
            } else {
                (*command == "checkpoint" ? control.checkpoint : control.stop) = true;
            }
        }
    }
    control.stop = true;
    // The parent has gone, so nobody else will end a trial that hangs.
    const TimePoint deadline = systemClock().now() + 5 * stopPatience(order.request);
    while (!done.stop_requested()) {
        if (systemClock().now() > deadline) {
            static_cast<void>(targets::ScratchFolder(order.scratch));
            ::kill(0, SIGKILL);
        }
        std::this_thread::sleep_for(pollPeriod);
    }
}

Status serve(Channel& channel) {
    const Order order = FB_TRY(decodeOrder(channel.receive(std::chrono::seconds(10)).value_or("")));
    const targets::ScratchFolder scratch(order.scratch);
    const workload::Workload workload = FB_TRY(prepare(order.request.experiment));
    const targets::TargetInfo target = FB_TRY(targets::findTarget(order.request.targets.at(0)));
    Control control;
    const std::jthread commands(
        [&](const std::stop_token& done) { obeyCommands(done, channel, order, control); });
    Outbox outbox(channel);
    const targets::TargetSetup setup{workload.profile.settings, order.scratch, order.request.server,
                                     order.request.keptStore, order.schemaName};
    if (order.onlyRecovers) {
        const Result<double> seconds = target.recover(setup);
        outbox.post(
            {{.state = seconds ? State::Finished : State::Failed,
              .message = seconds ? "" : "the store did not recover: " + seconds.error().message,
              .recovery = {.seconds = seconds.value_or(results::absent)}}});
        return {};
    }
    runTrial(workload, order.request.steering, target, setup, control,
             [&](const results::TrialUpdate& update) { outbox.post(update); });
    return {};
}

/// An error means that the worker neither ended properly nor asked to be killed.
Status supervise(const std::string& program, const Order& order, Control& control,
                 const TrialListener& listener) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return fail(ErrorCode::Io, "cannot make a socket: {}", systemMessage(errno));
    }
    Channel channel{Descriptor(ends[0])};
    Descriptor theirs(ends[1]);
    const auto worker =
        FB_TRY(targets::ChildProcess::start({.arguments = {program, std::string(workerArgument)},
                                             .input = theirs.number(),
                                             .output = STDERR_FILENO,
                                             .ownGroup = true}));
    theirs = Descriptor();
    channel.send(encodeOrder(order));

    std::optional<TimePoint> deadline;
    bool isOver = false;
    while (true) {
        if (const auto message = channel.receive(pollPeriod)) {
            const results::TrialUpdate update = FB_TRY(results::decodeTrialUpdate(*message));
            if (update.summary.recovery.awaitsKill) {
                worker->kill();
            }
            isOver = update.summary.state > State::Running || update.summary.recovery.awaitsKill;
            listener(update);
        } else if (channel.isClosed()) {
            break;
        }
        if (control.checkpoint.exchange(false)) {
            channel.send("checkpoint");
        }
        for (const auto& [name, value] : control.takeChanges()) {
            channel.send(fmt::format("{}={}", name, value));
        }
        if (control.stop && !deadline) {
            channel.send("stop");
            deadline = systemClock().now() + stopPatience(order.request);
        }
        if (control.abandon || (deadline && systemClock().now() > *deadline)) {
            worker->kill();
        }
    }
    const bool ended = worker->waitFor(std::chrono::seconds(10));
    return isOver ? Status()
                  : fail(ErrorCode::Io, "the worker {}",
                         ended ? worker->describeEnd() : "stopped answering");
}

/// `last` follows the updates.
Status runAndRecover(const std::string& program, Order order, Control& control,
                     const TrialListener& listener, const results::TrialSummary& last) {
    const auto scratch = FB_TRY(targets::ScratchFolder::create());
    order.scratch = scratch.path();
    FB_TRY(supervise(program, order, control, listener));
    if (!last.recovery.awaitsKill) {
        return {};
    }
    if (control.stop) {
        return fail(ErrorCode::Cancelled, "stopped");
    }
    order.onlyRecovers = true;
    return supervise(program, order, control, [&](const results::TrialUpdate& reopened) {
        results::TrialSummary whole = last;
        whole.state = reopened.summary.state;
        whole.message = reopened.summary.message;
        whole.recovery.seconds = reopened.summary.recovery.seconds;
        whole.recovery.awaitsKill = false;
        listener({whole});
    });
}

} // namespace

int serveAsWorker() {
    // A broken connection is then an error to report. The worker is outside the terminal's group,
    // where a message could otherwise suspend it.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGTTOU, SIG_IGN);
    Channel channel{Descriptor(STDIN_FILENO)};
    if (const Status served = serve(channel); !served) {
        fmt::print(stderr, "fernbench: {}\n", served.error().message);
        return 1;
    }
    return 0;
}

void runInWorker(const std::string& program, const Request& request,
                 const results::TrialSummary& planned, Control& control,
                 const TrialListener& listener) {
    results::TrialSummary last = planned;
    const targets::TargetSetup setup{.server = request.server};
    const TimePoint start = systemClock().now();
    const auto pass = [&](results::TrialUpdate update) {
        update.summary.variation = planned.variation;
        update.summary.repeat = planned.repeat;
        update.summary.wallSeconds = toSeconds(systemClock().now() - start);
        last = update.summary;
        listener(update);
    };
    Order order{request, "", setup.schemaName};
    order.request.targets = {planned.target};
    std::ranges::copy(planned.variation, std::back_inserter(order.request.experiment.changes));
    if (const Status status = runAndRecover(program, order, control, pass, last); !status) {
        last.state = control.stop ? State::Stopped : State::Failed;
        last.message = control.stop ? "" : status.error().message;
        const auto cleanUp = targets::findTarget(last.target)->cleanUp;
        if (const Status cleaned = cleanUp != nullptr ? cleanUp(setup) : Status(); !cleaned) {
            last.message += (last.message.empty() ? "" : "; ") + cleaned.error().message;
        }
        pass({last});
    }
}

} // namespace fernbench::run
