#include "harness/targets/ft_target.h"

#include "engine/table/reading.h"
#include "engine/table/transaction.h"
#include "harness/targets/process/process_figures.h"

#include <unistd.h>

#include <filesystem>

namespace fernbench::targets {
namespace {

using results::Metric;
using workload::Action;

/// Enough to draw any level at the width of a panel.
constexpr std::size_t cellsPerLevel = 256;

ft::Options optionsFrom(const workload::Settings& settings) {
    ft::Options options;
    options.memoryBytes = settings.bytes("memory");
    options.nodeBytes = settings.bytes("ft.node_size");
    options.leafBytes = settings.bytes("ft.leaf_size");
    options.blockBytes = settings.bytes("ft.block_size");
    options.fanout = static_cast<unsigned>(settings.count("ft.fanout"));
    options.checkpointInterval = settings.duration("ft.checkpoint_interval");
    options.pacing =
        settings.text("ft.checkpoint_pacing") == "eager" ? ft::Pacing::Eager : ft::Pacing::Paced;
    options.directIo = settings.isOn("direct_io");
    if (const std::string& durability = settings.text("durability"); durability != "1s") {
        options.durability = durability == "commit" ? ft::Durability::Commit : ft::Durability::None;
    }
    if (const std::string& codec = settings.text("ft.compression"); codec.starts_with("zstd:")) {
        options.compression = {ft::Codec::Zstd, std::stoi(codec.substr(5))};
    } else {
        options.compression.codec = codec == "lz4" ? ft::Codec::Lz4 : ft::Codec::None;
    }
    return options;
}

class FtClient final : public Client {
public:
    FtClient(table::Database& database, const std::vector<table::Table*>& tables,
             table::UpsertMode mode)
        : database_(database), tables_(tables), mode_(mode) {}

    Result<std::uint64_t> execute(workload::Transaction& transaction) override {
        table::Transaction changes(database_);
        std::uint64_t read = 0;
        for (workload::Statement& statement : transaction.statements) {
            for (schema::Row& row : statement.rows) {
                if (workload::writes(statement.step->action)) {
                    FB_TRY(write(changes, *statement.step, row));
                } else {
                    read += FB_TRY(find(*statement.step, row));
                }
            }
        }
        FB_TRY(std::move(changes).commit());
        return read;
    }

    Status scan(std::size_t table, const RowVisitor& visit) override {
        auto cursor = FB_TRY(table::RowCursor::open(database_.store().snapshot(), *tables_[table]));
        while (FB_TRY(cursor.next()) && visit(cursor.row())) {
        }
        return {};
    }

private:
    Status write(table::Transaction& changes, const workload::Step& step, schema::Row& row) const {
        table::Table& table = *tables_[step.table];
        switch (step.action) {
        case Action::Insert:
            return changes.insert(table, row);
        case Action::Upsert:
            return changes.upsert(table, row, step.assignments, mode_);
        case Action::Update:
            return changes.update(table, row, step.assignments);
        default:
            return changes.erase(table, row);
        }
    }

    Result<std::uint64_t> find(const workload::Step& step, schema::Row& row) const {
        const ft::Snapshot snapshot = database_.store().snapshot();
        if (step.action == Action::Get) {
            return FB_TRY(table::readRow(snapshot, *tables_[step.table], row)) ? 1 : 0;
        }
        auto cursor =
            FB_TRY(table::RowCursor::open(snapshot, *tables_[step.table], {step.index, 1, row}));
        std::uint64_t read = 0;
        while (read < step.limit && FB_TRY(cursor.next())) {
            ++read;
        }
        return read;
    }

    table::Database& database_;
    const std::vector<table::Table*>& tables_;
    table::UpsertMode mode_;
};

class FtTarget final : public Target {
public:
    FtTarget(std::unique_ptr<table::Database> database, const TargetSetup& setup)
        : database_(std::move(database)), options_(optionsFrom(setup.settings)),
          mode_(setup.settings.text("ft.upsert") == "read" ? table::UpsertMode::Read
                                                           : table::UpsertMode::Blind),
          isKept_(!setup.keptStore.empty()) {}

