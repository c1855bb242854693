// What a user asks to be run.
#pragma once

#include "harness/plan/steering.h"
#include "harness/plan/tuning_request.h"
#include "harness/results/record.h"
#include "harness/targets/target_list.h"
#include "harness/workload/experiment.h"
#include "harness/workspace/scratch_folder.h"

namespace fernbench::run {

struct Request {
    /// Who wrote it: this user, the author of a profile's file, or whoever made a bundle.
    enum class Origin { Own, File, Bundle };

    workload::Experiment experiment;
    std::vector<std::string> targets = targets::namesOfTargets(&targets::TargetInfo::isDefault);
    std::optional<targets::ServerAddress> server;
    std::string keptStore;
    Steering steering;
    /// They judge the trials, and change nothing that is measured.
    std::vector<results::Limit> limits;
    /// With it, the settings are the baseline of a search, and the limits are what that must meet.
    std::optional<TuningRequest> tuning;
    std::string runName;
    Origin origin = Origin::File;
    std::string scratchRoot = ScratchFolder::defaultRoot();
    /// Each trial on a server makes it and drops it.
    std::string schemaName = targets::newSchemaName();

    /// The shell command that runs it again. It has no password. Empty for what only the window
    /// and `repeat` can ask for: the tuning of a load, and an inferred profile that has no file.
    std::string command() const;
    /// What is to be measured, without the server, the folders and the names, which belong to one
    /// run.
    std::string encode() const;
    static Result<Request> decode(std::string_view bytes);
    /// What was asked of a past run, with another data file if one is named.
    static Result<Request> of(const results::RunSummary& run, const std::string& dataFile = {});
};

} // namespace fernbench::run
