#include "harness/targets/target.h"

#include "engine/base/text.h"
#include "harness/targets/ft_target.h"
#include "harness/targets/mysql/innodb_target.h"

#include <random>
#include <thread>

namespace fernbench::targets {
namespace {

class NullClient final : public Client {
public:
    Result<std::uint64_t> execute(workload::Transaction& /*transaction*/) override { return 0; }
    Status scan(std::size_t /*table*/, const RowVisitor& /*visit*/) override { return {}; }
};

class NullTarget final : public Target {
public:
    void describe(results::TrialSummary& summary) override {
        summary.notes = {"It stores nothing: its rate is the ceiling that making the rows sets."};
    }
    Status createTables(const std::vector<schema::TableSchema>& /*tables*/) override { return {}; }
    Result<std::unique_ptr<Client>> connect() override { return std::make_unique<NullClient>(); }
};

} // namespace

bool Client::pauseToRetry(int attempts) {
    constexpr int attemptLimit = 1000;
    thread_local std::minstd_rand random(std::random_device{}());
    std::this_thread::sleep_for(
        std::chrono::microseconds(random() % (50U << std::min(attempts, 10))));
    return attempts < attemptLimit;
}

std::string newSchemaName() {
    std::random_device random;
    return fmt::format("fernbench_{:08x}{:08x}", random(), random());
}

std::span<const TargetInfo> allTargets() {
    static const std::vector<TargetInfo> targets{
        {"ft", "Fractal tree", {"", "ft"}, true, checkFractalTree, startFractalTree},
        {"innodb",
         "InnoDB",
         {"", "innodb", "server"},
         true,
         checkInnodb,
         startInnodb,
         cleanUpInnodb},
        {"null",
         "Generator alone",
         {""},
         false,
         [](const TargetSetup&) { return Status(); },
         [](const TargetSetup&) -> Result<std::unique_ptr<Target>> {
             return std::make_unique<NullTarget>();
         }},
    };
    return targets;
}

Result<const TargetInfo*> findTarget(std::string_view name) {
    std::vector<std::string> names;
    for (const TargetInfo& target : allTargets()) {
        if (target.name == name) {
            return &target;
        }
        names.emplace_back(target.name);
    }
    return invalid("there is no target '{}'; {}", name, suggestion(name, names));
}

} // namespace fernbench::targets
