// Reads an entry of [operations].

#include "engine/base/text.h"
#include "harness/workload/toml/profile_parts.h"

namespace fernbench::workload {

namespace {

constexpr std::uint64_t repeatLimit = 1000;

Names keysOf(Action action) {
    Names keys{"type", "table", "repeat"};
    if (action != Action::Scan) {
        keys.insert(keys.end(), {"pick", "hot_rows", "hot_picks"});
    }
    if (action == Action::Upsert || action == Action::Update) {
        keys.insert(keys.end(), {"set", "add", "min", "max", "set_one", "by"});
    } else if (action == Action::Range) {
        keys.insert(keys.end(), {"index", "limit", "lengths", "span", "select", "then"});
    } else if (action == Action::Get) {
        keys.emplace_back("select");
    }
    return keys;
}

Status addAssignment(const Item& name, const schema::TableSchema& table, schema::Change change,
                     Step& step) {
    const std::size_t column = FB_TRY(name.check(table.findColumn(FB_TRY(name.text()))));
    if (std::ranges::count(step.assignments, column, &schema::Assignment::column) > 0) {
        return name.error(fmt::format("column '{}' is changed twice", table.columns[column].name));
    }
    step.assignments.push_back({column, change});
    return name.check(validate(table, step.assignments.back()));
}

Status readAddends(const Item& by, const schema::TableSchema& table, Step& step) {
    for (const schema::Assignment& assignment : step.assignments) {
        if (assignment.change == schema::Change::Add) {
            step.addends[assignment.column] = FB_TRY(by.as([&](const std::string& text) {
                return parseValue(table.columns[assignment.column].type, text);
            }));
        }
    }
    return step.addends.empty() ? by.error("'by' is what is added to the columns of 'add'")
                                : Status();
}

Status readAssignments(const Item& item, const schema::TableSchema& table, Step& step) {
    const Names changes{"set", "add", "min", "max"};
    for (std::size_t change = 0; change < changes.size(); ++change) {
        for (const Item& name : item.elementsOf(changes[change])) {
            FB_TRY(addAssignment(name, table, static_cast<schema::Change>(change), step));
        }
    }
    if (const auto by = item.find("by")) {
        FB_TRY(readAddends(*by, table, step));
    }
    std::vector<Step> variants;
    for (const Item& name : item.elementsOf("set_one")) {
        FB_TRY(addAssignment(name, table, schema::Change::Set, variants.emplace_back(step)));
    }
    step.variants = std::move(variants);
    if (step.assignments.empty() && step.variants.empty()) {
        return item.error("say what it changes, with set, add, min, max or set_one");
    }
    if (step.action == Action::Upsert &&
        std::ranges::any_of(table.indexes, &schema::Index::unique)) {
        return item.error(
            fmt::format("table '{}' has a UNIQUE index, by which MySQL would upsert too, where our "
                        "engine goes by the primary key alone; make it a plain KEY",
                        table.name));
    }
    return {};
}

Status readHotShares(const Item& item, Step& step) {
    const bool isExponential = step.pick == Pick::Exponential;
    for (const auto& [key, share] :
         {std::pair("hot_rows", &step.hotRows), std::pair("hot_picks", &step.hotPicks)}) {
        if (const auto given = item.find(key)) {
            *share = FB_TRY(given->as(parseWeight));
            if (!isExponential && (*share > 1 || step.pick != Pick::Hotspot)) {
                return given->error(fmt::format(
                    "'{}' is a share from 0 to 1, for pick = \"hotspot\" or \"exponential\"", key));
            }
        }
    }
    constexpr double leastShare = 1e-12;
    if (isExponential &&
        (std::min(step.hotRows, step.hotPicks) < leastShare || step.hotPicks >= 1)) {
        return item.error("an exponential pick needs 'hot_rows' above 0, and 'hot_picks' between 0 "
                          "and 1");
    }
    return {};
}

Status readPick(const Item& item, Step& step) {
    step.pick = step.action <= Action::Upsert ? Pick::New : Pick::Uniform;
    if (const auto pick = item.find("pick")) {
        step.pick = static_cast<Pick>(
            1 + FB_TRY(chooseFrom({"uniform", "zipfian", "pareto", "latest", "oldest", "sequential",
                                   "hotspot", "special", "exponential", "same"},
                                  "pick", *pick)));
        if (step.action == Action::Insert && step.pick != Pick::Same) {
            return pick->error("an insert adds a new row, or with pick = \"same\" the one that the "
                               "step before has deleted");
        }
    }
    return readHotShares(item, step);
}

Status readRange(const Item& item, const schema::TableSchema& table, Step& step) {
    if (const auto index = item.find("index");
        index && !equalIgnoringCase(FB_TRY(index->text()), "primary")) {
        step.index = FB_TRY(chooseFrom(namesOf(table.indexes), "index", *index));
        const schema::Index& key = table.indexes[*step.index];
        if (!key.prefixes.empty() ||
            table.columns[key.columns[0]].type.kind == schema::TypeKind::Enum) {
            return index->error("MySQL cannot read a range in order from an index on a prefix, or "
                                "one that starts with an ENUM");
        }
    }
    if (const std::vector<Item> ends = item.elementsOf("limit"); !ends.empty()) {
        step.leastLimit = ends.size() > 1 ? FB_TRY(ends.front().as(parsePositive)) : 0;
        step.limit = FB_TRY(ends.back().as(parsePositive));
        if (ends.size() > 2 || step.leastLimit > step.limit || item.find("span")) {
            return item.error("'limit' is a number or [least, most], and goes without 'span'");
        }
    }
    if (const auto lengths = item.find("lengths")) {
        step.favoursShort =
            FB_TRY(chooseFrom({"uniform", "zipfian"}, "distribution", *lengths)) == 1;
        if (step.leastLimit == 0) {
            return lengths->error("'lengths' needs limit = [least, most]");
        }
    }
    if (const auto span = item.find("span")) {
        step.span = FB_TRY(span->as(parsePositive));
        const schema::ColumnList& key = table.keyColumns(step.index);
        if (!key.empty() && (table.columns[key[0]].type.kind != schema::TypeKind::Integer ||
                             table.columns[key[0]].nullable)) {
            return span->error("'span' needs a key that starts with an integer which is NOT NULL");
        }
    }
    if (const auto then = item.find("then")) {
        step.reduction = static_cast<Reduction>(
            1 + FB_TRY(chooseFrom({"sum", "sort", "distinct"}, "use", *then)));
        if (!step.selected || step.span == 0 ||
            (step.reduction == Reduction::Sum && !table.columns[*step.selected].type.isNumber())) {
            return then->error("'then' needs 'span' and 'select', and a sum needs a number");
        }
    }
    return {};
}

Result<Step> readStep(const Item& item, const Profile& profile) {
    Step step;
    FB_TRY(item.find("type") ? Status()
                             : item.allowKeys({"type", "table", "steps", "sql", "pick", "index",
                                               "limit", "set", "add"}));
    step.action = static_cast<Action>(
        FB_TRY(chooseFrom({"insert", "upsert", "update", "delete", "get", "range", "scan"}, "type",
                          FB_TRY(item.require("type")))));
    FB_TRY(item.allowKeys(keysOf(step.action)));
    if (item.find("table") || profile.tables.size() > 1) {
        step.table =
            FB_TRY(chooseFrom(namesOf(profile.tables), "table", FB_TRY(item.require("table"))));
    }
    const schema::TableSchema& table = profile.tables[step.table];
    FB_TRY(readPick(item, step));
    if (const auto column = item.find("select")) {
        step.selected = FB_TRY(column->check(table.findColumn(FB_TRY(column->text()))));
    }
    if (step.action == Action::Range) {
        FB_TRY(readRange(item, table, step));
    } else if (step.action == Action::Upsert || step.action == Action::Update) {
        FB_TRY(readAssignments(item, table, step));
    }
    if (table.primaryKey.empty() && !step.index && step.action != Action::Insert &&
        step.action != Action::Scan) {
        return item.error(
            fmt::format("this needs a primary key, which table '{}' lacks", table.name));
    }
    return step;
}

} // namespace

bool Operation::writes() const {
    return std::ranges::any_of(steps,
                               [](const Step& step) { return workload::writes(step.action); }) ||
           std::ranges::any_of(sql.statements(), &OwnStatement::writes);
}

Result<Operation> readOperation(const Item& item, const Profile& profile) {
    Operation operation{item.key()};
    if (item.find("sql")) {
        operation.sql = FB_TRY(readOwnSql(item));
        return operation;
    }
    if (profile.tables.empty()) {
        return item.error("without a 'schema', an operation must be given as 'sql'");
    }
    const auto steps = item.find("steps");
    FB_TRY(steps ? item.allowKeys({"steps"}) : Status());
    for (const Item& entry : steps.value_or(item).elements()) {
        const Step step = FB_TRY(readStep(entry, profile));
        if (step.pick == Pick::Same && operation.steps.empty()) {
            return entry.error("pick = \"same\" needs a step before it");
        }
        const auto repeat = entry.find("repeat");
        const std::uint64_t copies = repeat ? FB_TRY(repeat->as(parsePositive)) : 1;
        if (copies > repeatLimit) {
            return repeat->error(
                fmt::format("a step can be repeated {} times at most", repeatLimit));
        }
        operation.steps.insert(operation.steps.end(), copies, step);
    }
    const auto scans = std::ranges::count(operation.steps, Action::Scan, &Step::action);
    if (operation.steps.empty() || (scans > 0 && operation.steps.size() > 1)) {
        return item.error("an operation needs a step, and a scan must be its only one");
    }
    return operation;
}

} // namespace fernbench::workload
