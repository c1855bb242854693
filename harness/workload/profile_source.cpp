#include "harness/workload/profile_source.h"

#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "harness/workload/files/csv_inference.h"
#include "harness/workload/files/csv_rows.h"
#include "harness/workload/profile.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace fernbench::workload {
namespace {

constexpr std::string_view firstLaunchProfile = "mixed";

/// The file's name without its extensions.
std::string stemOf(const std::string& path) {
    std::filesystem::path name = std::filesystem::path(path).filename();
    if (name.extension() == ".gz" || name.extension() == ".zst") {
        name = name.stem();
    }
    return name.stem();
}

Result<schema::TableSchema> tableFromSchemaFile(const LoadRequest& request) {
    auto tables = FB_TRY(within(
        request.schemaFile, schema::readCreateTables(FB_TRY(readTextFile(request.schemaFile)))));
    const std::string wanted = request.table.empty() ? stemOf(request.file) : request.table;
    std::vector<std::string> names;
    for (schema::TableSchema& table : tables) {
        if (equalIgnoringCase(table.name, wanted)) {
            return std::move(table);
        }
        names.push_back(table.name);
    }
    if (tables.size() > 1) {
        return invalid("{}: it has no table '{}'; use --table and {}", request.schemaFile, wanted,
                       suggestion("", names));
    }
    tables.front().name = request.table.empty() ? tables.front().name : request.table;
    return std::move(tables.front());
}

/// What was decided about the file, so that the user can see a wrong guess.
std::string describeReading(const CsvTable& file) {
    const std::size_t titles = file.titleCount();
    return fmt::format("{}{}",
                       titles == 0 ? ""
                                   : fmt::format("{} title {} passed over. ", titles,
                                                 titles == 1 ? "line is" : "lines are"),
                       file.header().empty() ? "The first row is read as data."
                                             : "The first row is read as the header.");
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

Result<ProfileSource> findProfile(const std::string& nameOrPath) {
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
    return ProfileSource{stemOf(nameOrPath), {"run", nameOrPath}, FB_TRY(readTextFile(nameOrPath))};
}

Result<ProfileSource> profileForLoad(const LoadRequest& request,
                                     const std::atomic<bool>& cancelled) {
    const bool infers = request.schemaFile.empty();
    std::optional<bool> hasHeader = request.hasHeader;
    schema::TableSchema table = FB_TRY(infers ? inferTable(request.file, hasHeader, cancelled)
                                              : tableFromSchemaFile(request));
    if (infers) {
        table.name = request.table.empty() ? fitName(stemOf(request.file), "data") : request.table;
    }
    ProfileSource source{table.name, {"load", request.file}};
    for (const auto& [option, value] :
         {std::pair("--schema", request.schemaFile), std::pair("--table", request.table)}) {
        if (!value.empty()) {
            source.command.insert(source.command.end(), {option, value});
        }
    }
    for (const std::string& index : request.indexes) {
        FB_TRY(within("the index on " + index, table.addIndex({}, split(index, ','))));
        source.command.insert(source.command.end(), {"--index", index});
    }
    FB_TRY(table.validate());
    CsvRows rows = FB_TRY(CsvRows::open(request.file, table, hasHeader));
    FB_TRY(infers ? Status() : rows.readThrough(cancelled));
    if (request.hasHeader) {
        source.command.emplace_back(*request.hasHeader ? "--header" : "--no-header");
    }
    if (request.isBulk) {
        source.command.emplace_back("--bulk");
    }
    std::ostringstream text;
    text << toml::table{
        {"format", profileFormatVersion},
        {"title",
         fmt::format("Load a file into {} columns of table {}", table.columns.size(), table.name)},
        {"description", describeReading(rows.file())},
        {"schema", table.toSql()},
        {"phases", toml::array{toml::table{{"name", "load"},
                                           {"load", table.name},
                                           {"header", !rows.file().header().empty()},
                                           {"bulk", request.isBulk}}}}};
    source.text = text.str();
    return source;
}

} // namespace fernbench::workload
