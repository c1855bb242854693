#include "harness/tuning/space/answer_file.h"

#include "engine/base/text.h"
#include "harness/import/option_file.h"
#include "harness/plan/shell_word.h"
#include "harness/plan/trial_settings.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/visible_text.h"
#include "harness/targets/mysql/my_cnf.h"
#include "harness/tuning/space/changed_profile.h"
#include "harness/tuning/space/dial.h"

namespace fernbench::tuning {
namespace {

using results::TargetTuning;
using workload::Settings;
using Sentences = std::vector<std::string>;

/// Each on lines of its own. A bundle's text cannot end the comment.
std::string commentOf(const Sentences& sentences) {
    constexpr std::size_t width = 96;
    std::string text;
    for (const std::string& sentence : sentences) {
        std::string rest = results::visibleLine(sentence);
        const bool isItem = rest.starts_with(' ');
        while (!isItem && rest.size() > width && rest.rfind(' ', width) != std::string::npos) {
            const std::size_t end = rest.rfind(' ', width);
            text += "# " + rest.substr(0, end) + "\n";
            rest.erase(0, end + 1);
        }
        text += rest.empty() ? "#\n" : "# " + rest + "\n";
    }
    return text;
}

/// With the variable that the trial's server has for a setting, if it is known by another name.
std::string nameInFile(const std::string& setting, const results::TrialSummary* trial) {
    if (trial == nullptr || !variableIn(setting).empty() ||
        !trial->settingsInEffect.contains(setting)) {
        return setting;
    }
    const std::string& inEffect = trial->settingsInEffect.at(setting);
    const std::size_t sign = inEffect.find('=');
    return sign != std::string::npos ? fmt::format("{} ({})", setting, inEffect.substr(0, sign))
                                     : setting;
}

Sentences verdictOf(const results::Run& run, const TargetTuning& target,
                    const results::TrialSummary* trial = nullptr) {
    Sentences sentences{"", results::answerOf(run, target)};
    if (target.verdict != TargetTuning::Verdict::Improved) {
        sentences.push_back(fmt::format(
            "So this file has the baseline's settings for {}, unchanged.", target.title));
        return sentences;
    }
    sentences.push_back(fmt::format("Changes for {}, from the baseline:", target.title));
    for (const results::SettingChange& change : target.changes) {
        sentences.push_back(fmt::format("  {}: from {} to {}", nameInFile(change.setting, trial),
                                        change.from, change.to));
    }
    for (const results::SettingChange& change : target.changes) {
        if (!change.givesUp.empty()) {
            sentences.push_back(
                fmt::format("Given up with {}: {}", change.setting, change.givesUp));
        }
    }
    return sentences;
}

bool hasVerdict(const TargetTuning& target) {
    return target.verdict != TargetTuning::Verdict::Open;
}

Result<const results::Tuning*> tuningIn(const results::Run& run) {
    if (!run.summary.tuning) {
        return invalid("run {} did not tune anything", run.summary.id);
    }
    return &*run.summary.tuning;
}

/// One that ran with the answer's settings on a server; null if there is none.
const results::TrialSummary* answeringTrial(const results::Run& run, const TargetTuning& target) {
    const bool isChanged =
        target.verdict == TargetTuning::Verdict::Improved && !target.changes.empty();
    for (std::size_t i = run.trials.size(); i-- > 0;) {
        const results::TrialSummary& trial = run.trials[i].summary;
        if (trial.target == target.target && trial.serverVariables.contains("version") &&
            (isChanged ? std::ranges::count(target.finalistTrials, i) > 0
                       : trial.variation.empty())) {
            return &trial;
        }
    }
    return nullptr;
}

/// The options for the settings of the trial's server that `--my-cnf` does not take from this text.
std::string optionsBeside(const std::string& text, const results::TrialSummary& trial) {
    Settings read;
    for (const auto taken = workload::readOptionText(text).value_or(workload::TakenSettings());
         const auto& [name, value] : taken.changes) {
        static_cast<void>(read.set(name, value)); // The reader has checked it.
    }
    std::string options;
    for (const auto& [name, value] : trial.settings) {
        const std::string variable = variableIn(name);
        const bool isServers = trial.settingsInEffect.contains(name);
        const bool isLost = variable.empty() ? value != "auto" && read.text(name) != value
                                             : read.text(name).empty() &&
                                                   trial.serverVariables.contains(variable) &&
                                                   findSettingLike(name) == nullptr;
        if (isServers && isLost) {
            options += " --set " + run::shellWord(fmt::format("{}={}", name, value));
        }
    }
    return options;
}

/// The file's variables to which neither the user nor the answer gave a value.
Result<std::vector<std::string>> unchosenVariables(const results::RunSummary& run,
                                                   const results::TrialSummary& trial) {
    results::Choices chosen =
        run::Request::decode(run.recipe).value_or(run::Request()).experiment.changes;
    std::ranges::copy(trial.variation, std::back_inserter(chosen));
    const targets::TargetInfo target = FB_TRY(targets::findTarget(trial.target));
    std::vector<std::string> variables;
    for (const auto lines = FB_TRY(targets::myCnfLines(trial)); const std::string& line : lines) {
        const std::string variable = line.substr(0, line.find(' '));
        const std::string name = "server." + variable;
        Settings alone;
        static_cast<void>(alone.set(name, "1")); // The name is a plain one.
        if (std::ranges::none_of(chosen, [&](const auto& choice) {
                return Settings::isSame(choice.first, name) ||
                       alone.overrideOf(choice.first, target.settingGroups) == name;
            })) {
            variables.push_back(variable);
        }
    }
    return variables;
}

/// A profile has one value of a setting for all targets.
Status checkNotShared(const std::string& setting, const targets::TargetInfo& owner,
                      const std::vector<targets::TargetInfo>& all) {
    for (const targets::TargetInfo& other : all) {
        if (other.name != owner.name && appliesTo(other, setting)) {
            return invalid("a profile has one {} for both {} and {}, which are tuned apart; tune "
                           "one of them",
                           setting, owner.name, other.name);
        }
    }
    return {};
}

bool hasChange(const TargetTuning& target, const results::SettingChange& change) {
    return target.verdict == TargetTuning::Verdict::Improved &&
           std::ranges::any_of(target.changes, [&](const results::SettingChange& own) {
               return own.setting == change.setting && own.to == change.to;
           });
}

Result<results::Choices> changesOfAll(const results::Tuning& tuning) {
    results::Choices changes;
    for (const TargetTuning& target : tuning.targets) {
        if (target.verdict != TargetTuning::Verdict::Improved) {
            continue;
        }
        const targets::TargetInfo owner = FB_TRY(targets::findTarget(target.target));
        for (const results::SettingChange& change : target.changes) {
            for (const TargetTuning& other : tuning.targets) {
                FB_TRY(hasChange(other, change) || !hasVerdict(other)
                           ? Status()
                           : checkNotShared(change.setting, owner,
                                            {FB_TRY(targets::findTarget(other.target))}));
            }
            // The server of another target lacks MyRocks' variables, and must pass over them.
            const std::string variable = variableIn(change.setting);
            changes.emplace_back(variable.starts_with("rocksdb_") ? "server.loose_" + variable
                                                                  : change.setting,
                                 change.to);
        }
    }
    return changes;
}

Result<std::string> onlyServerTarget(const std::vector<std::string>& names) {
    std::vector<std::string> onServers;
    for (const std::string& name : names) {
        if (FB_TRY(targets::findTarget(name)).usesServer) {
            onServers.push_back(name);
        }
    }
    if (onServers.empty()) {
        return invalid(
            "a .cnf file is for a MySQL or MariaDB server, and {} has none; name a .toml file",
            join(names, " or "));
    }
    if (onServers.size() > 1) {
        return invalid("a .cnf file has the settings of one target, and {} each have a server",
                       join(onServers, " and "));
    }
    return onServers.front();
}

/// Or else it is a profile.
Result<bool> namesOptionFile(const std::string& path) {
    const std::string name = lowered(path);
    if (!name.ends_with(".cnf") && !name.ends_with(".toml")) {
        return invalid("'{}' must end in .cnf, for a server, or in .toml, for a profile", path);
    }
    return name.ends_with(".cnf");
}

} // namespace

Status checkAnswerFile(const run::Request& request, const std::string& path) {
    if (FB_TRY(namesOptionFile(path))) {
        FB_TRY(onlyServerTarget(request.targets));
        return {};
    }
    std::vector<targets::TargetInfo> all;
    all.reserve(request.targets.size());
    for (const std::string& name : request.targets) {
        all.push_back(FB_TRY(targets::findTarget(name)));
    }
    const results::Choices asked = request.tuning ? request.tuning->ranges : results::Choices();
    for (const targets::TargetInfo& target : all) {
        for (const auto& range : rangesFor(target, asked)) {
            FB_TRY(Settings::isSetting(range.first) ? checkNotShared(range.first, target, all)
                                                    : Status());
        }
    }
    return {};
}

Result<std::string> tunedOptionFile(const results::Run& run, const std::string& target) {
    const results::Tuning& tuning = *FB_TRY(tuningIn(run));
    const auto tuned = std::ranges::find(tuning.targets, target, &TargetTuning::target);
    if (tuned == tuning.targets.end()) {
        return invalid("run {} did not tune {}", run.summary.id, excerpt(target));
    }
    FB_TRY(onlyServerTarget({target}));
    if (!hasVerdict(*tuned)) {
        return invalid("run {} has no answer for {}, since its search did not end", run.summary.id,
                       target);
    }
    const results::TrialSummary* trial = answeringTrial(run, *tuned);
    const std::string heading =
        fmt::format("{} from run {} ({}): tuned {}\n", run::optionFileMark, run.summary.id,
                    results::visibleLine(run.summary.profile), results::visibleLine(tuned->title));
    if (trial == nullptr && tuned->verdict == TargetTuning::Verdict::NoBetter) {
        return heading +
               commentOf({"", results::answerOf(run, *tuned), "So this file changes nothing."}) +
               "[mysqld]\n";
    }
    if (trial == nullptr) {
        return invalid("run {} has no trial that read back the settings of {}", run.summary.id,
                       target);
    }
    const std::string file = FB_TRY(run::optionFileOf(run.summary, *trial));

    Sentences sentences = verdictOf(run, *tuned, trial);
    sentences.insert(sentences.begin() + 1, results::questionOf(tuning) + ".");
    if (const auto unchosen = FB_TRY(unchosenVariables(run.summary, *trial)); !unchosen.empty()) {
        sentences.insert(
            sentences.end(),
            {"", fmt::format("Neither you nor the search chose these. They are as all trials had "
                             "them, and may change your server, so compare them with its own: {}.",
                             join(unchosen, ", "))});
    }
    if (const std::string options = optionsBeside(file, *trial); !options.empty()) {
        sentences.insert(sentences.end(),
                         {"To measure it again, give these beside --my-cnf:", " " + options});
    }
    sentences.insert(sentences.end(),
                     {"", "It has only tuning: keep your own paths, accounts and replication."});
    // The trial's own heading names all that it varied, which is listed here.
    return heading + commentOf(sentences) + file.substr(file.find('\n') + 1);
}

Result<std::string> tunedProfile(const results::Run& run) {
    const results::Tuning& tuning = *FB_TRY(tuningIn(run));
    if (std::ranges::none_of(tuning.targets, hasVerdict)) {
        return invalid("run {} has no answer, since its search did not end", run.summary.id);
    }
    if (run.summary.recipe.empty()) {
        return invalid("run {} does not say what its baseline was", run.summary.id);
    }
    workload::Experiment experiment = FB_TRY(run::Request::decode(run.summary.recipe)).experiment;
    std::ranges::copy(FB_TRY(changesOfAll(tuning)), std::back_inserter(experiment.changes));
    ChangedProfile profile = FB_TRY(changedProfile(experiment));

    Sentences sentences{"", results::questionOf(tuning) + "."};
    std::vector<std::string> names;
    for (const TargetTuning& target : tuning.targets) {
        std::ranges::copy(verdictOf(run, target), std::back_inserter(sentences));
        if (!target.serveCommand.empty()) {
            sentences.insert(sentences.end(),
                             {"To serve a store with these settings:", "  " + target.serveCommand});
        }
        names.push_back(target.target);
    }
    profile.options.insert(profile.options.begin(), {"--target", join(names, ",")});
    if (profile.setsServerVariables) {
        profile.options.emplace_back("--trust");
    }
    std::ranges::transform(profile.options, profile.options.begin(), run::shellWord);
    sentences.insert(sentences.end(),
                     {"", "To run it:", "  fernbench run FILE " + join(profile.options, " ")});
    return fmt::format("{} from run {} ({}): tuned\n", run::optionFileMark, run.summary.id,
                       results::visibleLine(run.summary.profile)) +
           commentOf(sentences) + profile.text;
}

Result<std::string> answerFileFor(const results::Run& run, const std::string& path) {
    if (!FB_TRY(namesOptionFile(path))) {
        return tunedProfile(run);
    }
    const results::Tuning& tuning = *FB_TRY(tuningIn(run));
    std::vector<std::string> names(tuning.targets.size());
    std::ranges::transform(tuning.targets, names.begin(), &TargetTuning::target);
    return tunedOptionFile(run, FB_TRY(onlyServerTarget(names)));
}

} // namespace fernbench::tuning
