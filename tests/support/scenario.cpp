#include "tests/support/scenario.h"

#include "engine/ft/draft.h"
#include "engine/ft/storage/key_bounds.h"
#include "tests/support/superblock_faults.h"

#include <algorithm>

namespace fernbench::test {
namespace {

constexpr ft::TreeId counterTree{Scenario::treeCount};

std::uint64_t digestOf(const Scenario::Model& model) {
    std::uint64_t digest = 0;
    for (const Contents& contents : model) {
        digest = checksum("next tree", digest);
        for (const auto& [key, value] : contents) {
            digest = checksum(value, checksum(key, digest));
        }
    }
    return digest;
}

} // namespace

Scenario::Scenario(std::uint64_t seed) : random(seed), digests_{digestOf(model)} {
    sim.options.mayOpenReadOnly = false;
    sim.options.fanout = 3 + pick(7);
    sim.options.nodeBytes = 512 << pick(4);
    sim.options.durability = static_cast<ft::Durability>(seed % 3);
    sim.options.pacing = static_cast<ft::Pacing>(seed / 3 % 3);
    sim.options.checkpointInterval = std::chrono::seconds(2 + pick(8));
    sim.options.compression.codec =
        static_cast<ft::Codec>(pick(20) == 0 ? 3 + pick(2) : pick(3)); // Those two are slow.
}

std::string Scenario::key() {
    if (!hasLongKeys || pick(2) == 0) {
        return shortKey();
    }
    const std::size_t length = ft::KeyBounds::keptBytes - 2 + 2 * std::size_t{pick(3)};
    const std::string filler(length, pick(4) == 0 ? '\xff' : '5');
    return pick(3) == 0 ? shortKey() + filler : filler + shortKey();
}

std::string Scenario::shortKey() {
    switch (pick(8)) {
    case 0: {
        const unsigned length = pick(3);
        return std::string(length, pick(2) == 0 ? '\0' : '\xff');
    }
    case 1:
        return fmt::format("a long shared prefix/{}", pick(200));
    case 2:
        return fmt::format("z{:06}", rising_++);
    default:
        return std::to_string(pick(600));
    }
}

ft::KeyRange Scenario::range() {
    std::string from = key();
    return pick(4) > 0 ? ft::keysWithPrefix(
                             from.substr(0, from.size() - std::min<std::size_t>(from.size(), 1)))
                       : ft::KeyRange{std::move(from), key()};
}

ft::WriteBatch Scenario::write(Model& to) {
    ft::WriteBatch batch;
    for (unsigned left = pick(10) == 0 ? 1 + pick(120) : 1 + pick(4); left > 0; --left) {
        const ft::TreeId tree{pick(treeCount)};
        Contents& contents = to[static_cast<std::size_t>(tree)];
        const std::string name = key();
        const unsigned length = pick(60) == 0 ? 700 : pick(20);
        const std::string value(length, static_cast<char>(pick(256)));
        if (const unsigned kind = pick(10); pick(200) == 0) {
            const ft::KeyRange doomed = range();
            batch.eraseRange(tree, doomed);
            std::erase_if(contents,
                          [&](const auto& entry) { return doomed.contains(entry.first); });
        } else if (kind < deleteShare) {
            const auto near = contents.lower_bound(name);
            const std::string doomed = near != contents.end() ? near->first : name;
            batch.erase(tree, doomed);
            contents.erase(doomed);
        } else if (kind % 2 == 0) {
            batch.put(tree, name, value);
            contents[name] = value;
        } else {
            const int amount = static_cast<int>(pick(200)) - 100;
            batch.upsert(tree, name, ft::Upsert(value).add({0, 1}, amount));
            if (auto [row, added] = contents.emplace(name, value); !added && !row->second.empty()) {
                row->second[0] = static_cast<char>(
                    std::clamp(static_cast<unsigned char>(row->second[0]) + amount, 0, 255));
            }
        }
    }
    return batch;
}

Status Scenario::commitDraft(const ft::WriteBatch& first) {
    const bool isAbandoned = pick(3) == 0;
    Model changed = model;
    ft::Draft draft(*sim.store);
    FB_TRY(isAbandoned ? Status() : draft.write(first));
    for (unsigned parts = pick(8); parts > 0; --parts) {
        FB_TRY(draft.write(write(changed)));
        background();
    }
    if (isAbandoned) {
        static_cast<void>(ft::Draft(std::move(draft)));
        return sim.store->commit(first);
    }
    model = changed;
    digests_.back() = digestOf(model);
    return sim.store->awaitDurability(FB_TRY(std::move(draft).submit()));
}

Status Scenario::commit() {
    ft::WriteBatch batch = write(model);
    const bool isFirst = digests_.size() == 1;
    for (std::uint32_t tree = 0; isFirst && tree <= treeCount; ++tree) {
        batch.createTree(ft::TreeId{tree}, {.fixedValueBytes = 2 * tree, .pointReads = tree != 1});
    }
    batch.upsert(counterTree, "", ft::Upsert(Bytes("\0\0\0\1", 4)).add({0, 4}, 1));
    digests_.push_back(digestOf(model));
    FB_TRY(!isFirst && pick(40) == 0 ? commitDraft(batch) : sim.store->commit(batch));
    acknowledged_ = digests_.size() - 1;
    durable_ = sim.options.durability == ft::Durability::Commit ? acknowledged_ : durable_;
    return {};
}

Status Scenario::checkpoint() {
    FB_TRY(sim.store->checkpoint());
    durable_ = acknowledged_;
    return {};
}

void Scenario::background() {
    sim.clock.advance(std::chrono::milliseconds(pick(300)));
    for (unsigned steps = pick(8); steps > 0; --steps) {
        const std::string task =
            std::array{"ft-flush", "ft-flush", "ft-checkpoint", "ft-log"}[pick(4)];
        durable_ = sim.scheduler.step(task) && task == "ft-log" ? acknowledged_ : durable_;
    }
    if (const unsigned chance = pick(600); chance == 0 && sim.store->optimize()) {
        durable_ = acknowledged_;
    } else if (chance < 10) {
        static_cast<void>(checkpoint());
    }
}

Result<Scenario::Model> Scenario::stored() const {
    Model all;
    const ft::Snapshot snapshot = sim.store->snapshot();
    for (std::uint32_t tree = 0; tree < treeCount && snapshot.hasTree(counterTree); ++tree) {
        all[tree] = FB_TRY(contentsOf(snapshot, ft::TreeId{tree}));
    }
    return all;
}

Status Scenario::checkRecovery(bool powerWasLost) {
    sim.disk.plan({});
    const ft::Snapshot snapshot = sim.store->snapshot();
    const std::string counter =
        snapshot.hasTree(counterTree) ? FB_TRY(snapshot.get(counterTree, "")).value_or("") : "";
    const std::uint64_t commits = loadBigEndian(counter.data(), counter.size());
    model = FB_TRY(stored());
    if (commits < (powerWasLost ? durable_ : acknowledged_)) {
        return invalid("{} commits came back, of {} acknowledged and {} durable", commits,
                       acknowledged_, durable_);
    }
    if (commits >= digests_.size() || digests_[commits] != digestOf(model)) {
        return invalid("the store does not hold what it held after {} commits", commits);
    }
    if (const auto damage = FB_TRY(sim.store->verify()); !damage.empty()) {
        return invalid("{}", damage.front().cause);
    }
    digests_.resize(commits + 1);
    acknowledged_ = durable_ = commits;
    return {};
}

Result<int> surviveCrashes(Scenario& run) {
    int powerLosses = 0;
    bool powerWasLost = false;
    SimulatedDisk& disk = run.sim.disk;
    // Half of the faults are aimed at syncs, around which most can go wrong.
    const auto planFault = [&](unsigned reach) {
        const bool atSync = run.pick(2) == 0;
        const SimulatedDisk::Fault fault{run.pick(atSync ? reach / 8 + 2 : reach), atSync,
                                         run.pick(4) == 0};
        disk.plan(fault);
        return fault;
    };
    const auto crash = [&](bool losesPower) {
        run.sim.kill();
        if (losesPower) {
            disk.losePower(run.random);
            if (run.migrates) {
                turnIntoFormatOne(disk);
            }
            if (run.pick(2) == 0) {
                rotASuperblock(disk, run.pick(2));
            }
            ++powerLosses;
            powerWasLost = true;
        }
    };
    bool droppedPages = false;
    for (unsigned lives = 1 + run.pick(20);; --lives) {
        // After a failed sync, the opening itself is most at risk, up to the sync of what it
        // replayed.
        droppedPages&& run.pick(2) == 0 ? disk.plan({{run.pick(3) + 3, true}})
                                        : void(planFault(20));
        for (; !run.sim.store; planFault(run.pick(2) == 0 ? 20 : 1000)) {
            if (const Status opened = run.sim.open(); !opened && !disk.hasFailed()) {
                return Failure(opened.error());
            } else if (!opened) {
                crash(run.pick(3) > 0);
            }
        }
        FB_TRY(run.checkRecovery(std::exchange(powerWasLost, false)));
        if (lives == 0) {
            return powerLosses;
        }

        const SimulatedDisk::Fault fault = planFault(run.pick(2) == 0 ? 40 : 300);
        for (int commits = 0; commits < 100 && run.commit(); ++commits) {
            run.background();
        }
        droppedPages = fault.isSingle && fault.countsSyncsOnly;
        const bool isCheckpointed = !disk.hasFailed() && run.checkpoint();
        crash(isCheckpointed || (!fault.isSingle && run.pick(4) > 0));
    }
}

} // namespace fernbench::test
