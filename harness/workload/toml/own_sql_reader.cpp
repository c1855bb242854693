// Reads an operation that is given in SQL, and an entry of [conditions].

#include "engine/base/text.h"
#include "harness/workload/toml/profile_parts.h"

namespace fernbench::workload {

namespace {

constexpr std::size_t ownStatementLimit = 1000;
constexpr std::uint64_t newRowLimit = 1'000'000;
constexpr std::size_t ownParameterLimit = 10'000;

Result<OwnStatement> readOwnStatement(const Item& item) {
    OwnStatement statement = FB_TRY(item.as(OwnStatement::read));
    statement.place = item.place();
    return statement;
}

Result<std::vector<OwnParameter>> readOwnParameters(const Item& owner) {
    const std::vector<Item> items = FB_TRY(owner.entriesOf("with"));
    if (items.size() > ownParameterLimit) {
        return owner.error(fmt::format("'with' can have {} names at most", ownParameterLimit));
    }
    std::vector<OwnParameter> parameters;
    for (const Item& item : items) {
        if (std::ranges::count(Names{"row", "rows", "turn"}, lowered(item.key())) > 0) {
            return item.error(
                fmt::format("'{}' has a meaning of its own; choose another name", item.key()));
        }
        std::string generator = FB_TRY(item.text());
        parameters.push_back({item.key(), {std::move(generator), item.place()}});
    }
    return parameters;
}

Result<OwnBlock> readOwnBlock(const Item& item) {
    OwnBlock block;
    if (item.isTable()) {
        FB_TRY(item.allowKeys({"sql", "repeat", "with"}));
        block.parameters = FB_TRY(readOwnParameters(item));
        if (const auto repeat = item.find("repeat")) {
            std::string count = FB_TRY(repeat->text());
            block.repeat = {std::move(count), repeat->place()};
        }
    }
    const Item list = item.isTable() ? FB_TRY(item.require("sql")) : item;
    for (const Item& entry : list.elements()) {
        OwnStatement statement = FB_TRY(readOwnStatement(entry));
        block.statements.push_back(std::move(statement));
    }
    return block;
}

bool spellsOneOf(const Item& item, const Names& spellings) {
    const std::string text = lowered(item.text().value_or(""));
    return std::ranges::count(spellings, trimmed(text.substr(0, text.find_last_not_of("; ") + 1))) >
           0;
}

} // namespace

Result<OwnSql> readOwnSql(const Item& operation) {
    FB_TRY(operation.allowKeys({"sql", "with", "new_rows"}));
    OwnSql sql;
    sql.parameters = FB_TRY(readOwnParameters(operation));
    if (const auto count = operation.find("new_rows")) {
        sql.newRows = FB_TRY(count->as(parsePositive));
        if (sql.newRows > newRowLimit) {
            return count->error(fmt::format("'new_rows' can be {} at most", newRowLimit));
        }
    }
    std::vector<Item> entries = operation.elementsOf("sql");
    // An operation is a transaction anyway.
    if (!entries.empty() && spellsOneOf(entries.front(), {"begin", "start transaction"})) {
        entries.erase(entries.begin());
    }
    if (!entries.empty() && spellsOneOf(entries.back(), {"commit"})) {
        entries.pop_back();
    }
    for (const Item& entry : entries) {
        OwnBlock block = FB_TRY(readOwnBlock(entry));
        sql.blocks.push_back(std::move(block));
    }
    if (const std::size_t count = sql.statements().size();
        count == 0 || count > ownStatementLimit) {
        return operation.error(fmt::format("'sql' needs 1 to {} statements", ownStatementLimit));
    }
    return sql;
}

Result<Condition> readCondition(const Item& item) {
    if (!item.isTable() || item.find("holds").has_value() == item.find("no_rows").has_value()) {
        return item.error("a condition is { holds = \"SELECT ...\" } for a query that must give "
                          "true, or { no_rows = \"SELECT ...\" } for one that must find nothing");
    }
    FB_TRY(item.allowKeys({"holds", "no_rows"}));
    Condition condition{.name = item.key(), .isYesOrNo = item.find("holds").has_value()};
    const Item query = *item.find(condition.isYesOrNo ? "holds" : "no_rows");
    OwnStatement& breaches = condition.breaches = FB_TRY(readOwnStatement(query));
    if (breaches.writes || !breaches.mentions("select") || breaches.mentions("@")) {
        return query.error("a condition must be a SELECT, without variables");
    }
    if (condition.isYesOrNo) {
        breaches.text = "SELECT 1 FROM DUAL WHERE (" + breaches.text + ") IS NOT TRUE";
    }
    return condition;
}

} // namespace fernbench::workload
