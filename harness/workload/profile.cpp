#include "harness/workload/profile.h"

#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "harness/workload/profile_section.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

using Names = std::vector<std::string>;

Result<std::size_t> positionIn(const Names& names, std::string_view what, const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        return invalid("there is no {} '{}'; {}", what, name, suggestion(name, names));
    }
    return found - names.begin();
}

Result<std::size_t> chooseFrom(const Names& names, std::string_view what, const Item& item) {
    return item.as([&](const std::string& name) { return positionIn(names, what, name); });
}

template <typename Named>
Names namesOf(const std::vector<Named>& all) {
    Names names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    return names;
}

Result<std::uint64_t> parsePositive(std::string_view text) {
    const std::uint64_t count = FB_TRY(parseCount(text));
    return count > 0 ? Result<std::uint64_t>(count) : invalid("it must be at least 1");
}

class ProfileReader {
public:
    explicit ProfileReader(const std::string& origin) : origin_(origin) {}

    Result<Profile> read(const Item& root) {
        if (const auto format = root.find("format");
            format && FB_TRY(format->as(parseCount)) != profileFormatVersion) {
            return format->error(
                fmt::format("this Fernbench reads profiles of format {}", profileFormatVersion));
        }
        FB_TRY(root.allowKeys({"format", "title", "description", "schema", "parameters", "settings",
                               "columns", "operations", "phases"}));
        if (const auto title = root.find("title")) {
            profile_.title = FB_TRY(title->text());
        }
        if (const auto description = root.find("description")) {
            profile_.description = trimmed(FB_TRY(description->text()));
        }
        FB_TRY(readSchema(FB_TRY(root.require("schema"))));
        FB_TRY(readEach(root, "parameters", &ProfileReader::readParameter));
        FB_TRY(readEach(root, "settings", &ProfileReader::readSetting));
        FB_TRY(readEach(root, "columns", &ProfileReader::readGenerators));
        FB_TRY(readEach(root, "operations", &ProfileReader::readOperation));
        const Item phases = FB_TRY(root.require("phases"));
        for (const Item& phase : phases.elements()) {
            FB_TRY(readPhase(phase));
        }
        if (profile_.phases.empty() || (profile_.phases.size() > 1 && !hasMain_)) {
            return phases.error("one phase must be marked with main = true");
        }
        return std::move(profile_);
    }

private:
    Status readEach(const Item& root, const std::string& key,
                    Status (ProfileReader::*reader)(const Item&)) {
        const auto section = root.find(key);
        const std::vector<Item> items = section ? FB_TRY(section->entries()) : std::vector<Item>();
        for (const Item& item : items) {
            FB_TRY((this->*reader)(item));
        }
        return {};
    }

    Status readSchema(const Item& item) {
        const std::string text = FB_TRY(item.text());
        // TOML drops a line break after the opening quotes, so lines are counted from the end.
        const int first = item.lastLine() - static_cast<int>(std::ranges::count(text, '\n'));
        profile_.tables =
            FB_TRY(within(origin_, schema::readCreateTables(text, std::max(first, item.line()))));
        for (const schema::TableSchema& table : profile_.tables) {
            profile_.generators.emplace_back(table.columns.size());
        }
        return {};
    }

    Status readParameter(const Item& item) {
        if (Settings::isSetting(item.key())) {
            return item.error(
                fmt::format("'{}' is a setting, and belongs under [settings]", item.key()));
        }
        profile_.parameters[item.key()] = FB_TRY(item.text());
        return {};
    }

    /// `ft.fanout = 8` without quotes is a table within the section.
    Status readSetting(const Item& item) {
        const std::vector<Item> items = item.isTable() ? FB_TRY(item.entries()) : std::vector{item};
        for (const Item& one : items) {
            const std::string name = (item.isTable() ? item.key() + "." : "") + one.key();
            FB_TRY(within(one.place(), profile_.settings.set(name, FB_TRY(one.text()))));
        }
        return {};
    }

