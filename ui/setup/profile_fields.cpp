#include "ui/setup/profile_fields.h"

#include "charts/figure/lettering.h"
#include "engine/base/text.h"
#include "harness/inference/log_profile.h"
#include "harness/settings/units.h"

#include <QLineEdit>

#include <algorithm>
#include <array>

namespace fernbench::ui {
namespace {

using charts::qt;

/// A parameter that Fernbench gives to the profiles that it makes of a dump and a log.
struct KnownParameter {
    std::string_view name;
    const char* title;
    const char* help;
};

constexpr auto knownParameters = std::to_array<KnownParameter>({
    {"speed", "Speed",
     "serial sends one statement at a time, in the log's order. max gives each connection a client "
     "that never waits. A number is a multiple of the log's own pace."},
    {"connections", "Connections", "The most connections of the log that are played at once."},
    {inference::scaleParameter, "Scale", "Multiplies the rows, and the ranges of their keys."},
});

Result<std::string> normaliseWeight(std::string_view text) {
    return fmt::format("{}", FB_TRY(workload::parseWeight(text)));
}

} // namespace

bool isMadeOfLog(const workload::Profile& profile) {
    return profile.log() != nullptr || !profile.referenceClasses.empty();
}

std::vector<FormField> mixFields(QFormLayout& form, const workload::Profile& profile) {
    const workload::Phase& main = profile.phases[profile.mainPhase];
    std::vector<FormField> fields;
    if (profile.operations.size() < 2 || main.loadsFile || main.mix.empty()) {
        return fields;
    }
    for (std::size_t i = 0; i < profile.operations.size(); ++i) {
        const auto share = std::ranges::find(main.mix, i, &workload::Share::operation);
        const std::string& name = profile.operations[i].name;
        fields.push_back(lineField(
            form, qt(name), "Its weight among the operations of the main phase.",
            {"mix." + name, fmt::format("{}", share != main.mix.end() ? share->weight : 0),
             normaliseWeight}));
    }
    return fields;
}

std::vector<FormField> parameterFields(QFormLayout& form, const workload::Profile& profile) {
    std::vector<FormField> fields;
    for (const auto& [name, value] : profile.parameters) {
        const auto* known = std::ranges::find(knownParameters, name, &KnownParameter::name);
        const bool isKnown = known != knownParameters.end() && isMadeOfLog(profile);
        const bool takesList = isKnown || profile.sweep.valuesOf(name) != nullptr;
        fields.push_back(lineField(
            form, isKnown ? known->title : qt(name),
            isKnown ? known->help
                    : "A parameter of this profile, which its generators or statements use.",
            {name, value, [](std::string_view text) { return std::string(trimmed(text)); },
             takesList}));
        fields.back().editor->setPlaceholderText(profile.lookups.contains(name) ? "from the data"
                                                                                : "");
    }
    return fields;
}

} // namespace fernbench::ui
