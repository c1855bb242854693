// What a kind of target can do, and how one is started. Code above the targets decides by these
// capabilities, and never by a name.
#pragma once

#include "harness/targets/api/server_address.h"
#include "harness/targets/api/target.h"

namespace fernbench::targets {

/// `fernbench_` and sixteen random hexadecimal digits.
std::string newSchemaName();
bool isSchemaName(std::string_view name);

struct TargetSetup {
    workload::Settings settings;
    std::string scratch;                 ///< An empty folder that is removed afterwards.
    std::optional<ServerAddress> server; ///< The user's own, for a target that `usesServer`.
    /// It holds a copy of what an earlier trial's target left, tables and all, which is to be
    /// opened.
    bool isPrepared = false;
    std::string keptStore; ///< In place of the scratch folder, for a target that `keepsStore`.
    std::string schemaName = newSchemaName(); ///< The schema to make on a server.
    std::string program; ///< Fernbench's own, for a target that starts it as a server.
    /// Called from another thread if its server has not answered for the `patience` setting.
    std::function<void()> onHang;
};

struct TargetInfo {
    /// A log of a fixed size, which forces checkpoints as it fills.
    struct FixedLog {
        std::uint64_t workload::Settings::* bytes;
        std::string engine; ///< What a note calls its owner.
    };

    std::string name;
    std::string title;
    /// See `results::TrialSummary::twin`.
    std::string twin;
    /// The groups of settings that apply to it: see `Settings::groupOf`.
    std::vector<std::string_view> settingGroups{""};

    bool storesRows = true;
    bool runsSql = true; ///< Without it, it has no sessions, and skips what is in SQL.
    /// Its SQL is that of engine/mysql, so a `StatementJudge` knows what it can run.
    bool hasOurDialect = false;
    bool hasTransactions = true; ///< Without them, a ROLLBACK undoes nothing.
    bool isDefault = false;      ///< It runs when the user names no target.
    bool keepsStore = false;     ///< It can leave its files for the user to query.
    bool usesServer = false;     ///< It runs on the user's server, if one is named.
    bool isServed = false;       ///< Its clients send SQL over a socket.
    bool timesRecovery = false;  ///< On a user's server it never does.
    /// The setting that times its checkpoints; null if none does.
    Duration workload::Settings::* checkpointInterval = nullptr;
    std::optional<FixedLog> fixedLog;
    /// Roughly the most that its files take for each logical byte. One that compresses holds two
    /// copies for a while.
    double diskPerLogicalByte = 1;
    /// What the tuner searches unless told otherwise, each with its range as `--vary` takes it.
    /// None costs safety or memory.
    results::Choices safeRanges;

    /// Finds what would make `start` fail, without starting anything. `Unavailable` means that the
    /// target is to be skipped.
    std::function<Status(const TargetSetup&)> check = [](const TargetSetup&) { return Status(); };
    std::function<Result<std::unique_ptr<Target>>(const TargetSetup&)> start;
    /// With `usesServer`: removes what a killed trial may have left there.
    Status (*cleanUp)(const TargetSetup&) = nullptr;
    /// For `Kill::WithWorker`: opens what a killed worker left, for its clients to scan.
    Result<std::unique_ptr<Target>> (*reopen)(const TargetSetup&,
                                              const std::vector<schema::TableSchema>&) = nullptr;
    /// The command with which a user starts the same server; null if no command of ours does.
    std::string (*serveCommand)(const workload::Settings&) = nullptr;

    /// Whether a setting applies to it. A profile's parameter applies to all.
    bool takes(std::string_view key) const;
};

} // namespace fernbench::targets
