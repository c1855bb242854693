#include "harness/workload/profile_source.h"

#include "engine/base/text.h"
#include "harness/import/schema_file.h"
#include "harness/import/text_file.h"
#include "harness/workload/generators/suggestions.h"
#include "harness/workload/making/profile_draft.h"
#include "harness/workload/making/ycsb_profile.h"

#include <algorithm>
#include <filesystem>

namespace fernbench::workload {
namespace {

constexpr std::string_view firstLaunchProfile = "stalls";

Result<std::string> profileForDump(const std::string& path, const Progress& progress) {
    schema::Schema read = FB_TRY(readDumpFile(path, progress));
    std::erase_if(read.tables, [&](const schema::TableSchema& table) {
        const bool isFull = rowsThatFit(table) == 0;
        if (isFull) {
            read.notices.push_back(fmt::format(
                "table '{}' is left out: a unique key of it has no room for a generated value",
                table.name));
        }
        return isFull;
    });
    if (read.tables.empty()) {
        return invalid("{}", read.notices.back());
    }
    ProfileDraft draft;
    draft.setTitle("The tables of " + stemOf(path));
    draft.setSchema(read);
    return draft.text();
}

Result<std::string> textOfProfileFile(const std::string& path, const Progress& progress) {
    if (isSchemaFile(path)) {
        return within(path, profileForDump(path, progress));
    }
    std::string text = FB_TRY(readTextFile(path));
    if (isYcsbFile(text)) {
        return within(path, profileForYcsb(text, stemOf(path)));
    }
    return text;
}

} // namespace

std::vector<ProfileSource> shippedProfiles() {
    const std::initializer_list<std::pair<const char*, const char*>> texts{
#include "shipped_profiles.inc"
    };
    std::vector<ProfileSource> sources;
    for (const auto& [name, text] : texts) {
        sources.push_back({name, {"run", name}, text});
    }
    std::ranges::sort(sources, {}, [](const ProfileSource& source) {
        return std::pair(source.name != firstLaunchProfile, source.name);
    });
    return sources;
}

Result<ProfileSource> findProfile(const std::string& nameOrPath, const Progress& progress) {
    std::vector<std::string> names;
    for (ProfileSource& shipped : shippedProfiles()) {
        if (shipped.name == nameOrPath) {
            return std::move(shipped);
        }
        names.push_back(shipped.name);
    }
    std::error_code ignored;
    if (nameOrPath.find_first_of("./") == std::string::npos &&
        !std::filesystem::exists(nameOrPath, ignored)) {
        return invalid("there is no profile '{}'; {}", nameOrPath, suggestion(nameOrPath, names));
    }
    return ProfileSource{
        stemOf(nameOrPath), {"run", nameOrPath}, FB_TRY(textOfProfileFile(nameOrPath, progress))};
}

} // namespace fernbench::workload
