// `fernbench load`: a delimited file, into each target.
#include "app/options/command_line.h"
#include "app/options/headless_run.h"
#include "app/terminal/output.h"
#include "app/terminal/signals.h"
#include "app/terminal/text_layout.h"
#include "engine/base/text.h"
#include "harness/workload/making/load_profile.h"

namespace fernbench::app {
namespace {

struct LoadOptions {
    workload::LoadRequest file;
    RunOptions shared;
};

/// How a file is about to be read: its header, and its columns with their types.
Result<std::string> loadSummary(const workload::ProfileSource& source) {
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, source.name));
    std::vector<std::string> columns;
    for (const schema::Column& column : profile.tables.front().columns) {
        columns.push_back(column.name + " " + column.type.toSql());
    }
    std::string out = wrapped(profile.title + ".") + wrapped("Columns: " + join(columns, ", "));
    for (const std::string& note : profile.notes) {
        out += wrapped(note);
    }
    return out;
}

Result<ExitStatus> loadFile(const LoadOptions& options, const Invocation& invocation) {
    run::Control& control = stopOnSignals();
    run::Request request{{.dataFile = options.file.file}};
    request.experiment.profile = FB_TRY(workload::profileForLoad(options.file, control.reading()));
    FB_TRY(options.shared.applyTo(request, control));
    say(std::string(trimmed(FB_TRY(loadSummary(request.experiment.profile)))));
    return runHeadless(request, options.shared, invocation, control);
}

} // namespace

void addLoadCommand(CommandLine& line) {
    auto [command, options] = line.add("load", "Load a CSV file into the targets", loadFile);
    workload::LoadRequest& file = options.file;
    command.add_option("FILE", file.file, "Delimited text, plain or packed with gzip or zstd")
        ->required();
    command
        .add_option("--schema", file.schemaFile,
                    "CREATE TABLE text; without it the columns are inferred")
        ->type_name("FILE.sql");
    command.add_option("--table", file.table, "The table's name")->type_name("NAME");
    command.add_option("--index", file.indexes, "Add a secondary index")
        ->type_name("COL,COL")
        ->allow_extra_args(false);
    command.add_flag("--bulk", file.isBulk,
                     "Use the bulk loader and LOAD DATA, in place of inserts");
    options.shared.addTo(command, line);
    addFileOptions(command, file.choices);
}

} // namespace fernbench::app
