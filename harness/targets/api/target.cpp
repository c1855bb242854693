#include "harness/targets/api/target.h"

#include <algorithm>
#include <random>
#include <thread>

namespace fernbench::targets {
namespace {

constexpr std::string_view schemaPrefix = "fernbench_";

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
    return fmt::format("{}{:08x}{:08x}", schemaPrefix, random(), random());
}

bool isSchemaName(std::string_view name) {
    return name.starts_with(schemaPrefix) && name.size() == schemaPrefix.size() + 16 &&
           name.find_first_not_of("0123456789abcdef", schemaPrefix.size()) ==
               std::string_view::npos;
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

bool TargetInfo::takes(std::string_view key) const {
    return !workload::Settings::isSetting(key) ||
           std::ranges::count(settingGroups, workload::Settings::groupOf(key)) > 0;
}

} // namespace fernbench::targets
