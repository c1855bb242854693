#include "harness/run/worker.h"

#include "harness/results/encoding.h"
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
};

/// Calls `field` for each part of an order, so that writing and reading cannot disagree.
template <typename Field>
void forEachField(Order& order, const Field& field) {
    workload::Experiment& experiment = order.request.experiment;
    field("name", experiment.profile.name);
    field("command", experiment.profile.command);
    field("text", experiment.profile.text);
    field("changes", experiment.changes);
    field("rows", experiment.rows);
    field("duration", experiment.duration);
    field("seed", experiment.seed);
    field("data", experiment.dataFile);
    field("choices", experiment.fileChoices);
    field("notations", experiment.profile.notations);
    field("targets", order.request.targets);
    field("keep", order.request.keptStore);
    field("scratch", order.scratch);
    field("schema", order.schemaName);
    if (auto& server = order.request.server) {
        field("user", server->user);
        field("password", server->password);
        field("host", server->host);
        field("port", server->port);
        field("socket", server->socket);
    }
}

std::string encodeOrder(Order order) {
    nlohmann::json json;
    forEachField(order, [&](const char* name, const auto& value) { json[name] = value; });
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

Result<Order> decodeOrder(const std::string& bytes) {
    try {
        const nlohmann::json json = nlohmann::json::from_cbor(bytes);
        Order order;
        if (json.contains("user")) {
            order.request.server.emplace();
        }
        forEachField(order, [&](const char* name, auto& value) { json.at(name).get_to(value); });
        return order;
    } catch (const nlohmann::json::exception&) {
        return invalid("{} is for Fernbench's own use", workerArgument);
    }
}

void obeyCommands(const std::stop_token& done, Channel& channel, const Order& order,
                  Control& control) {
    while (!done.stop_requested() && !channel.isClosed()) {
        if (const auto command = channel.receive(pollPeriod)) {
            (*command == "checkpoint" ? control.checkpoint : control.stop) = true;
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
    runTrial(workload, target,
             {workload.profile.settings, order.scratch, order.request.server,
              order.request.keptStore, order.schemaName},
             control, [&](const results::TrialUpdate& update) { outbox.post(update); });
    return {};
}

/// `last` follows the worker's updates. An error means that it did not end properly.
Status supervise(const std::string& program, Request request, const std::string& schemaName,
                 Control& control, const TrialListener& listener, results::TrialSummary& last) {
    const auto scratch = FB_TRY(targets::ScratchFolder::create());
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
    request.targets = {last.target};
    channel.send(encodeOrder({request, scratch.path(), schemaName}));

    std::optional<TimePoint> deadline;
    while (true) {
        if (const auto message = channel.receive(pollPeriod)) {
            const results::TrialUpdate update = FB_TRY(results::decodeTrialUpdate(*message));
            last = update.summary;
            listener(update);
        } else if (channel.isClosed()) {
            break;
        }
        if (control.checkpoint.exchange(false)) {
            channel.send("checkpoint");
        }
        if (control.stop && !deadline) {
            channel.send("stop");
            deadline = systemClock().now() + stopPatience(request);
        }
        if (control.abandon || (deadline && systemClock().now() > *deadline)) {
            worker->kill();
        }
    }
    const bool ended = worker->waitFor(std::chrono::seconds(10));
    if (last.state > State::Running) {
        return {};
    }
    return fail(ErrorCode::Io, "the worker {}",
                ended ? worker->describeEnd() : "stopped answering");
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
    if (const Status status =
            supervise(program, request, setup.schemaName, control, listener, last);
        !status) {
        last.state = control.stop ? State::Stopped : State::Failed;
        last.message = control.stop ? "" : status.error().message;
        const auto cleanUp = targets::findTarget(last.target)->cleanUp;
        if (const Status cleaned = cleanUp != nullptr ? cleanUp(setup) : Status(); !cleaned) {
            last.message += (last.message.empty() ? "" : "; ") + cleaned.error().message;
        }
        listener({last});
    }
}

} // namespace fernbench::run
