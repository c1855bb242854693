// The readers of a profile's larger sections. Each needs what the file has above it: tables, then
// parameters and operations, then phases.

#pragma once

#include "harness/workload/profile.h"
#include "harness/workload/toml/profile_section.h"

#include <algorithm>

namespace fernbench::workload {

Result<Operation> readOperation(const Item& item, const Profile& profile);
Result<OwnSql> readOwnSql(const Item& operation);
Result<Condition> readCondition(const Item& item);
/// Adds the phases to the profile.
Status readPhases(const Item& item, Profile& profile);
Result<Published> readPublished(const Item& item, const Profile& profile);
Result<std::vector<results::ReferenceClass>> readLogged(const Item& root);

using Names = std::vector<std::string>;

Result<std::size_t> positionIn(const Names& names, std::string_view what, const std::string& name);
Result<std::size_t> chooseFrom(const Names& names, std::string_view what, const Item& item);
Result<std::uint64_t> parsePositive(std::string_view text);
/// A statement whose parameters the profile has.
Result<SqlText> readSql(const Item& item, const Profile& profile);

template <typename Named>
Names namesOf(const std::vector<Named>& all) {
    Names names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    return names;
}

} // namespace fernbench::workload
