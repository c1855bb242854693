// The storage engines of a server that can be targets, and how a table is made in each.
#pragma once

#include "harness/targets/api/target.h"

namespace fernbench::targets {

struct ServerEngine {
    /// What decides its settings, and how it is measured.
    enum class Family { Innodb, Myisam, Aria, Rocks, Other };
    enum class Layout { Plain, Compressed, PageCompressed, Fixed, Partitioned };

    std::string target;
    std::string title;
    std::string name; ///< As in `ENGINE=`.
    Family family = Family::Other;
    Layout layout = Layout::Plain;
    /// What MariaDB must load for it, and the Debian package that has that.
    std::string plugin;
    std::string package;

    bool storesRows() const { return name != "BLACKHOLE"; }
    /// What follows a table's definition. `Unavailable` if the engine cannot lay the table out so.
    Result<std::string> tableOptions(const TablePlan& table, const workload::Settings& settings,
                                     bool isMariaDb) const;
};

std::span<const ServerEngine> serverEngines();
/// For the target `engine:NAME`.
Result<ServerEngine> serverEngineNamed(std::string_view name);

} // namespace fernbench::targets
