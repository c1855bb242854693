// `fernbench sql`: one statement on a kept store.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/result_writer.h"
#include "app/terminal/signals.h"
#include "engine/sql/session.h"
#include "harness/results/format.h"

namespace fernbench::app {
namespace {

struct SqlOptions : StoreOptions {
    std::string statement;
    bool json = false;
};

Result<ExitStatus> runSql(const SqlOptions& options, const Invocation& /*invocation*/) {
    const auto database = FB_TRY(options.open());
    const run::Control& control = stopOnSignals();
    ResultWriter writer(options.json);
    const Result<std::uint64_t> outcome = sql::Session(*database).execute(
        options.statement,
        {[&](const std::vector<std::string>& names) {
             return writeOutput(writer.begin(names), true);
         },
         [&](const std::vector<sql::Cell>& cells) { return writeOutput(writer.row(cells), true); },
         [&] { return control.stop.load(); }});
    if (const auto& why = database->store().recovery().whyReadOnly;
        why && (outcome || outcome.error().kind != ErrorKind::EarlierFailure)) {
        say("Warning: " + why->message + ".");
    }
    const std::uint64_t changed = FB_TRY(outcome);
    FB_TRY(changed > 0 ? database->store().checkpoint() : Status());
    if (!writer.hasBegun()) {
        std::fputs((results::counted(changed, "row", "rows") + " changed\n").c_str(), stderr);
    }
    FB_TRY(writeOutput(writer.end()));
    return ExitStatus::Done;
}

} // namespace

void addSqlCommand(CommandLine& line) {
    auto [command, options] = line.add("sql", "Run one SQL statement on a kept store", runSql);
    options.addTo(command);
    command
        .add_option("STATEMENT", options.statement,
                    "SELECT, INSERT, UPDATE or DELETE, in SQLite's dialect")
        ->required();
    command.add_flag("--json", options.json, "Print the result as JSON, in place of CSV");
}

} // namespace fernbench::app
