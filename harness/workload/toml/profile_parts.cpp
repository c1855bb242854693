#include "harness/workload/toml/profile_parts.h"

#include "engine/base/text.h"

namespace fernbench::workload {

Result<std::size_t> positionIn(const Names& names, std::string_view what, const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        return invalid("there is no {} '{}'; {}", what, name, suggestion(name, names));
    }
    return found - names.begin();
}

Result<std::size_t> chooseFrom(const Names& names, std::string_view what, const Item& item) {
    return item.as([&](const std::string& name) { return positionIn(names, what, name); });
}

Result<std::uint64_t> parsePositive(std::string_view text) {
    const std::uint64_t count = FB_TRY(parseCount(text));
    return count > 0 ? Result<std::uint64_t>(count) : invalid("it must be at least 1");
}

Result<SqlText> readSql(const Item& item, const Profile& profile) {
    SqlText sql = FB_TRY(item.as(SqlText::read));
    Names known;
    for (const auto& [name, value] : profile.parameters) {
        known.push_back(name);
    }
    for (const std::string& name : sql.parameters()) {
        FB_TRY(item.check(positionIn(known, "parameter", name)));
    }
    return sql;
}

} // namespace fernbench::workload
