#include "harness/targets/ft_sql/private_serve.h"

#include "harness/targets/ft/ft_store.h"
#include "harness/targets/ft_sql/serving_process.h"
#include "harness/targets/mysql/client/connection.h"

#include <unistd.h>

namespace fernbench::targets {
namespace {

constexpr auto endPatience = std::chrono::minutes(5);

} // namespace

PrivateServe::PrivateServe(const TargetSetup& setup)
    : program_(setup.program), alias_(setup.scratch),
      order_{storeFolderOf(setup), setup.scratch, alias_.path() + "/socket", !setup.isPrepared,
             setup.settings},
      address_{.socket = order_.socket, .isPrivate = true} {}

Result<std::unique_ptr<PrivateServe>> PrivateServe::start(const TargetSetup& setup) {
    std::unique_ptr<PrivateServe> server(new PrivateServe(setup));
    FB_TRY(server->launch());
    return server;
}

Status PrivateServe::launch() {
    {
        auto [quick, input] = FB_TRY(Channel::open());
        auto [slow, output] = FB_TRY(Channel::open());
        process_ =
            FB_TRY(ChildProcess::start({.arguments = {program_, std::string(privateServeArgument)},
                                        .input = input.number(),
                                        .output = output.number(),
                                        .diesWithThread = true}));
        quick_ = std::move(quick);
        slow_ = std::move(slow);
    } // Only once its ends are closed here does its death close the channels.
    hasDirectIo_ = plainIn<bool>(FB_TRY(ask(Question::Open, bytesOf(order_))));
    order_.createsStore = false;
    return {};
}

Failure PrivateServe::loss(Duration patience) {
    const std::lock_guard lock(mutex_);
    return fail(ErrorCode::Io, ErrorKind::ServerLost, "the private server {}",
                process_->waitFor(patience) ? process_->describeEnd() : "stopped answering");
}

Result<std::string> PrivateServe::ask(Question question, Bytes argument) {
    Channel& channel = mayTakeLong(question) ? slow_ : quick_;
    const std::optional<std::string> reply =
        channel.send(bytesOfPlain(question).append(argument)) ? channel.receive() : std::nullopt;
    return reply ? outcomeIn(*reply) : loss(std::chrono::seconds(1));
}

Result<double> PrivateServe::killAndRestart() {
    process_->kill();
    process_->waitFor(endPatience);
    ::unlink(address_.socket.c_str());
    const TimePoint start = systemClock().now();
    FB_TRY(within("the store did not recover", launch()));
    FB_TRY(Connection::open(address_));
    return toSeconds(systemClock().now() - start);
}

Status PrivateServe::shutDown() {
    FB_TRY(ask(Question::Checkpoint));
    quick_ = Channel(Descriptor());
    slow_ = Channel(Descriptor());
    return process_->waitFor(endPatience) && process_->succeeded() ? Status() : loss({});
}

Status PrivateServe::checkRunning() {
    return process_->waitFor({}) ? loss({}) : Status();
}

} // namespace fernbench::targets
