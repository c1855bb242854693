#include "tests/support/simulation.h"

namespace fernbench::test {
namespace {

class ManualTask final : public ft::Task {
public:
    explicit ManualTask(std::function<void()> onEnd) : onEnd_(std::move(onEnd)) {}
    ~ManualTask() override { onEnd_(); }
    void wake() override {}

private:
    std::function<void()> onEnd_;
};

} // namespace

std::unique_ptr<ft::Task> ManualScheduler::start(std::string name, unsigned /*threads*/,
                                                 Step step) {
    const auto entry = steps_.emplace(std::move(name), std::move(step)).first;
    return std::make_unique<ManualTask>([this, entry] { steps_.erase(entry); });
}

void ManualScheduler::stepAny(std::mt19937_64& random) {
    std::next(steps_.begin(), static_cast<std::ptrdiff_t>(random() % steps_.size()))->second();
}

void ManualScheduler::runUntilIdle() {
    for (bool worked = true; worked;) {
        worked = false;
        for (const auto& [name, step] : steps_) {
            worked = step() || worked;
        }
    }
}

Result<Contents> contentsOf(const ft::Snapshot& snapshot, ft::TreeId tree) {
    Contents contents;
    ft::Cursor cursor = FB_TRY(snapshot.scan(tree));
    while (FB_TRY(cursor.next())) {
        if (!contents.empty() && cursor.key() <= contents.rbegin()->first) {
            throw std::runtime_error("a cursor's keys do not rise");
        }
        contents.emplace_hint(contents.end(), cursor.key(), cursor.value());
    }
    return contents;
}

ft::Options tinyOptions() {
    return {.memoryBytes = 64 * kibibyte,
            .nodeBytes = 1024,
            .leafBytes = 512,
            .blockBytes = 128,
            .fanout = 4};
}

Simulation::Simulation() {
    options.fileSystem = &disk;
    options.clock = &clock;
    options.scheduler = &scheduler;
}

Status Simulation::open() {
    store.reset();
    store = FB_TRY(ft::Store::open("store", options));
    return {};
}

void Simulation::kill() {
    disk.plan(SimulatedDisk::Fault{});
    store.reset();
    disk.plan({});
}

void Simulation::createTrees(std::uint32_t count) const {
    ft::WriteBatch batch;
    for (std::uint32_t tree = 0; tree < count; ++tree) {
        batch.createTree(ft::TreeId{tree}, {.fixedValueBytes = 2 * tree, .pointReads = tree != 1});
    }
    must(store->commit(batch));
    must(store->checkpoint());
}

} // namespace fernbench::test
