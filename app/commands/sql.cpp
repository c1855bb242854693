// `fernbench sql`: one statement on a kept store.
#include "app/options/command_line.h"
#include "app/options/store_options.h"
#include "app/terminal/output.h"
#include "app/terminal/result_writer.h"
#include "app/terminal/signals.h"
#include "engine/mysql/session/session.h"
#include "engine/sql/session.h"
#include "harness/results/format.h"

#include <thread>

namespace fernbench::app {
namespace {

struct SqlOptions : StoreOptions {
    std::string statement;
    std::string dialect = "sqlite";
    bool json = false;
};

class PrintedResult : public mysql::ResultSink {
public:
    explicit PrintedResult(ResultWriter& writer) : writer_(writer) {}

    Status columns(std::span<const mysql::ResultColumn> columns) override {
        columns_ = columns;
        std::vector<std::string> names;
        for (const mysql::ResultColumn& column : columns) {
            names.push_back(column.name);
        }
        return writeOutput(writer_.begin(names), true);
    }
    Status row(mysql::RowView values) override {
        return writeOutput(writer_.row(columns_, values), true);
    }

private:
    ResultWriter& writer_;
    std::span<const mysql::ResultColumn> columns_;
};

// These two give the number of rows changed.

Result<std::uint64_t> runAsSqlite(table::Database& database, const SqlOptions& options,
                                  ResultWriter& writer, const run::Control& control) {
    return sql::Session(database).execute(
        options.statement,
        {[&](const std::vector<std::string>& names) {
             return writeOutput(writer.begin(names), true);
         },
         [&](const std::vector<sql::Cell>& cells) { return writeOutput(writer.row(cells), true); },
         [&] { return control.stop.load(); }});
}

Result<std::uint64_t> runAsMysql(table::Database& database, const SqlOptions& options,
                                 ResultWriter& writer, const run::Control& control) {
    mysql::Instance instance(database, options.store);
    mysql::Session session(instance);
    FB_TRY(session.use("main"));
    const std::jthread watcher([&](const std::stop_token& ending) {
        for (; !ending.stop_requested(); std::this_thread::sleep_for(signalDelay)) {
            if (control.stop) {
                session.interrupt();
            }
        }
    });
    PrintedResult result(writer);
    std::string_view text = options.statement;
    Result<mysql::Outcome> outcome = session.execute(text, result);
    if (control.stop && (!outcome || writer.hasBegun())) {
        return fail(ErrorCode::Cancelled, "the statement was interrupted");
    }
    if (!outcome) {
        const mysql::Errno number = mysql::numberOf(outcome.error());
        return within(
            fmt::format("error {} ({})", static_cast<int>(number), mysql::stateOf(number)),
            Result<std::uint64_t>(Failure(std::move(outcome.error()))));
    }
    for (const mysql::Warning& warning : session.context().diagnostics.warnings()) {
        say(fmt::format("Warning {}: {}", static_cast<int>(warning.number), warning.message));
    }
    return outcome->affectedRows;
}

Result<ExitStatus> runSql(const SqlOptions& options, const Invocation& /*invocation*/) {
    const auto database = FB_TRY(options.open());
    ResultWriter writer(options.json);
    const auto runInDialect = options.dialect == "mysql" ? runAsMysql : runAsSqlite;
    const Result<std::uint64_t> outcome = runInDialect(*database, options, writer, stopOnSignals());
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
                    "SELECT, INSERT, UPDATE or DELETE; in MySQL's dialect, all that serve takes")
        ->required();
    command.add_option("--dialect", options.dialect, "The statement's dialect; sqlite by default")
        ->check(CLI::IsMember({"sqlite", "mysql"}));
    command.add_flag("--json", options.json, "Print the result as JSON, in place of CSV");
}

} // namespace fernbench::app
