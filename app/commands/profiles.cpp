// `fernbench profiles`: lists the shipped profiles, or prints one.
#include "app/options/command_line.h"
#include "app/terminal/text_layout.h"
#include "harness/workload/profile.h"
#include "harness/workload/profile_source.h"

namespace fernbench::app {
namespace {

struct ProfilesOptions {
    std::string name;
};

Result<std::string> profileTable() {
    std::vector<Line> lines;
    for (const workload::ProfileSource& source : workload::shippedProfiles()) {
        std::string title = FB_TRY(workload::readProfile(source.text, source.name)).title;
        lines.push_back({source.name, std::move(title)});
    }
    return aligned(lines);
}

Result<ExitStatus> showProfiles(const ProfilesOptions& options, const Invocation& /*invocation*/) {
    if (options.name.empty()) {
        return print(FB_TRY(profileTable()));
    }
    FB_TRY(writeOutput(FB_TRY(workload::findProfile(options.name)).text));
    return ExitStatus::Done;
}

} // namespace

void addProfilesCommand(CommandLine& line) {
    auto [command, options] = line.add("profiles", "List the shipped profiles", showProfiles);
    command.add_option("NAME", options.name, "Print this one's TOML, to copy and change");
}

} // namespace fernbench::app
