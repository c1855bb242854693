// All the targets, by their names.
#include "engine/base/text.h"
#include "harness/targets/api/target.h"
#include "harness/targets/ft/ft_target.h"
#include "harness/targets/mysql/server_target.h"
#include "harness/targets/rocksdb/rocks_target.h"

namespace fernbench::targets {
namespace {

class NullClient final : public Client {
public:
    Result<std::uint64_t> execute(workload::Transaction& /*transaction*/) override { return 0; }
    Status scan(std::size_t /*table*/, const RowVisitor& /*visit*/) override { return {}; }
    Result<results::Answer> runSql(const std::string& /*statement*/, bool /*writes*/) override {
        return results::Answer();
    }
    Status addIndexes(std::size_t /*table*/) override { return {}; }
};

class NullTarget final : public Target {
public:
    void describe(results::TrialSummary& summary) override {
        summary.notes = {"It stores nothing: its rate is the ceiling that making the rows sets."};
    }
    Status createTables(const std::vector<TablePlan>& /*tables*/) override { return {}; }
    Result<std::unique_ptr<Client>> connect() override { return std::make_unique<NullClient>(); }
};

} // namespace

std::span<const TargetInfo> allTargets() {
    static const std::vector<TargetInfo> targets = [] {
        std::vector<TargetInfo> all{{"ft",
                                     "Fractal tree",
                                     {"", "ft"},
                                     true,
                                     checkFractalTree,
                                     startFractalTree,
                                     nullptr,
                                     recoverFractalTree}};
        std::ranges::transform(serverEngines(), std::back_inserter(all), serverTarget);
        all.push_back(rocksDbTarget());
        all.push_back({"null",
                       "Generator alone",
                       {""},
                       false,
                       [](const TargetSetup&) { return Status(); },
                       [](const TargetSetup&) -> Result<std::unique_ptr<Target>> {
                           return std::make_unique<NullTarget>();
                       }});
        return all;
    }();
    return targets;
}

Result<TargetInfo> findTarget(std::string_view name) {
    if (constexpr std::string_view enginePrefix = "engine:"; name.starts_with(enginePrefix)) {
        return serverTarget(FB_TRY(serverEngineNamed(name.substr(enginePrefix.size()))));
    }
    std::vector<std::string> names;
    for (const TargetInfo& target : allTargets()) {
        if (target.name == name) {
            return target;
        }
        names.push_back(target.name);
    }
    names.emplace_back("engine:NAME");
    return invalid("there is no target '{}'; {}", name, suggestion(name, names));
}

} // namespace fernbench::targets
