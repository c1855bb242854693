// `fernbench profiles`: lists the shipped profiles, prints one, or infers one from a query log.
#include "app/options/command_line.h"
#include "app/terminal/percentage.h"
#include "app/terminal/text_layout.h"
#include "harness/import/query_log/log_reader.h"
#include "harness/inference/log_profile.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

namespace fernbench::app {
namespace {

struct ProfilesOptions {
    std::string name;
    std::string dumpFile;
    std::string database;
};

Result<std::string> profileTable() {
    std::vector<Line> lines;
    for (const workload::ProfileSource& source : workload::shippedProfiles()) {
        std::string title = FB_TRY(workload::readProfile(source.text, source.name)).title;
        lines.push_back({source.name, std::move(title)});
    }
    return aligned(lines);
}

Result<ExitStatus> showInferredProfile(const ProfilesOptions& options) {
    const std::string text = FB_TRY(withProgress("Reading", [&](const Progress& progress) {
        return inference::profileForLog({options.name, options.dumpFile, options.database},
                                        progress);
    }));
    const workload::Profile profile = FB_TRY(workload::readProfile(text, options.name));
    for (const std::string& note : profile.notes) {
        say(note);
    }
    FB_TRY(writeOutput(text));
    return ExitStatus::Done;
}

Result<ExitStatus> showProfiles(const ProfilesOptions& options, const Invocation& /*invocation*/) {
    if (!options.dumpFile.empty()) {
        return showInferredProfile(options);
    }
    if (options.name.empty()) {
        return print(FB_TRY(profileTable()));
    }
    if (workload::isQueryLog(options.name)) {
        return invalid("{} is a query log; name a dump of its tables with --schema", options.name);
    }
    FB_TRY(writeOutput(FB_TRY(workload::findProfile(options.name)).text));
    return ExitStatus::Done;
}

} // namespace

void addProfilesCommand(CommandLine& line) {
    auto [command, options] =
        line.add("profiles", "List the shipped profiles, or infer one from a log", showProfiles);
    CLI::Option* name = command.add_option(
        "NAME", options.name, "Print this one's TOML, to copy and change; or a query log");
    CLI::Option* dump =
        command
            .add_option("--schema", options.dumpFile,
                        "A dump from when the log began: print a profile that does as the log did")
            ->type_name("DUMP.sql")
            ->needs(name);
    command
        .add_option("--database", options.database, "The database to take, in place of the busiest")
        ->type_name("NAME")
        ->needs(dump);
}

} // namespace fernbench::app
