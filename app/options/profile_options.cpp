#include "app/options/profile_options.h"

#include "app/options/past_runs.h"
#include "engine/base/text.h"
#include "harness/results/storage/bundle.h"

namespace fernbench::app {
namespace {

Result<results::RunSummary> pastRun(const ProfileOptions& options, const std::string& historyPath) {
    if (options.namesBundle()) {
        std::vector<results::Run> runs = FB_TRY(results::readBundle(options.source));
        if (runs.size() > 1) {
            return invalid("{} holds {} runs; import it, and repeat one by its number",
                           options.source, runs.size());
        }
        runs.front().summary.isImported = true;
        return runs.front().summary;
    }
    results::History history = FB_TRY(results::History::open(historyPath));
    return FB_TRY(history.summaryOf(FB_TRY(runNumber(options.source, history)))).summary;
}

} // namespace

void ProfileOptions::addTo(CLI::App& command, CommandLine& line, const char* sourceName,
                           const char* sourceHelp) {
    command.add_option(sourceName, source, sourceHelp)->required();
    command.add_option("--data", dataFile, "The file for a profile that loads one")
        ->type_name("FILE");
    shared.addTo(command, line);
    addFileOptions(command, fileChoices);
}

bool ProfileOptions::namesBundle() const {
    return lowered(source).ends_with(".fernrun");
}

Result<run::Request> ProfileOptions::profileRequest() const {
    run::Request request{{.dataFile = dataFile}};
    request.experiment.profile = FB_TRY(workload::findProfile(source));
    return request;
}

Result<run::Request> ProfileOptions::pastRequest(const std::string& historyPath) const {
    const results::RunSummary past = FB_TRY(pastRun(*this, historyPath));
    if (shared.places.server.empty() && past.namedServer) {
        say("That run used a server of its user's. Without --server, this one uses the private "
            "server.");
    }
    return run::Request::of(past, dataFile);
}

Status ProfileOptions::applyTo(run::Request& request, const run::Control& control) const {
    std::ranges::copy(fileChoices, std::back_inserter(request.experiment.fileChoices));
    return shared.applyTo(request, control);
}

} // namespace fernbench::app
