// One of a server's storage engines: its variables, its counters and its limits. What is written
// here serves any engine; those that we know better have a file each.
#pragma once

#include "harness/targets/api/target_info.h"
#include "harness/targets/mysql/engines/probe.h"

namespace fernbench::targets {

class ServerEngine {
public:
    using Words = std::vector<std::string>;

    /// What MariaDB must load for it, and the Debian package that has that.
    struct Plugin {
        std::string name;
        std::string package;
    };
    /// Statements for before and after a `LOAD DATA`; empty for none.
    struct BulkMode {
        std::string before;
        std::string after;
    };
    struct Assignment {
        std::string variable;
        std::string value;    ///< As SQL has it.
        double tolerance = 0; ///< The share by which the server may round it.
    };

    explicit ServerEngine(std::string name, Plugin plugin = {})
        : name_(std::move(name)), plugin_(std::move(plugin)) {}
    virtual ~ServerEngine() = default;

    /// As in `ENGINE=`.
    const std::string& name() const { return name_; }
    const Plugin& plugin() const { return plugin_; }
    /// Adds its own group of settings, and what it can do.
    virtual void describe(TargetInfo& /*target*/) const {}

    // On a private server.

    /// The options that give it the settings, and show it at its best on an SSD.
    virtual Words tuning(const workload::Settings& settings, const ServerFlavour& flavour) const;
    /// Refuses settings that contradict each other, which the server would bend.
    virtual Status check(const workload::Settings& /*settings*/) const { return {}; }
    virtual workload::SettingList liveSettings() const { return {}; }
    /// What gives the running server one of those.
    virtual Assignment assignmentOf(const workload::Settings& /*settings*/,
                                    const workload::SettingInfo& /*which*/) const {
        return {};
    }
    /// Whether its recovery from a kill is timed.
    virtual bool recovers() const { return false; }
    /// Whether its cache is InnoDB's, whose contents the server can carry over a restart.
    virtual bool usesBufferPool() const { return false; }
    virtual bool hasDirectIo(Variables& /*has*/) const { return false; }
    /// It sorts keys and builds trees from below, for one statement alone, and does not check a
    /// secondary index for duplicates.
    virtual BulkMode bulkMode(const ServerFlavour& /*flavour*/) const { return {}; }

    // Making tables.

    virtual std::string_view collation(const ServerFlavour& flavour) const {
        return flavour.collation;
    }
    /// Whether it takes a profile's table as it is: with clustering indexes, and rows of any width.
    virtual bool takesAnyTable() const { return false; }
    /// What follows `ENGINE=` and its name. `Unavailable` if it cannot lay the table out so.
    virtual Result<std::string> tableOptions(const TablePlan& /*table*/,
                                             const TargetSetup& /*setup*/,
                                             const ServerFlavour& /*flavour*/,
                                             Words& /*notes*/) const {
        return "";
    }
    /// The end of a sentence, where the server's own refusal does not say why.
    virtual std::string_view whyRefused(const schema::TableSchema& /*table*/) const { return {}; }

    // Measuring it, and judging the comparison.

    virtual std::unique_ptr<Probe> makeProbe(Connection connection, ProbeSetup setup) const;
    /// Those that bear on its speed. The first is the size of its cache.
    virtual Words variables() const { return {}; }
    /// The variables that each setting of its own group is read back from, by the setting's name.
    virtual std::map<std::string_view, std::string> ownSettings(const Variables& /*has*/) const {
        return {};
    }
    /// Where it changes what it does, by those variables.
    virtual std::vector<results::Threshold> thresholds(const Variables& /*has*/) const {
        return {};
    }
    virtual std::string_view cacheName() const { return "cache"; }
    /// Where those variables, or its nature, differ from the other targets' settings.
    virtual void noteFairness(Words& notes, Variables& has,
                              const workload::Settings& settings) const;
    /// What may slow it on a user's server, of all that server's variables.
    virtual void noteUsersServer(Words& /*notes*/, Variables& /*has*/,
                                 const workload::Settings& /*settings*/) const {}
    /// What would mislead in its figures so far.
    virtual void noteFigures(results::TrialSummary& /*trial*/) const {}

protected:
    /// InnoDB's number for a durability, which MyRocks shares.
    static std::uint64_t flushMode(ft::Durability durability);
    /// For a variable that holds such a number.
    static void noteDurability(Words& notes, const std::string& mode,
                               const workload::Settings& settings);

private:
    std::string name_;
    Plugin plugin_;
};

using ServerEnginePtr = std::shared_ptr<const ServerEngine>;

} // namespace fernbench::targets
