#include "engine/mysql/session/results.h"

#include "engine/base/text.h"
#include "engine/mysql/query/stages/finishing.h"
#include "engine/mysql/values/conversion.h"

namespace fernbench::mysql {
namespace {

class Sending final : public Action {
public:
    Sending(Environment& environment, QueryPtr query, std::uint64_t rowLimit, bool setsFoundRows)
        : environment_(environment), query_(std::move(query)), rowLimit_(rowLimit),
          setsFoundRows_(setsFoundRows) {}

    Result<Outcome> run(ResultSink& sink) override {
        std::uint64_t count = 0;
        if (rowLimit_ > 0) {
            query_->run([&](RowView values) {
                ++count;
                return environment_.isWell() &&
                       (count > 1 || environment_.succeeded(sink.columns(columns()))) &&
                       environment_.succeeded(sink.row(values.first(query_->columns.size()))) &&
                       count < rowLimit_;
            });
        }
        if (count == 0 && environment_.isWell()) {
            FB_TRY(sink.columns(columns()));
        }
        if (setsFoundRows_) {
            environment_.context.foundRows = query_->skippedRows() + count;
        }
        return Outcome();
    }
    std::span<const ResultColumn> columns() const override { return query_->columns; }
    void explain(Explanation& explanation) const override { query_->explain(explanation); }

private:
    Environment& environment_;
    QueryPtr query_;
    std::uint64_t rowLimit_;
    bool setsFoundRows_;
};

class SelectInto final : public Action {
public:
    SelectInto(Environment& environment, QueryPtr query, std::span<const std::string> variables,
               bool setsFoundRows)
        : environment_(environment), query_(std::move(query)), variables_(variables),
          setsFoundRows_(setsFoundRows) {}

    Result<Outcome> run(ResultSink& /*sink*/) override {
        Context& context = environment_.context;
        Outcome outcome;
        query_->run([&](RowView values) {
            if (++outcome.affectedRows > 1) {
                return environment_.fail(
                    refuse(Errno::TooManyRows, "Result consisted of more than one row"));
            }
            for (std::size_t i = 0; i < variables_.size(); ++i) {
                context.userVariables[variables_[i]] =
                    asVariable(query_->columns[i].type, *values[i]);
            }
            return true;
        });
        if (setsFoundRows_) {
            context.foundRows = query_->skippedRows() + outcome.affectedRows;
        }
        if (outcome.affectedRows == 0 && environment_.isWell()) {
            context.diagnostics.warn(
                errorOf(Errno::NoData, "No data - zero rows fetched, selected, or processed"));
        }
        return outcome;
    }
    void explain(Explanation& explanation) const override { query_->explain(explanation); }

private:
    Environment& environment_;
    QueryPtr query_;
    std::span<const std::string> variables_;
    bool setsFoundRows_;
};

} // namespace

ActionPtr sending(Environment& environment, QueryPtr query) {
    return std::make_unique<Sending>(environment, std::move(query), UINT64_MAX, false);
}

Result<ActionPtr> planRetrieval(Planner& planner, const syntax::Retrieval& statement) {
    Environment& environment = planner.environment;
    const syntax::Query& written = statement.query;
    QueryPtr query = FB_TRY(planner.plan(written));
    const bool setsFoundRows = !written.select || !written.select->countsFoundRows;
    if (statement.into.empty()) {
        return std::make_unique<Sending>(
            environment, std::move(query),
            written.limit.count ? UINT64_MAX : environment.context.variables.selectLimit,
            setsFoundRows);
    }
    if (statement.into.size() != query->columns.size()) {
        return refuse(Errno::UnequalColumnCounts,
                      "The used SELECT statements have a different number of columns");
    }
    return std::make_unique<SelectInto>(environment, std::move(query), statement.into,
                                        setsFoundRows);
}

Result<ActionPtr> planShow(Planner& planner, const syntax::Show& statement) {
    planner.premises.isReusable = false;
    QueryPtr all = queryOf(FB_TRY(show(statement, planner.environment.asker())));
    return sending(planner.environment, FB_TRY(planner.planOver(std::move(all), statement.where, {},
                                                                statement.limit, nullptr)));
}

ActionPtr explaining(Environment& environment, const Action& action) {
    Explanation steps;
    action.explain(steps);
    MemoryTable table;
    for (const char* name : {"table", "type", "possible_keys", "key", "Extra"}) {
        table.columns.push_back({name, textType});
    }
    for (const ExplainedStep& step : steps) {
        Row& row = table.rows.emplace_back();
        for (const std::string& text : {step.table, step.type, join(step.possibleKeys, ","),
                                        step.key, join(step.extras, "; ")}) {
            row.push_back(text.empty() ? Value() : Value(text));
        }
    }
    return sending(environment, queryOf(std::move(table)));
}

Typed asVariable(const Type& type, const Value& value) {
    if (isNull(value)) {
        return {};
    }
    if (type.isTemporal() || type.kind == Kind::Enum) {
        std::string text;
        appendText(text, type, value);
        return {textType, std::move(text)};
    }
    return {{.kind = type.kind,
             .isUnsigned = type.isUnsigned,
             .scale = type.scale,
             .shownScale = type.scale},
            value};
}

} // namespace fernbench::mysql
