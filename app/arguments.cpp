#include "app/arguments.h"

#include "charts/views/view_names.h"
#include "engine/base/text.h"

#include <CLI/CLI.hpp>

namespace fernbench::app {
namespace {

void addFileOptions(CLI::App& command, Arguments& to) {
    const std::string group =
        "How the data file is written (what is not given is found from the file)";
    const auto choose = [&to](std::string_view name) {
        return [&to, name](const std::string& value) { to.fileChoices.emplace_back(name, value); };
    };
    for (const workload::CsvOptionInfo& info : workload::csvOptionTable()) {
        if (info.name != "header") {
            command
                .add_option_function<std::string>(info.flag(), choose(info.name),
                                                  std::string(info.help))
                ->type_name(info.choices.empty() ? "TEXT" : join(split(info.choices, ','), "|"))
                ->group(group);
        }
    }
    command
        .add_flag_callback(
            "--header", [=] { choose("header")("yes"); }, "The first row names the columns")
        ->group(group);
    command
        .add_flag_callback(
            "--no-header", [=] { choose("header")("no"); }, "The first row is data")
        ->excludes("--header")
        ->group(group);
}

constexpr auto serverHelp =
    "A saved name, mysql://user@host:port, or an option file such as ~/.my.cnf";

void addServerOption(CLI::App& command, Arguments& to) {
    command.add_option("--server", to.server, std::string("Your own server. ") + serverHelp)
        ->type_name("SERVER");
}

void addScratchOption(CLI::App& command, Arguments& to) {
    command
        .add_option("--scratch", to.scratch,
                    "The folder for the trials' data, on the disk to measure")
        ->type_name("FOLDER");
}

void addRunOptions(CLI::App& command, Arguments& to) {
    command
        .add_option("--target", to.targets,
                    "Targets between commas; 'fernbench targets' lists them")
        ->type_name("A,B")
        ->default_str("ft,innodb");
    command.add_option("--rows", to.rows, "Size of the main phase, such as 2M")->type_name("N");
    command.add_option("--duration", to.duration, "Or its length, such as 90s")->type_name("TIME");
    command.add_option("--seed", to.seed, "Seed of the generated rows")
        ->type_name("N")
        ->default_str("1");
    command
        .add_option(
            "--set", to.changes,
            "A setting (see 'fernbench settings'), a parameter of the profile, or mix.OPERATION")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    addServerOption(command, to);
    addScratchOption(command, to);
    command.add_option("--name", to.name, "A name for the run")->type_name("TEXT");
    command.add_flag("--trust", to.isConfirmed,
                     "Agree to the SQL and server settings of a profile or bundle");
    command
        .add_option("--keep", to.keptStore,
                    "Make the ft store in this new folder, and leave it there")
        ->type_name("STORE");
    command
        .add_option("--my-cnf", to.optionFile, "Take tokudb_* and innodb_* settings from this file")
        ->type_name("FILE");
    command
        .add_option("--vary", to.varied,
                    "Make a trial for each of these values of a setting or parameter")
        ->type_name("KEY=V1,V2")
        ->allow_extra_args(false);
    command.add_option("--repeat", to.repeats, "Rounds of all trials, in alternating order")
        ->type_name("N");
    command.add_flag_callback(
        "--recovery", [&to] { to.recovery = true; },
        "End each trial with a kill, and time its recovery; a sweep does by default");
    command.add_flag_callback(
               "--no-recovery", [&to] { to.recovery = false; }, "Leave that out")
        ->excludes("--recovery");
    command.add_option("--at", to.schedule, "Change a setting at this time of the main phase")
        ->type_name("TIME:KEY=VALUE")
        ->allow_extra_args(false);
    command.add_flag("--json", to.json, "Print the result as JSON");
}

void addExportOptions(CLI::App& command, Arguments& to) {
    const auto addChoice = [&](const char* name, std::string& value, const char* help,
                               const std::vector<std::string>& choices) {
        command.add_option(name, value, help)->check(CLI::IsMember(choices));
    };
    command.add_option("RUN", to.runs, "Numbers from the history, or 'last'; several are compared")
        ->required();
    command
        .add_option("--out", to.outputFile,
                    "A .png, .svg, .pdf, .html, .csv, .json or .fernrun file")
        ->type_name("FILE")
        ->required();
    addChoice("--content", to.content,
              "The whole report, one sheet around the view, or its chart alone", contentWords);
    addChoice("--view", to.view, "What a sheet or a chart shows", charts::viewNames());
    addChoice("--size", to.size, "Of a chart alone: a paper's column or width, or a slide",
              {"column", "page", "slide"});
    addChoice("--theme", to.theme, "Colours; print reads in greyscale", {"light", "dark", "print"});
    command.add_option("--dpi", to.dotsPerInch, "The resolution of a PNG")
        ->type_name("N")
        ->default_str("192")
        ->check(CLI::Range(24, 4800));
    command.add_option("--phase", to.phase, "The phase to chart, if not the main one")
        ->type_name("NAME");
    addChoice("--axis", to.axis, "Chart against time or rows", axisWords);
    addChoice("--layout", to.layout, "Overlaid, or one row each on the same scales", layoutWords);
    command
        .add_option("--tracks", to.tracks, "The course's tracks, by their names in a CSV export")
        ->type_name("A,B");
    command.add_option("--average", to.average, "The width of the moving average; 0s for none")
        ->type_name("TIME");
    command.add_option("--index", to.index, "The tree to picture")->type_name("TABLE.INDEX");
    command.add_flag("--log", to.logarithmic, "Chart throughput on a logarithmic scale");
}

} // namespace

Result<std::vector<std::pair<std::string, std::string>>> changesIn(const Arguments& arguments) {
    std::vector<std::pair<std::string, std::string>> changes;
    for (const std::string& change : arguments.changes) {
        const std::size_t equals = change.find('=');
        if (equals == std::string::npos) {
            return invalid("--set takes KEY=VALUE, and '{}' has no '='", change);
        }
        changes.emplace_back(trimmed(std::string_view(change).substr(0, equals)),
                             change.substr(equals + 1));
    }
    return changes;
}

std::variant<Arguments, ExitStatus> parseArguments(int count, const char* const* words) {
    Arguments to;
    CLI::App app("Fernbench measures a fractal-tree storage engine against InnoDB.\n"
                 "Without a command, it opens the window.",
                 "fernbench");
    app.set_version_flag("--version", "fernbench " FERNBENCH_VERSION);
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App*, const CLI::Error& error) {
        return "fernbench: " + std::string(error.what()) +
               "\nAdd --help for the commands and options.\n";
    });
    const auto addHistory = [&](CLI::App& command) {
        command.add_option("--history", to.history, "The file that keeps the runs")
            ->type_name("FILE");
    };
    const auto addCommand = [&](Command command, const char* name, const char* help) -> CLI::App& {
        CLI::App& added = *app.add_subcommand(name, help);
        added.callback([&to, command] { to.command = command; });
        addHistory(added);
        return added;
    };
    app.add_option("PROFILE", to.profile, "The profile, bundle or data file to open in the window");
    app.add_flag("--start", to.start, "Begin the run as the window opens");
    addHistory(app);

    for (CLI::App* run :
         {&addCommand(Command::Run, "run", "Run a profile, with no window"),
          &addCommand(Command::Sweep, "sweep", "Run a profile with several values of a setting"),
          &addCommand(Command::Repeat, "repeat", "Run a past run again")}) {
        const bool isPast = run->get_name() == "repeat";
        run->add_option(isPast ? "RUN" : "PROFILE", to.profile,
                        isPast ? "A number from the history, 'last', or a .fernrun bundle"
                               : "A shipped profile's name, a .toml file, a YCSB property file, a "
                                 ".sql schema, or a .fernrun bundle")
            ->required();
        run->add_option("--data", to.dataFile, "The file for a profile that loads one")
            ->type_name("FILE");
        addRunOptions(*run, to);
        addFileOptions(*run, to);
    }

    CLI::App& load = addCommand(Command::Load, "load", "Load a CSV file into the targets");
    load.add_option("FILE", to.dataFile, "Delimited text, plain or packed with gzip or zstd")
        ->required();
    load.add_option("--schema", to.schemaFile,
                    "CREATE TABLE text; without it the columns are inferred")
        ->type_name("FILE.sql");
    load.add_option("--table", to.table, "The table's name")->type_name("NAME");
    load.add_option("--index", to.indexes, "Add a secondary index")
        ->type_name("COL,COL")
        ->allow_extra_args(false);
    load.add_flag("--bulk", to.isBulk, "Use the bulk loader and LOAD DATA, in place of inserts");
    addRunOptions(load, to);
    addFileOptions(load, to);

    addCommand(Command::Profiles, "profiles", "List the shipped profiles")
        .add_option("NAME", to.profile, "Print this one's TOML, to copy and change");
    addCommand(Command::Settings, "settings", "List the settings that --set takes");
    addCommand(Command::Targets, "targets", "List the targets that --target takes");
    CLI::App& history = addCommand(Command::History, "history", "List past runs");
    history.add_option(
        "WORDS", to.searchWords,
        "List only those with all of these in their name, profile, date, status or command");
    history.add_flag("--json", to.json, "Print them as JSON");
    CLI::App& rename = addCommand(Command::Rename, "rename", "Name a past run");
    rename.add_option("RUN", to.profile, "A number from the history, or 'last'")->required();
    rename.add_option("NAME", to.name, "Up to 80 characters; empty for none")->required();
    addCommand(Command::Delete, "delete", "Remove runs from the history")
        .add_option("RUN", to.runs, "Numbers from the history, or 'last'")
        ->required();

    CLI::App& servers =
        addCommand(Command::Servers, "servers", "List the saved servers, or test one");
    CLI::Option* server = servers.add_option("SERVER", to.server, serverHelp);
    servers.add_option("--save", to.name, "Save it under this name, in place of any other")
        ->type_name("NAME")
        ->needs(server);
    servers
        .add_flag("--keep-password", to.keepsPassword,
                  "Also put its password in the system's keychain")
        ->needs("--save");
    servers.add_flag("--forget", to.forgets, "Remove the saved server and its password")
        ->needs(server)
        ->excludes("--save");
    CLI::App& clean = addCommand(Command::Clean, "clean",
                                 "Find and remove what runs that were cut off have left");
    addServerOption(clean, to);
    addScratchOption(clean, to);
    clean.add_flag("--yes", to.isConfirmed, "Remove them without asking");

    CLI::App& exporting =
        addCommand(Command::Export, "export", "Write runs as a report, a chart, data or a bundle");
    addExportOptions(exporting, to);
    CLI::App& importing =
        addCommand(Command::Import, "import", "Add a bundle or a sysbench log to the history");
    importing.add_flag("--json", to.json, "Print the new runs as JSON");
    importing
        .add_option("FILE", to.dataFile,
                    "A .fernrun file, or what sysbench printed with --report-interval")
        ->required();

    const auto addStoreCommand = [&](Command command, const char* name,
                                     const char* help) -> CLI::App& {
        CLI::App& added = addCommand(command, name, help);
        added.add_option("STORE", to.store, "A folder that --keep has left")->required();
        added
            .add_option("--set", to.changes, "A setting of the engine, such as ft.compression=lzma")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        return added;
    };
    CLI::App& sql = addStoreCommand(Command::Sql, "sql", "Run one SQL statement on a kept store");
    sql.add_option("STATEMENT", to.statement,
                   "SELECT, INSERT, UPDATE or DELETE, in SQLite's dialect")
        ->required();
    sql.add_flag("--json", to.json, "Print the result as JSON, in place of CSV");
    addStoreCommand(Command::Check, "check", "Verify a kept store");
    addStoreCommand(Command::Optimize, "optimize",
                    "Flush a kept store's buffers, and shrink its file");

    try {
        app.parse(count, words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    return to;
}

} // namespace fernbench::app
