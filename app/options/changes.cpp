#include "app/options/changes.h"

#include "engine/base/text.h"

namespace fernbench::app {

void addSetOption(CLI::App& command, std::vector<std::string>& changes, const char* help) {
    command.add_option("--set", changes, help)->type_name("KEY=VALUE")->allow_extra_args(false);
}

Result<results::Choices> changesIn(const std::vector<std::string>& words) {
    results::Choices changes;
    for (const std::string& change : words) {
        const std::size_t equals = change.find('=');
        if (equals == std::string::npos) {
            return invalid("--set takes KEY=VALUE, and '{}' has no '='", change);
        }
        changes.emplace_back(trimmed(std::string_view(change).substr(0, equals)),
                             change.substr(equals + 1));
    }
    return changes;
}

} // namespace fernbench::app
