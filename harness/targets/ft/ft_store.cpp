#include "harness/targets/ft/ft_store.h"

#include "harness/results/format.h"
#include "harness/targets/ft/ft_target.h"
#include "harness/targets/process/process_figures.h"

#include <unistd.h>

namespace fernbench::targets {
namespace {

using results::Metric;
using workload::Settings;

std::optional<results::Wait> waitIn(ft::EventKind kind) {
    switch (kind) {
    case ft::EventKind::WaitedForCheckpoint:
        return results::Wait::Checkpoint;
    case ft::EventKind::WaitedForLogSync:
        return results::Wait::LogSync;
    case ft::EventKind::WaitedForLogWrite:
        return results::Wait::LogWrite;
    case ft::EventKind::WaitedForFlush:
        return results::Wait::FlushDebt;
    case ft::EventKind::WaitedForWriteBack:
        return results::Wait::WriteBack;
    default:
        return std::nullopt;
    }
}

} // namespace

std::string storeFolderOf(const TargetSetup& setup) {
    return setup.keptStore.empty() ? setup.scratch + "/store" : setup.keptStore;
}

FtStore::FtStore(const Settings& settings)
    : options_(ftOptionsFrom(settings)), upsertsRead_(settings.ftUpsertsRead) {
    options_.mayOpenReadOnly = false;
    options_.beforeCheckpointEnds = [this](TimePoint start) { gate_.pass(start); };
}

Result<std::unique_ptr<FtStore>> FtStore::open(const std::string& folder, const Settings& settings,
                                               Opening opening) {
    std::unique_ptr<FtStore> store(new FtStore(settings));
    store->options_.create = opening == Opening::Create;
    store->database_ = FB_TRY(table::Database::open(folder, store->options_));
    return store;
}

workload::SettingList FtStore::liveSettings() {
    return {&settingOf(&Settings::ftCheckpointInterval), &settingOf(&Settings::ftPacing),
            &settingOf(&Settings::ftRecoveryTarget),     &settingOf(&Settings::memoryBytes),
            &settingOf(&Settings::ftCompression),        &settingOf(&Settings::durability)};
}

void FtStore::countWritesFromNow() {
    writtenAtStart_ = database_->store().statistics().writtenBytes;
}

void FtStore::describe(results::TrialSummary& summary) const {
    summary.takesCheckpointCommand = true;
    summary.peakMemoryBytes = figuresOfProcess(::getpid()).peakResidentBytes;
    const bool isDirect = hasDirectIo();
    summary.settingsInEffect["direct_io"] = isDirect ? "on" : "off";
    if (options_.directIo && !isDirect) {
        summary.notes.emplace_back(
            "This file system has no direct I/O, so the kernel's cache helps.");
    }
    if (const std::uint64_t lost = database_->store().statistics().droppedEvents; lost > 0) {
        summary.notes.push_back(fmt::format(
            "{} of its reports of checkpoints and waits were lost, so the charts lack them.",
            lost));
    }
    const table::Statistics counts = database_->statistics();
    if (counts.blindUpserts > 0) {
        summary.notes.emplace_back("Upserts were blind: they did not read the row first.");
    }
    if (counts.upsertsThatRead > 0 && !upsertsRead_) {
        summary.notes.emplace_back("Upserts had to read the row on tables with a secondary "
                                   "index, or to add to an inexact or very wide number.");
    }
    if (counts.upsertsThatRead > 0 && upsertsRead_) {
        summary.notes.emplace_back("Upserts read the row first.");
    }
    if (counts.conflicts > 0) {
        summary.notes.push_back(fmt::format("Transactions gave way {}, in deadlocks or lock waits.",
                                            results::counted(counts.conflicts, "time")));
    }
}

Result<bool> FtStore::warmCache(TimePoint deadline) const {
    const Result<bool> isWhole =
        database_->store().preload([&](double) { return systemClock().now() < deadline; });
    return isWhole || isWhole.error().code != ErrorCode::Cancelled ? isWhole : false;
}

bool FtStore::hasDirectIo() const {
    return database_->store().statistics().directIo;
}

Observation FtStore::observe() {
    Observation seen{.tellsCheckpoints = true};
    const ft::Statistics figures = database_->store().statistics();
    seen.readings[Metric::DiskBytes] = static_cast<double>(figures.diskBytes);
    seen.readings[Metric::LogBytes] = static_cast<double>(figures.logBytes);
    seen.readings[Metric::WrittenBytes] =
        static_cast<double>(figures.writtenBytes - writtenAtStart_);
    seen.readings[Metric::BufferedBytes] = static_cast<double>(figures.bufferedBytes);
    seen.readings[Metric::DirtyPages] =
        100 * static_cast<double>(figures.dirtyBytes) /
        static_cast<double>(database_->store().options().memoryBytes);
    const ProcessFigures process = figuresOfProcess(::getpid());
    seen.readings[Metric::MemoryBytes] = process.residentBytes;
    seen.totals[Metric::Cpu] = process.cpuSeconds;
    seen.totals[Metric::ReadRate] = static_cast<double>(figures.readBytes);
    seen.totals[Metric::WriteRate] = static_cast<double>(figures.writtenBytes);
    seen.totals[Metric::CacheMisses] = static_cast<double>(figures.cacheMisses);
    seen.totals.cacheRequests = static_cast<double>(figures.cacheHits + figures.cacheMisses);
    seen.totals[results::Wait::CacheMiss] = toSeconds(figures.readWait);
    seen.totals[Metric::LogWriteRate] = static_cast<double>(figures.loggedBytes);
    seen.totals[Metric::Syncs] = static_cast<double>(figures.syncs);
    seen.totals[Metric::Ios] = static_cast<double>(figures.reads + figures.writes);
    const table::Statistics locking = database_->statistics();
    seen.totals[Metric::LockWaits] = static_cast<double>(locking.lockWaits);
    seen.totals[results::Wait::Lock] = toSeconds(locking.lockWait);
    for (const ft::Event& event : database_->store().takeEvents()) {
        if (event.kind == ft::EventKind::CheckpointBegan) {
            seen.checkpoints.push_back({event.start});
        } else if (event.kind == ft::EventKind::CheckpointEnded) {
            seen.checkpoints.push_back({event.start, event.start + event.duration});
        } else if (const auto wait = waitIn(event.kind)) {
            seen.waits.push_back(
                {*wait, event.start, event.start + event.duration, toSeconds(event.duration)});
        }
    }
    return seen;
}

std::vector<results::IndexShape> FtStore::shapes(std::size_t cellLimit) {
    std::vector<results::IndexShape> all;
    for (const table::TablePtr& table : database_->tables()) {
        const schema::TableSchema& definition = table->schema();
        all.push_back(shapeOf(definition.name + ".PRIMARY", table->rowTree(), cellLimit));
        for (std::size_t i = 0; i < definition.indexes.size(); ++i) {
            all.push_back(shapeOf(definition.name + "." + definition.indexes[i].name,
                                  table->indexTrees()[i].id, cellLimit));
        }
    }
    return all;
}

std::vector<results::PartSize> FtStore::inspect() {
    std::vector<results::PartSize> parts;
    const auto add = [&](const std::string& table, const std::string& index, ft::TreeId tree) {
        results::PartSize& part = parts.emplace_back(results::PartSize{table, index});
        for (const results::IndexShape shape = shapeOf({}, tree, 1);
             const auto& level : shape.levels) {
            part.bytes += results::totalOf(level).diskBytes;
        }
    };
    for (const table::TablePtr& table : database_->tables()) {
        const schema::TableSchema& definition = table->schema();
        add(definition.name, "", table->rowTree());
        for (std::size_t i = 0; i < definition.indexes.size(); ++i) {
            add(definition.name, definition.indexes[i].name, table->indexTrees()[i].id);
        }
    }
    return parts;
}

Status FtStore::change(const Settings& settings) const {
    return database_->store().changeOptions(ftOptionsFrom(settings));
}

CheckpointHold& FtStore::checkpointHold() {
    gate_.setBlocksCommits(database_->store().options().pacing == ft::Pacing::Blocking);
    return gate_;
}

results::IndexShape FtStore::shapeOf(std::string name, ft::TreeId tree,
                                     std::size_t cellLimit) const {
    results::IndexShape picture{std::move(name), true};
    // A session may have dropped it meanwhile.
    const ft::TreeShape shape = database_->store().shape(tree).value_or(ft::TreeShape());
    const TimePoint now = options_.clock->now();
    const auto real = [](std::uint64_t bytes) { return static_cast<double>(bytes); };
    for (const auto& level : shape.levels) {
        const bool isLeaves = &level == &shape.levels.back();
        std::vector<results::ShapeCell> cells;
        cells.reserve(level.size());
        for (const ft::NodeShape& node : level) {
            cells.push_back({node.start, node.width, 1, real(node.bytes),
                             real(isLeaves ? options_.leafBytes : options_.nodeBytes),
                             real(node.dirtyBytes), real(node.diskBytes), real(node.bytesAbove),
                             node.flushed ? toSeconds(now - *node.flushed) : results::absent,
                             real(node.cachedBytes)});
        }
        picture.levels.push_back(results::binned(cells, cellLimit));
    }
    return picture;
}

} // namespace fernbench::targets
