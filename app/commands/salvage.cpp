// `fernbench salvage`: saves all that can be read of a damaged store.
#include "engine/table/salvage.h"

#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/percentage.h"
#include "harness/workspace/store_care.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fernbench::app {
namespace {

struct SalvageChoices : CopyOptions {
    bool keepsDoubtful = false;
};

std::string salvageJson(const SalvageChoices& options, const table::SalvageReport& saved) {
    using Object = nlohmann::ordered_json;
    const auto bound = [](const std::optional<table::LostRows::Key>& key) {
        return key ? Object(*key) : Object();
    };
    Object tables = Object::array();
    for (const table::SalvagedTable& one : saved.tables) {
        Object lost = Object::array();
        for (const table::LostRows& rows : one.lost) {
            lost.push_back(Object{{"after", bound(rows.after)},
                                  {"before", bound(rows.before)},
                                  {"cause", rows.cause}});
        }
        tables.push_back(Object{{"name", one.name},
                                {"key_columns", one.keyColumns},
                                {"rows", one.rows},
                                {"doubtful_rows", one.doubtfulRows},
                                {"lost", std::move(lost)}});
    }
    const Object out{{"store", options.store},
                     {"copy", options.folder},
                     {"whole", saved.isWhole()},
                     {"plain_trees", saved.hasPlainTrees},
                     {"kept_doubtful", saved.keptDoubtful},
                     {"tables", std::move(tables)},
                     {"problems", saved.problems},
                     {"notes", saved.notes}};
    return out.dump(2, ' ', false, Object::error_handler_t::replace) + "\n";
}

Result<ExitStatus> salvageKeptStore(const SalvageChoices& options,
                                    const Invocation& /*invocation*/) {
    const ft::SalvageOptions engine{FB_TRY(options.engineOptions()), options.keepsDoubtful};
    const table::SalvageReport saved =
        FB_TRY(explainingLock(withProgress("Salvaging", [&](const Progress& progress) {
            return table::salvage(options.store, options.folder, engine, progress);
        })));
    FB_TRY(print(options.json ? salvageJson(options, saved)
                              : run::reportOf(options.store, options.folder, saved).text()));
    const auto hasDoubtful = [](const table::SalvagedTable& one) { return one.doubtfulRows > 0; };
    if (!options.keepsDoubtful && std::ranges::any_of(saved.tables, hasDoubtful)) {
        say("--keep-doubtful also saves the rows that may be out of date.");
    }
    return saved.isWhole() ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

void addSalvageCommand(CommandLine& line) {
    auto [command, options] =
        line.add("salvage", "Save all that can be read of a damaged store", salvageKeptStore);
    options.addCopyOptionsTo(command);
    command.add_flag("--keep-doubtful", options.keepsDoubtful,
                     "Also save the rows that a damaged part may have changed or deleted");
}

} // namespace fernbench::app