    Status readGenerators(const Item& section) {
        const std::size_t table = FB_TRY(
            within(section.place(), positionIn(namesOf(profile_.tables), "table", section.key())));
        const std::vector<Item> items = FB_TRY(section.entries());
        for (const Item& item : items) {
            const std::size_t column =
                FB_TRY(within(item.place(), profile_.tables[table].findColumn(item.key())));
            profile_.generators[table][column] = {FB_TRY(item.text()), item.place()};
        }
        return {};
    }

    Status readOperation(const Item& item) {
        Operation operation{item.key()};
        const auto steps = item.find("steps");
        if (steps) {
            FB_TRY(item.allowKeys({"steps"}));
        }
        for (const Item& step : steps.value_or(item).elements()) {
            operation.steps.push_back(FB_TRY(readStep(step)));
        }
        const auto scans = std::ranges::count(operation.steps, Action::Scan, &Step::action);
        if (operation.steps.empty() || (scans > 0 && operation.steps.size() > 1)) {
            return item.error("an operation needs a step, and a scan must be its only one");
        }
        profile_.operations.push_back(std::move(operation));
        return {};
    }

    static Names keysOf(Action action) {
        switch (action) {
        case Action::Upsert:
        case Action::Update:
            return {"type", "table", "pick", "set", "add", "min", "max"};
        case Action::Delete:
        case Action::Get:
            return {"type", "table", "pick"};
        case Action::Range:
            return {"type", "table", "pick", "index", "limit"};
        default:
            return {"type", "table"};
        }
    }

    static Status readAssignments(const Item& item, const schema::TableSchema& table, Step& step) {
        const Names changes{"set", "add", "min", "max"};
        for (std::size_t change = 0; change < changes.size(); ++change) {
            const auto columns = item.find(changes[change]);
            for (const Item& name : columns ? columns->elements() : std::vector<Item>()) {
                const std::size_t column =
                    FB_TRY(name.check(table.findColumn(FB_TRY(name.text()))));
                if (std::ranges::count(step.assignments, column, &schema::Assignment::column) > 0) {
                    return name.error(
                        fmt::format("column '{}' is changed twice", table.columns[column].name));
                }
                step.assignments.push_back({column, static_cast<schema::Change>(change)});
                FB_TRY(name.check(validate(table, step.assignments.back())));
            }
        }
        if (step.assignments.empty()) {
            return item.error("say what it changes, with set, add, min or max");
        }
        return {};
    }

    Result<Step> readStep(const Item& item) const {
        Step step;
        FB_TRY(item.allowKeys(
            {"type", "table", "pick", "set", "add", "min", "max", "index", "limit", "steps"}));
        step.action = static_cast<Action>(
            FB_TRY(chooseFrom({"insert", "upsert", "update", "delete", "get", "range", "scan"},
                              "type", FB_TRY(item.require("type")))));
        FB_TRY(item.allowKeys(keysOf(step.action)));
        if (item.find("table") || profile_.tables.size() > 1) {
            step.table = FB_TRY(
                chooseFrom(namesOf(profile_.tables), "table", FB_TRY(item.require("table"))));
        }
        const schema::TableSchema& table = profile_.tables[step.table];
        step.pick = step.action <= Action::Upsert ? Pick::New : Pick::Uniform;
        if (const auto pick = item.find("pick")) {
            step.pick = static_cast<Pick>(
                1 + FB_TRY(chooseFrom({"uniform", "zipfian", "pareto", "latest", "oldest"}, "pick",
                                      *pick)));
        }
        if (const auto index = item.find("index");
            index && !equalIgnoringCase(FB_TRY(index->text()), "primary")) {
            step.index = FB_TRY(chooseFrom(namesOf(table.indexes), "index", *index));
        }
        if (const auto limit = item.find("limit")) {
            step.limit = FB_TRY(limit->as(parsePositive));
        }
        if (step.action == Action::Upsert || step.action == Action::Update) {
            FB_TRY(readAssignments(item, table, step));
        }
        if (step.action == Action::Upsert &&
            std::ranges::any_of(table.indexes, &schema::Index::unique)) {
            return item.error(
                fmt::format("table '{}' has a UNIQUE index, by which MySQL would upsert too, where "
                            "our engine goes by the primary key alone; make it a plain KEY",
                            table.name));
        }
        if (table.primaryKey.empty() && !step.index && step.action != Action::Insert &&
            step.action != Action::Scan) {
            return item.error(
                fmt::format("this needs a primary key, which table '{}' lacks", table.name));
        }
        return step;
    }

