#include "harness/targets/target.h"

#include "engine/base/text.h"
#include "harness/targets/ft_target.h"
#include "harness/targets/mysql/server_target.h"
#include "harness/targets/rocksdb/rocks_target.h"

#include <random>
#include <thread>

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

bool Client::pauseToRetry(int attempts) {
    constexpr int attemptLimit = 1000;
    thread_local std::minstd_rand random(std::random_device{}());
    std::this_thread::sleep_for(
        std::chrono::microseconds(random() % (50U << std::min(attempts, 10))));
    retries_ += attempts < attemptLimit ? 1 : 0;
    return attempts < attemptLimit;
}

std::string newSchemaName() {
    std::random_device random;
    return fmt::format("fernbench_{:08x}{:08x}", random(), random());
}

bool isSchemaName(std::string_view name) {
    constexpr std::string_view prefix = "fernbench_";
    return name.starts_with(prefix) && name.size() == prefix.size() + 16 &&
           name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
}

Result<Clients> Target::connectForLoad(std::size_t /*table*/, std::size_t count) {
    Clients clients;
    while (clients.size() < count) {
        clients.push_back(FB_TRY(connect()));
    }
    return clients;
}

Status Target::change(const workload::Settings& /*settings*/, const std::string& name) {
    return fail(ErrorCode::Unsupported, "this target cannot change {} while it runs", name);
}

Result<double> Target::killAndRecover() {
    return fail(ErrorCode::Unsupported, "this target has no process of its own");
}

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
    if (constexpr std::string_view prefix = "engine:"; name.starts_with(prefix)) {
        return serverTarget(FB_TRY(serverEngineNamed(name.substr(prefix.size()))));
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

bool TargetInfo::takes(std::string_view key) const {
    return !workload::Settings::isSetting(key) ||
           std::ranges::count(settingGroups, workload::Settings::groupOf(key)) > 0;
}

} // namespace fernbench::targets
