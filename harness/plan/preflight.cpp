#include "harness/plan/preflight.h"

#include "engine/sql/session.h"
#include "harness/import/csv/csv_rows.h"
#include "harness/import/csv/csv_survey.h"

namespace fernbench::run {

Status checkDataFile(workload::Workload& workload, const Progress& progress) {
    const schema::TableSchema* table = workload.loadedTable();

    if (table == nullptr || !workload.notations.empty()) { // `load` has read its file already.
        return {};
    }
    const workload::CsvOptions& options = workload.profile.file;
    const workload::CsvSurvey survey =
        FB_TRY(surveyCsv(workload.dataFile, options, table, partOf(progress, 0, 0.5)));
    workload.notations = survey.notations;
    std::ranges::copy(survey.notices, std::back_inserter(workload.profile.notes));
    return FB_TRY(workload::CsvRows::open(workload.dataFile, *table, options, survey.notations))
        .readThrough(partOf(progress, 0.5, 1));
}

results::Choices statementsOf(const workload::Profile& profile) {
    results::Choices statements;
    for (const auto& [name, query] : profile.lookups) {
        statements.emplace_back("parameter " + name, query.with(profile.parameters));
    }
    for (const workload::Phase& phase : profile.phases) {
        for (const workload::Group* group : phase.groups()) {
            if (group->sql) {
                statements.emplace_back("phase " + phase.name,
                                        group->sql->with(profile.parameters));
            }
        }
    }
    return statements;
}

Status checkStatements(const workload::Profile& profile, const std::string& scratch) {
    const results::Choices statements = statementsOf(profile);
    if (statements.empty()) {
        return {};
    }
    const auto database = FB_TRY(table::Database::open(scratch));
    for (const schema::TableSchema& table : profile.tables) {
        FB_TRY(database->createTable(table));
    }
    sql::Session session(*database);
    for (const auto& [place, statement] : statements) {
        FB_TRY(within(place, session.query("EXPLAIN QUERY PLAN " + statement)));
        for (const workload::SqlText text = FB_TRY(workload::SqlText::read(statement));
             const std::string& function : text.functions()) {
            if (const auto tried = session.query("EXPLAIN QUERY PLAN SELECT " + function + "(1)");
                !tried && tried.error().kind == ErrorKind::NoSuchFunction) {
                return within(place, Status(Failure(tried.error())));
            }
        }
    }
    return {};
}

} // namespace fernbench::run