    void describe(results::TrialSummary& summary) override {
        summary.takesCheckpointCommand = true;
        summary.peakMemoryBytes = figuresOfProcess(::getpid()).peakResidentBytes;
        summary.notes = {"It is called within the client's process, with no SQL and no socket."};
        if (options_.directIo && !database_->store().statistics().directIo) {
            summary.notes.emplace_back(
                "This file system has no direct I/O, so the kernel's cache helps.");
        }
        const table::UpsertCounts upserts = database_->upsertCounts();
        if (upserts.blind > 0) {
            summary.notes.emplace_back("Upserts were blind: they did not read the row first.");
        }
        if (upserts.read > 0 && mode_ == table::UpsertMode::Blind) {
            summary.notes.emplace_back("Upserts had to read the row on tables with a secondary "
                                       "index, or to add to an inexact or very wide number.");
        }
    }

    Status createTables(const std::vector<schema::TableSchema>& tables) override {
        for (const schema::TableSchema& table : tables) {
            tables_.push_back(FB_TRY(database_->createTable(table)));
        }
        writtenAtStart_ = database_->store().statistics().writtenBytes;
        return {};
    }

    Result<std::unique_ptr<Client>> connect() override {
        return std::make_unique<FtClient>(*database_, tables_, mode_);
    }

    Observation observe() override {
        Observation seen;
        const ft::Statistics figures = database_->store().statistics();
        seen.readings[Metric::DiskBytes] = static_cast<double>(figures.diskBytes);
        seen.readings[Metric::LogBytes] = static_cast<double>(figures.logBytes);
        seen.readings[Metric::WrittenBytes] =
            static_cast<double>(figures.writtenBytes - writtenAtStart_);
        seen.readings[Metric::BufferedBytes] = static_cast<double>(figures.bufferedBytes);
        seen.readings[Metric::MemoryBytes] = figuresOfProcess(::getpid()).residentBytes;
        for (const ft::Event& event : database_->store().takeEvents()) {
            if (event.kind == ft::EventKind::CheckpointBegan) {
                seen.checkpoints.push_back({event.start});
            } else if (event.kind == ft::EventKind::CheckpointEnded) {
                seen.checkpoints.push_back({event.start, event.start + event.duration});
            }
        }
        return seen;
    }

    std::vector<results::IndexShape> shapes() override {
        std::vector<results::IndexShape> all;
        for (const table::Table* table : tables_) {
            const schema::TableSchema& definition = table->schema();
            all.push_back(shapeOf(definition.name + ".PRIMARY", table->rowTree()));
            for (std::size_t i = 0; i < definition.indexes.size(); ++i) {
                all.push_back(shapeOf(definition.name + "." + definition.indexes[i].name,
                                      table->indexTree(i)));
            }
        }
        return all;
    }

    void requestCheckpoint() override { database_->store().requestCheckpoint(); }
    Status drain() override { return database_->store().drain(); }
    Status close() override { return isKept_ ? database_->store().checkpoint() : Status(); }

private:
    results::IndexShape shapeOf(std::string name, ft::TreeId tree) const {
        results::IndexShape picture{std::move(name), true};
        const ft::TreeShape shape = *database_->store().shape(tree);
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
                                 node.flushed ? toSeconds(now - *node.flushed) : results::absent});
            }
            picture.levels.push_back(results::binned(cells, cellsPerLevel));
        }
        return picture;
    }

    std::unique_ptr<table::Database> database_;
    ft::Options options_;
    table::UpsertMode mode_;
    bool isKept_;
    std::vector<table::Table*> tables_;
    std::uint64_t writtenAtStart_ = 0;
};

} // namespace

Status checkFractalTree(const TargetSetup& setup) {
    if (!setup.keptStore.empty()) {
        std::error_code error;
        const std::filesystem::path path = std::filesystem::absolute(setup.keptStore, error) / "";
        if (std::filesystem::exists(setup.keptStore, error) &&
            !(std::filesystem::is_directory(path, error) &&
              std::filesystem::is_empty(path, error))) {
            return invalid("--keep: {} exists already; name a new folder", setup.keptStore);
        }
        if (!std::filesystem::is_directory(path.parent_path().parent_path(), error)) {
            return invalid("--keep: the folder that {} would be in does not exist",
                           setup.keptStore);
        }
    }
    return within("the fractal tree's settings", ft::validate(optionsFrom(setup.settings)));
}

Result<std::unique_ptr<Target>> startFractalTree(const TargetSetup& setup) {
    const std::string directory =
        setup.keptStore.empty() ? setup.scratch + "/store" : setup.keptStore;
    return std::make_unique<FtTarget>(
        FB_TRY(table::Database::open(directory, optionsFrom(setup.settings))), setup);
}

} // namespace fernbench::targets