    Status readWork(const Item& item, Phase& phase) {
        if (const auto load = item.find("load")) {
            FB_TRY(item.allowKeys({"name", "main", "load", "header", "bulk", "threads", "batch"}));
            const std::size_t table = FB_TRY(chooseFrom(namesOf(profile_.tables), "table", *load));
            if (const auto header = item.find("header")) {
                phase.hasHeader = FB_TRY(header->as(parseSwitch));
            }
            phase.loadsFile = true;
            phase.mix = {{profile_.operations.size()}};
            profile_.operations.push_back({"load", {{Action::Insert, table}}});
            return {};
        }
        if (const auto header = item.find("header")) {
            return header->error("'header' is for a phase that loads a file");
        }
        const std::vector<Item> shares = FB_TRY(FB_TRY(item.require("mix")).entries());
        for (const Item& share : shares) {
            phase.mix.push_back(
                {FB_TRY(within(share.place(),
                               positionIn(namesOf(profile_.operations), "operation", share.key()))),
                 FB_TRY(share.as(parseWeight))});
        }
        int sizes = 0;
        for (const auto& [key, size] :
             {std::pair("rows", &phase.rows), std::pair("times", &phase.times)}) {
            if (const auto count = item.find(key)) {
                *size = FB_TRY(count->as(parsePositive));
                ++sizes;
            }
        }
        if (const auto duration = item.find("duration")) {
            phase.duration = FB_TRY(duration->as(parseDuration));
            ++sizes;
        }
        if (sizes != 1) {
            return item.error("a phase needs one size: rows, duration or times");
        }
        return {};
    }

    Status readPhase(const Item& item) {
        FB_TRY(item.allowKeys({"name", "main", "mix", "load", "header", "bulk", "rows", "duration",
                               "times", "threads", "batch"}));
        Phase phase{FB_TRY(FB_TRY(item.require("name")).text())};
        if (phase.name.empty() || phase.name == "drain" ||
            std::ranges::count(profile_.phases, phase.name, &Phase::name) > 0) {
            return item.error("each phase needs a name of its own, other than 'drain'");
        }
        if (const auto main = item.find("main"); main && FB_TRY(main->as(parseSwitch))) {
            if (std::exchange(hasMain_, true)) {
                return main->error("only one phase can be the main one");
            }
            profile_.mainPhase = profile_.phases.size();
        }
        for (const auto& [key, own] :
             {std::pair("threads", &phase.threads), std::pair("batch", &phase.batch)}) {
            if (const auto value = item.find(key)) {
                Settings checked;
                FB_TRY(within(value->place(), checked.set(key, FB_TRY(value->text()))));
                *own = checked.count(key);
            }
        }
        FB_TRY(readWork(item, phase));
        if (const auto bulk = item.find("bulk")) {
            phase.isBulk = FB_TRY(bulk->as(parseSwitch));
        }
        profile_.phases.push_back(std::move(phase));
        return {};
    }

    const std::string& origin_;
    Profile profile_;
    bool hasMain_ = false;
};

} // namespace

bool Operation::writes() const {
    return std::ranges::any_of(steps, workload::writes, &Step::action);
}

Result<Profile> readProfile(std::string_view text, const std::string& origin) {
    const toml::table document = FB_TRY(parseToml(text, origin));
    return ProfileReader(origin).read(Item(document, "", origin));
}

} // namespace fernbench::workload
