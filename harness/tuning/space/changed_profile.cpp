#include "harness/tuning/space/changed_profile.h"

#include "engine/base/text.h"
#include "harness/tuning/space/value_scale.h"
#include "harness/workload/toml/document.h"

namespace fernbench::tuning {
namespace {

using workload::Document;
using workload::Settings;

/// Those that differ from the defaults, and those that are named. Variables come last, since a
/// setting of the same meaning would replace one.
Document settingsSection(const Settings& settings, const results::Choices& named) {
    const std::map<std::string, std::string> variables = settings.inGroups({Settings::serverGroup});
    Document section = Document::object();
    for (const workload::SettingInfo& info : workload::settingTable()) {
        const auto isIt = [&](const auto& one) { return Settings::isSame(one.first, info.name); };
        if ((info.spell(settings) != info.defaultValue || std::ranges::any_of(named, isIt)) &&
            std::ranges::none_of(variables, isIt)) {
            section[std::string(info.name)] = info.spell(settings);
        }
    }
    for (const auto& [name, value] : variables) {
        section[name] = value;
    }
    return section;
}

void writeSize(Document& into, const workload::Phase& phase) {
    for (const char* key : {"rows", "times", "duration", "time_limit"}) {
        into.erase(key);
    }
    if (phase.rows) {
        into["rows"] = workload::spellCount(*phase.rows);
    }
    if (phase.times) {
        into["times"] = *phase.times;
    }
    if (phase.duration) {
        into[phase.hasTimeLimit() ? "time_limit" : "duration"] =
            workload::spellDuration(*phase.duration);
    }
}

/// A profile may give one table or one text in the place of a list of them.
Document& asList(Document& value) {
    return value.is_array() ? value : value = Document::array({value});
}

Status writeChanges(Document& root, const workload::Profile& written,
                    const results::Choices& changes) {
    Document& phase = asList(root["phases"])[written.mainPhase];
    Document& clients = phase.contains("groups") ? phase["groups"][0] : phase;
    Document parameters = root.value("parameters", Document::object());
    Settings settings = written.settings;
    std::vector<std::string> subjects = written.subjects;
    for (const auto& [name, value] : changes) {
        if (Settings::isSetting(name)) {
            FB_TRY(settings.set(name, value));
            std::erase_if(subjects, std::bind_front(Settings::isSame, name));
            clients.erase(name); // The main phase's own threads or batch.
        } else if (!written.parameters.contains(name)) {
            FB_TRY(name.starts_with("mix.") && clients.contains("mix")
                       ? Status()
                       : invalid("there is no setting or parameter '{}'", excerpt(name)));
            clients["mix"][name.substr(name.find('.') + 1)] = FB_TRY(workload::parseWeight(value));
        } else if (!value.empty() || !written.lookups.contains(name)) {
            parameters[name] = value;
        }
    }
    root["parameters"] = parameters;
    root["settings"] = settingsSection(settings, changes);
    root["subject"] = subjects.empty() ? Document() : Document(subjects);
    return {};
}

} // namespace

Result<ChangedProfile> changedProfile(const workload::Experiment& experiment) {
    const workload::ProfileSource& source = experiment.profile;
    const workload::Profile written = FB_TRY(workload::readProfile(source.text, source.origin()));
    Document root = FB_TRY(workload::documentOf(source.text, source.origin()));
    FB_TRY(writeChanges(root, written, experiment.changes));

    ChangedProfile changed;
    const auto addOption = [&](const char* option, const std::string& value) {
        if (!value.empty()) {
            changed.options.insert(changed.options.end(), {option, value});
        }
    };
    // A phase that can load a file has no room for each kind of size.
    if (std::ranges::any_of(written.phases, &workload::Phase::loadsFile)) {
        addOption("--rows", experiment.rows);
        addOption("--duration", experiment.duration);
        addOption("--main-rows", experiment.mainRows);
        addOption("--main-duration", experiment.mainDuration);
    } else {
        workload::Experiment whole = experiment;
        whole.headStart.clear();
        const std::vector<workload::Phase> sized = FB_TRY(prepare(whole)).profile.phases;
        // A size that follows from the changed parameters stays a formula.
        workload::Experiment unsized{.profile = source, .dataFile = experiment.dataFile};
        unsized.profile.text = workload::tomlOf(root);
        const std::vector<workload::Phase> own = FB_TRY(prepare(unsized)).profile.phases;
        for (std::size_t i = 0; i < written.phases.size(); ++i) {
            const auto same =
                std::ranges::find(own, written.phases[i].name, &workload::Phase::name);
            const workload::Phase& was = same != own.end() ? *same : written.phases[i];
            const auto is = std::ranges::find(sized, was.name, &workload::Phase::name);
            if (is != sized.end() && std::tie(is->rows, is->duration, is->times) !=
                                         std::tie(was.rows, was.duration, was.times)) {
                writeSize(root["phases"][i], *is);
            }
        }
    }
    addOption("--head-start", experiment.headStart);
    addOption("--seed", experiment.seed == 1 ? "" : std::to_string(experiment.seed));
    addOption("--data", experiment.dataFile);
    std::ranges::copy(workload::flagsFor(experiment.fileChoices),
                      std::back_inserter(changed.options));
    changed.text = workload::tomlOf(root);
    changed.setsServerVariables = !FB_TRY(workload::readProfile(changed.text, "the tuned profile"))
                                       .settings.serverVariables.empty();
    return changed;
}

} // namespace fernbench::tuning
