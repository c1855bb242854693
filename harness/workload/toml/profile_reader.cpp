// Reads a profile's top level and its small sections.

#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "harness/settings/setting_table.h"
#include "harness/workload/toml/profile_parts.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

constexpr std::size_t conditionLimit = 100;

class ProfileReader {
public:
    explicit ProfileReader(const std::string& origin) : origin_(origin) {}

    Result<Profile> read(const Item& root) {
        if (const auto format = root.find("format");
            format && FB_TRY(format->as(parseCount)) != profileFormatVersion) {
            return format->error(
                fmt::format("this Fernbench reads profiles of format {}", profileFormatVersion));
        }
        FB_TRY(root.allowKeys({"format", "title", "description", "notes", "schema", "parameters",
                               "settings", "file", "aliases", "columns", "operations", "phases",
                               "published", "sweep", "subject", "conditions", "logged"}));
        if (const auto title = root.find("title")) {
            profile_.title = FB_TRY(title->text());
        }
        if (const auto description = root.find("description")) {
            profile_.description = trimmed(FB_TRY(description->text()));
        }
        for (const Item& note : root.elementsOf("notes")) {
            profile_.notes.push_back(FB_TRY(note.text()));
        }
        if (const std::vector<Item> phases = root.elementsOf("phases");
            phases.empty() || !phases.front().find("restore")) {
            FB_TRY(readTables(FB_TRY(root.require("schema"))));
        } else if (const auto tables = root.find("schema")) {
            return tables->error("a profile that restores a dump has that dump's tables, and no "
                                 "'schema'");
        }
        FB_TRY(readEach(root, "parameters", &ProfileReader::readParameter));
        FB_TRY(readEach(root, "settings", &ProfileReader::readSetting));
        for (const Item& subject : root.elementsOf("subject")) {
            FB_TRY(readSubject(subject));
        }
        FB_TRY(readEach(root, "file", &ProfileReader::readFileOption));
        FB_TRY(readEach(root, "aliases", &ProfileReader::readAliases));
        FB_TRY(readEach(root, "columns", &ProfileReader::readGenerators));
        FB_TRY(readEach(root, "operations", &ProfileReader::addOperation));
        FB_TRY(readEach(root, "conditions", &ProfileReader::addCondition));
        FB_TRY(readPhases(FB_TRY(root.require("phases")), profile_));
        if (const auto sweep = root.find("sweep")) {
            FB_TRY(readSweep(*sweep));
        }
        if (const auto published = root.find("published")) {
            profile_.published = FB_TRY(readPublished(*published, profile_));
        }
        profile_.referenceClasses = FB_TRY(readLogged(root));
        return std::move(profile_);
    }

private:
    Status readEach(const Item& root, const std::string& key,
                    Status (ProfileReader::*reader)(const Item&)) {
        const std::vector<Item> items = FB_TRY(root.entriesOf(key));
        for (const Item& item : items) {
            FB_TRY((this->*reader)(item));
        }
        return {};
    }

    Status readTables(const Item& item) {
        const std::string text = FB_TRY(item.text());
        // TOML drops a line break after the opening quotes, so lines are counted from the end.
        const int first = item.lastLine() - static_cast<int>(std::ranges::count(text, '\n'));
        schema::Schema read =
            FB_TRY(within(origin_, schema::readSchema(text, std::max(first, item.line()))));
        profile_.tables = std::move(read.tables);
        for (const std::string& notice : read.notices) {
            profile_.notes.push_back(fmt::format("{}: {}.", origin_, notice));
        }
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
        if (item.isTable()) {
            FB_TRY(item.allowKeys({"query"}));
            SqlText query = FB_TRY(readSql(FB_TRY(item.require("query")), {}));
            if (query.writes()) {
                return item.error("a parameter's query must be a SELECT");
            }
            profile_.lookups.emplace(item.key(), std::move(query));
        }
        profile_.parameters[item.key()] = item.isTable() ? "" : FB_TRY(item.text());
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

    Status readSubject(const Item& item) {
        const std::string name = FB_TRY(item.text());
        if (findSetting(name) == nullptr) {
            return item.error(fmt::format("there is no setting '{}'; {}", name,
                                          suggestion(name, settingNames())));
        }
        if (std::ranges::count(profile_.subjects, name) == 0) {
            profile_.subjects.push_back(name);
        }
        return {};
    }

    Status readSweep(const Item& section) {
        FB_TRY(section.allowKeys({"vary", "repeat", "cycles", "recovery"}));
        FB_TRY(readEach(section, "vary", &ProfileReader::readVaried));
        if (const auto repeat = section.find("repeat")) {
            profile_.sweep.repeats = FB_TRY(repeat->as(parseRepeats));
        }
        if (const auto cycles = section.find("cycles")) {
            profile_.sweepCycles = FB_TRY(cycles->as(parseRepeats));
        }
        if (const auto recovery = section.find("recovery")) {
            profile_.sweepTimesRecovery = FB_TRY(recovery->as(parseSwitch));
        }
        return {};
    }

    Status readVaried(const Item& item) {
        const std::vector<Item> items = item.isTable() ? FB_TRY(item.entries()) : std::vector{item};
        for (const Item& one : items) {
            std::vector<std::string> values;
            for (const Item& value : one.elements()) {
                values.push_back(FB_TRY(value.text()));
            }
            FB_TRY(within(
                one.place(),
                profile_.sweep.add((item.isTable() ? item.key() + "." : "") + one.key(), values)));
        }
        return {};
    }

    Status readFileOption(const Item& item) {
        return within(item.place(), profile_.file.set(item.key(), FB_TRY(item.text())));
    }

    Status readAliases(const Item& item) {
        Names columns;
        for (const schema::TableSchema& table : profile_.tables) {
            std::ranges::copy(namesOf(table.columns), std::back_inserter(columns));
        }
        FB_TRY(within(item.place(), positionIn(columns, "column", item.key())));
        for (const Item& alias : item.elements()) {
            profile_.file.aliases[item.key()].push_back(FB_TRY(alias.text()));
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

    Status addOperation(const Item& item) {
        Operation operation = FB_TRY(readOperation(item, profile_));
        profile_.operations.push_back(std::move(operation));
        return {};
    }

    Status addCondition(const Item& item) {
        if (profile_.conditions.size() == conditionLimit) {
            return item.error(fmt::format("a profile can have {} conditions", conditionLimit));
        }
        Condition condition = FB_TRY(readCondition(item));
        profile_.conditions.push_back(std::move(condition));
        return {};
    }

    const std::string& origin_;
    Profile profile_;
};

} // namespace

Result<Profile> readProfile(std::string_view text, const std::string& origin) {
    const toml::table document = FB_TRY(parseToml(text, origin));
    return ProfileReader(origin).read(Item(document, "", origin));
}

} // namespace fernbench::workload
