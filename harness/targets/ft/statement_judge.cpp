#include "harness/targets/ft/statement_judge.h"

#include "engine/table/database.h"
#include "harness/targets/api/sql_words.h"
#include "harness/targets/ft/ft_session.h"

namespace fernbench::targets {

struct StatementJudge::Parts {
    Parts(std::unique_ptr<table::Database> opened, const std::string& folder)
        : database(std::move(opened)), instance(*database, folder), session(instance, {}) {}

    std::unique_ptr<table::Database> database;
    mysql::Instance instance;
    FtSession session;
};

StatementJudge::StatementJudge(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
StatementJudge::~StatementJudge() = default;

Result<std::unique_ptr<StatementJudge>> StatementJudge::open(const std::string& folder) {
    auto database =
        FB_TRY(table::Database::open(folder + "/store", {.directIo = false, .flushThreads = 1}));
    return std::unique_ptr<StatementJudge>(
        new StatementJudge(std::make_unique<Parts>(std::move(database), folder)));
}

Result<SqlReply> StatementJudge::judge(std::string_view statement) {
    const schema::Lexeme first = scannerOf(statement).next();
    if (!startsDefinition(first) && !isOneOf(first, {"set"})) {
        return parts_->session.check(statement);
    }
    // A SET may compute anything.
    parts_->session.variables().statementTime =
        startsDefinition(first) ? Duration() : Duration(std::chrono::seconds(1));
    return parts_->session.send(statement);
}

} // namespace fernbench::targets
