// `fernbench targets`: lists the targets.
#include "app/options/command_line.h"
#include "app/terminal/text_layout.h"
#include "harness/targets/target_list.h"

namespace fernbench::app {
namespace {

struct TargetsOptions {};

Result<ExitStatus> listTargets(const TargetsOptions& /*options*/,
                               const Invocation& /*invocation*/) {
    std::vector<Line> lines;
    for (const targets::TargetInfo& target : targets::allTargets()) {
        lines.push_back({target.name, target.title});
    }
    lines.push_back({"engine:NAME", "Any other engine that the server has"});
    return print(aligned(lines));
}

} // namespace

void addTargetsCommand(CommandLine& line) {
    line.add("targets", "List the targets that --target takes", listTargets);
}

} // namespace fernbench::app
