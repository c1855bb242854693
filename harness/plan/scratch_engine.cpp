#include "harness/plan/scratch_engine.h"

#include "engine/base/text.h"
#include "engine/mysql/session/session.h"
#include "engine/mysql/values/conversion.h"
#include "harness/import/query_log/statement_guard.h"
#include "harness/replay/dump_reader.h"
#include "harness/targets/ft/ft_session.h"

#include <algorithm>
#include <future>
#include <map>

namespace fernbench::run {
namespace {

std::string shownValue(const mysql::Type& type, const schema::Value& value) {
    if (schema::isNull(value)) {
        return "NULL";
    }
    const std::string text = mysql::textOf(type, value);
    return utf8Length(text) ? excerpt(text) : results::counted(text.size(), "byte");
}

class FirstRows final : public mysql::ResultSink {
public:
    explicit FirstRows(TriedStatement& tried) : tried_(tried) {}

    Status columns(std::span<const mysql::ResultColumn> all) override {
        for (const mysql::ResultColumn& column : all) {
            tried_.columns.push_back(column.name);
            types_.push_back(column.type);
        }
        return {};
    }

    Status row(mysql::RowView values) override {
        constexpr std::uint64_t keptRows = 5;
        if (++count_ <= keptRows) {
            std::vector<std::string>& cells = tried_.rows.emplace_back();
            for (std::size_t i = 0; i < values.size(); ++i) {
                cells.push_back(shownValue(types_[i], *values[i]));
            }
        }
        return {};
    }

    std::uint64_t count() const { return count_; }

private:
    TriedStatement& tried_;
    std::vector<mysql::Type> types_;
    std::uint64_t count_ = 0;
};

} // namespace

struct ScratchEngine::Parts {
    Parts(std::unique_ptr<table::Database> opened, const std::string& folder)
        : database(std::move(opened)), instance(*database, folder), session(instance) {}

    Result<std::string> run(const workload::BoundStatement& bound, TriedStatement& tried) {
        const workload::OwnStatement& statement = *bound.statement;
        std::vector<mysql::Typed> values;
        for (const schema::Value& value : bound.values) {
            const std::string& name = statement.parameters[values.size()];
            const mysql::Type& type =
                values.emplace_back(mysql::Typed{targets::parameterTypeOf(value), value}).type;
            if (std::ranges::count(tried.values, name, &results::Choices::value_type::first) == 0) {
                tried.values.emplace_back(name, shownValue(type, value));
            }
        }
        const std::uint32_t id = FB_TRY(session.prepare(statement.text)).id;
        FirstRows sink(tried);
        Result<mysql::Outcome> outcome = session.execute(id, values, sink);
        session.forget(id);
        const std::uint64_t affected = FB_TRY(std::move(outcome)).affectedRows;
        if (statement.writes) {
            return results::counted(affected, "row") + " changed";
        }
        if (tried.columns.empty()) { // It sets variables.
            return statement.mentions("into") ? results::counted(affected, "row") : "done";
        }
        return results::counted(sink.count(), "row");
    }

    std::unique_ptr<table::Database> database;
    mysql::Instance instance;
    mysql::Session session;
};

ScratchEngine::ScratchEngine(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
ScratchEngine::ScratchEngine(ScratchEngine&&) noexcept = default;
ScratchEngine::~ScratchEngine() = default;

Result<ScratchEngine> ScratchEngine::open(const std::string& folder) {
    ft::Options options;
    options.durability = ft::Durability::None;
    auto database = FB_TRY(table::Database::open(folder, options));
    auto parts = std::make_unique<Parts>(std::move(database), folder);
    FB_TRY(parts->session.use("main"));
    return ScratchEngine(std::move(parts));
}

Status ScratchEngine::createTables(const std::vector<schema::TableSchema>& tables) {
    for (const schema::TableSchema& table : tables) {
        FB_TRY(parts_->database->createTable(table));
    }
    return {};
}

Result<bool> ScratchEngine::restore(const workload::NamedFile& dump, std::uint64_t bytesPerTable,
                                    const Control& control) {
    using Kind = replay::DumpStatement::Kind;
    replay::DumpReader reader = FB_TRY(replay::DumpReader::open(dump.path));
    workload::StatementGuard guard(dump.database);
    FB_TRY(execute("SET foreign_key_checks = 0"));
    std::map<std::string, std::uint64_t> taken;
    bool hasAll = true;
    for (replay::DumpStatement next; FB_TRY(reader.next(next));) {
        if (control.stop) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        if (next.kind == Kind::Rows && taken[next.name] < bytesPerTable) {
            taken[next.name] += next.text.size();
        } else if (next.kind != Kind::Table && next.verb != "CREATE VIEW") {
            continue;
        }
        const workload::GuardedStatement guarded =
            guard.check(next.text, dump.database.empty() ? "" : next.database);
        if (guarded.mayRun() && !execute(guarded.text) && next.kind != Kind::Rows) {
            hasAll = false;
        }
    }
    return hasAll;
}

Status ScratchEngine::plan(const std::string& text) {
    parts_->session.forget(FB_TRY(parts_->session.prepare(text)).id);
    return {};
}

TriedStatement ScratchEngine::run(const workload::BoundStatement& bound, const Control& control) {
    constexpr std::chrono::milliseconds pause{50};
    TriedStatement tried{bound.statement->written};
    auto work = std::async(std::launch::async, [&] { return parts_->run(bound, tried); });
    while (work.wait_for(pause) != std::future_status::ready) {
        if (control.stop) {
            parts_->session.interrupt();
        }
    }
    const Result<std::string> outcome = work.get();
    tried.hasFailed = !outcome;
    tried.outcome = outcome ? *outcome : outcome.error().message;
    return tried;
}

Status ScratchEngine::execute(std::string_view text) {
    TriedStatement unused;
    FirstRows sink(unused);
    FB_TRY(parts_->session.execute(text, sink));
    return {};
}

} // namespace fernbench::run
