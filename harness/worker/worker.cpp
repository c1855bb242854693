#include "harness/worker/worker.h"

#include "harness/results/visible_text.h"
#include "harness/targets/process/channel.h"
#include "harness/targets/target_list.h"
#include "harness/trial/recovery_step.h"
#include "harness/trial/trial.h"
#include "harness/worker/outbox.h"
#include "harness/worker/protocol.h"
#include "harness/workspace/scratch_folder.h"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace fernbench::run {
namespace {

using results::State;

void obey(Command command, Control& control) {
    switch (command.kind) {
    case Command::Kind::Stop:
        control.stop = true;
        break;
    case Command::Kind::Checkpoint:
        control.checkpoint = true;
        break;
    case Command::Kind::Change:
        control.change(std::move(command.setting), std::move(command.value));
        break;
    }
}

void obeyCommands(const std::stop_token& done, targets::Channel& channel, const Order& order,
                  Control& control) {
    constexpr std::chrono::milliseconds pause{50};
    while (!done.stop_requested() && !channel.isClosed()) {
        if (const auto command = channel.receive(pause)) {
            obey(Command::decode(*command), control);
        }
    }
    control.stop = true;

    // The parent has gone, so nobody else will end a trial that hangs.
    const TimePoint deadline = systemClock().now() + order.stopPatience() +
                               std::chrono::seconds(order.setup.server ? 120 : 10);
    while (!done.stop_requested()) {
        if (systemClock().now() > deadline) {
            static_cast<void>(ScratchFolder(order.setup.scratch));
            ::kill(0, SIGKILL);
        }
        std::this_thread::sleep_for(pause);
    }
}

Status serve(targets::Channel& channel) {
    const Order order =
        FB_TRY(Order::decode(channel.receive(std::chrono::seconds(10)).value_or("")));
    const targets::TargetInfo target = FB_TRY(targets::findTarget(order.target));
    Outbox outbox(channel);
    targets::TargetSetup setup = order.setup;
    setup.onHang = [&] { outbox.postAlarm(); };
    if (order.job == Order::Job::CleanUp) {
        const Status cleaned = target.cleanUp(setup);
        outbox.post({{.message = cleaned ? "" : cleaned.error().message}});
        return {};
    }

    const ScratchFolder scratch(order.setup.scratch);
    workload::Workload workload = FB_TRY(prepare(order.experiment));
    workload.draw = order.staging.draw;
    setup.settings = workload.profile.settings;
    Control control;
    const std::jthread commands(
        [&](const std::stop_token& done) { obeyCommands(done, channel, order, control); });
    if (order.job == Order::Job::Recover) {
        const auto recovery =
            recoverKilledTrial(workload, target, setup, control, !order.staging.isWhole());
        const State otherwise = control.stop ? State::Stopped : State::Failed;
        outbox.post({{.state = recovery ? State::Finished : otherwise,
                      .message = recovery || control.stop ? "" : recovery.error().message,
                      .recovery = recovery.value_or(results::Recovery())}});
        return {};
    }
    runTrial(workload, order.steering, order.staging, target, setup, control,
             [&](const results::TrialUpdate& update) { outbox.post(update); });
    return {};
}

} // namespace

int serveAsWorker() {
    // A broken connection is then an error to report. The worker is outside the terminal's group,
    // where a message could otherwise suspend it.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGTTOU, SIG_IGN);
    targets::Channel channel{targets::Descriptor(STDIN_FILENO)};
    if (const Status served = serve(channel); !served) {
        fmt::print(stderr, "fernbench: {}\n", results::visibleText(served.error().message));
        return 1;
    }
    return 0;
}

} // namespace fernbench::run
