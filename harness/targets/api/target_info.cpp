#include "harness/targets/api/target_info.h"

#include <algorithm>
#include <random>

namespace fernbench::targets {
namespace {

constexpr std::string_view schemaPrefix = "fernbench_";

} // namespace

std::string newSchemaName() {
    std::random_device random;
    return fmt::format("{}{:08x}{:08x}", schemaPrefix, random(), random());
}

bool isSchemaName(std::string_view name) {
    return name.starts_with(schemaPrefix) && name.size() == schemaPrefix.size() + 16 &&
           name.find_first_not_of("0123456789abcdef", schemaPrefix.size()) ==
               std::string_view::npos;
}

bool TargetInfo::takes(std::string_view key) const {
    return !workload::Settings::isSetting(key) ||
           std::ranges::count(settingGroups, workload::Settings::groupOf(key)) > 0;
}

} // namespace fernbench::targets
