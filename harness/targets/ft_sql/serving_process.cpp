#include "harness/targets/ft_sql/serving_process.h"

#include "engine/mysql/wire/server.h"
#include "harness/results/storage/encoding.h"
#include "harness/results/storage/packing.h"
#include "harness/targets/ft/ft_store.h"
#include "harness/targets/ft_sql/side_channel.h"
#include "harness/targets/process/channel.h"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace fernbench::targets {
namespace {

struct ServedStore {
    std::unique_ptr<FtStore> store;
    std::unique_ptr<mysql::Instance> instance;
    std::unique_ptr<mysql::Server> server;
};

Result<ServedStore> serveAsOrdered(Bytes argument) {
    const ServeOrder order = FB_TRY(orderIn(argument));
    ServedStore served;
    served.store = FB_TRY(
        FtStore::open(order.store, order.settings,
                      order.createsStore ? FtStore::Opening::Create : FtStore::Opening::Reopen));
    served.instance = std::make_unique<mysql::Instance>(served.store->database(), order.scratch);
    served.server = FB_TRY(mysql::Server::start(*served.instance, {.socketPath = order.socket}));
    return served;
}

Result<std::string> answer(FtStore& store, Question question, Bytes argument) {
    switch (question) {
    case Question::Describe: {
        results::TrialSummary summary;
        store.describe(summary);
        return results::encode(summary);
    }
    case Question::Observe:
        return bytesOf(store.observe());
    case Question::Shapes:
        return results::packShapes(store.shapes(plainIn<std::size_t>(argument)));
    case Question::Inspect:
        return bytesOf(store.inspect());
    case Question::IsHolding:
        return bytesOfPlain(store.checkpointHold().isHolding());
    case Question::HoldBlocksCommits:
        return bytesOfPlain(store.checkpointHold().blocksCommits());
    case Question::WarmCache:
        return bytesOfPlain(FB_TRY(store.warmCache(plainIn<TimePoint>(argument))));
    case Question::Open:
        return invalid("the store is open already");
    case Question::Change:
        FB_TRY(store.change(FB_TRY(settingsIn(argument))));
        break;
    case Question::RequestCheckpoint:
        store.database().store().requestCheckpoint();
        break;
    case Question::ArmHold:
        store.checkpointHold().arm();
        break;
    case Question::ReleaseHold:
        store.checkpointHold().release();
        break;
    case Question::CountWritesFromNow:
        store.countWritesFromNow();
        break;
    case Question::Drain:
        FB_TRY(store.database().store().drain());
        break;
    case Question::Checkpoint:
        FB_TRY(store.database().store().checkpoint());
        break;
    }
    return std::string();
}

void answerAll(FtStore& store, Channel& channel) {
    while (const std::optional<std::string> message = channel.receive()) {
        ByteReader in(*message);
        const auto question = in.fixed<Question>();
        channel.send(bytesOf(answer(store, question, in.rest())));
    }
}

} // namespace

int servePrivately() {
    std::signal(SIGPIPE, SIG_IGN);
    Channel quick{Descriptor(STDIN_FILENO)};
    Channel slow{Descriptor(::dup(STDOUT_FILENO))};
    ::dup2(STDERR_FILENO, STDOUT_FILENO); // So that nothing printed is taken for an answer.

    const std::string first = slow.receive(std::chrono::seconds(10)).value_or("");
    if (!first.starts_with(static_cast<char>(Question::Open))) {
        fmt::print(stderr, "fernbench: {} is for Fernbench's own use\n", privateServeArgument);
        return 1;
    }
    const Result<ServedStore> served = serveAsOrdered(Bytes(first).substr(1));
    slow.send(bytesOf(served ? Result<std::string>(bytesOfPlain(served->store->hasDirectIo()))
                             : Failure(served.error())));
    if (!served) {
        return 1;
    }
    const std::jthread observed([&] { answerAll(*served->store, quick); });
    answerAll(*served->store, slow);
    return 0;
}

} // namespace fernbench::targets
