#include "harness/inference/profile_text.h"

#include "engine/base/text.h"
#include "harness/inference/log_profile.h"
#include "harness/inference/operation_writer.h"
#include "harness/results/operation_figures.h"
#include "harness/workload/profile.h"
#include "harness/workload/toml/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fernbench::inference {
namespace {

using workload::Document;

constexpr std::uint64_t clientLimit = 256;

/// The reader of profiles limits their dots, so beyond that those in strings are escaped.
std::string withFewDots(const std::string& toml) {
    constexpr std::ptrdiff_t inLine = 400;
    constexpr std::ptrdiff_t inAll = 15'000;
    const bool hasTooMany = std::ranges::count(toml, '.') > inAll;
    std::string text;
    for (std::size_t start = 0; start < toml.size();) {
        const std::size_t end = std::min(toml.find('\n', start), toml.size() - 1) + 1;
        const std::string_view line = std::string_view(toml).substr(start, end - start);
        const bool escapes = hasTooMany || std::ranges::count(line, '.') > inLine;
        bool isInString = false;
        bool isEscaped = false;
        for (const char c : line) {
            isInString = isInString != (c == '"' && !isEscaped);
            isEscaped = c == '\\' && !isEscaped;
            text += c == '.' && isInString && escapes ? "\\u002e" : std::string(1, c);
        }
        start = end;
    }
    return text;
}

std::string sectionOf(std::string_view comment, const std::string& key, Document value) {
    if (value.empty()) {
        return {};
    }
    Document section;
    section[key] = std::move(value);
    return fmt::format("\n# {}{}", comment, workload::tomlOf(section));
}

/// A default's text is as private as a row's, and an INSERT must get by without the defaults that a
/// profile cannot have.
std::string schemaFor(Tables tables, const std::vector<Variant>& variants) {
    constexpr Int128 lateDay = 21'975;
    for (schema::TableSchema& table : tables) {
        for (schema::Column& column : table.columns) {
            if (auto* text = std::get_if<std::string>(&column.defaultValue)) {
                *text = column.type.isJson ? "{}" : std::string(utf8Length(*text).value_or(1), 'x');
            }
        }
    }
    for (const Variant& variant : variants) {
        for (const StatementForm* form : variant.forms) {
            for (const std::size_t omitted : form->omittedColumns) {
                schema::Column& column = tables[*form->table].columns[omitted];
                if (column.nullable || column.autoIncrement ||
                    !schema::isNull(column.defaultValue)) {
                    continue;
                }
                column.nullable = !column.type.isMoment();
                if (column.type.kind == schema::TypeKind::Date) {
                    column.defaultValue = lateDay;
                } else if (column.type.isMoment()) {
                    column.defaultValue =
                        lateDay * schema::secondsPerDay * schema::powerOfTen(column.type.scale);
                }
            }
        }
    }
    std::string sql;
    for (const schema::TableSchema& table : tables) {
        sql += table.toSql() + ";\n";
    }
    return sql;
}

class ProfileLayout {
public:
    ProfileLayout(const LogSample& log, const std::vector<Variant>& variants,
                  const DataModel& model)
        : log_(log), variants_(variants), model_(model), tables_(model.dump().tables) {}

    std::string text(const std::string& title, std::vector<std::string> notes) {
        for (std::size_t table = 0; table < tables_.size(); ++table) {
            addTable(table, notes);
        }
        addWorkload();
        if (log_.clients > clientLimit) {
            notes.push_back(fmt::format("The log had {} clients at work, and the profile has {}.",
                                        log_.clients, clientLimit));
        }
        Document top;
        top["format"] = workload::profileFormatVersion;
        top["title"] = title;
        top["description"] =
            "The transactions of a query log, on generated rows like those of a dump.";
        if (!notes.empty()) {
            top["notes"] = notes;
        }
        top["schema"] = schemaFor(tables_, variants_);
        Document parameters;
        parameters[std::string(scaleParameter)] = 1;
        Document settings;
        settings["threads"] = std::min(log_.clients, clientLimit);
        return workload::tomlOf(top) +
               withFewDots(
                   sectionOf("--set scale=10 gives ten times the rows and the ranges of keys.",
                             "parameters", parameters) +
                   sectionOf("As many clients as were at work together.", "settings", settings) +
                   sectionOf(
                       "Ranges and cardinalities are the dump's. Texts keep only their shape.",
                       "columns", columns_) +
                   sectionOf(
                       "Each is one transaction. of_row(n, ...) is the same value wherever it "
                       "stands, and row is a new row's number.",
                       "operations", operations_) +
                   sectionOf("The tables are filled, and then the log's mix runs.", "phases",
                             phases_) +
                   sectionOf("The log's classes, which a run is held against.", "logged",
                             logged()));
    }

private:
    void addTable(std::size_t table, std::vector<std::string>& notes) {
        constexpr std::uint64_t usualScale = 100;
        const schema::TableSchema& definition = tables_[table];
        const Extent& rows = model_.rowsOf(table);
        if (rows.count == 0) {
            return;
        }
        for (std::size_t column = 0; column < definition.columns.size(); ++column) {
            columns_[definition.name][definition.columns[column].name] =
                model_.generatorOf({table, column});
        }
        const std::string name = unusedName("fill_" + plainName(definition.name));
        operations_[name] = {{"type", "insert"}, {"table", definition.name}};
        Document phase{{"name", name},
                       {"times", rows.text()},
                       {"bulk", true},
                       {"threads", 1},
                       {"batch", 1000}};
        phase["mix"][name] = 1;
        phases_.push_back(std::move(phase));
        if (rows.count < model_.dump().ofTables[table].rows) {
            notes.push_back(
                fmt::format("The keys of table {} leave room for only {} generated rows.",
                            definition.name, rows.count));
        } else if (rows.mostScale < usualScale) {
            notes.push_back(fmt::format("The keys of table {} let it grow only to scale {}.",
                                        definition.name, rows.mostScale));
        }
    }

    std::string unusedName(const std::string& wanted) const {
        std::string name = wanted;
        for (int nth = 2; operations_.contains(name); ++nth) {
            name = fmt::format("{}_{}", wanted, nth);
        }
        return name;
    }

    /// After its first change, or else its first query.
    std::string nameOf(const Variant& variant) const {
        using Verb = StatementForm::Verb;
        constexpr std::array verbs{"select", "insert", "update", "delete", "set"};
        const StatementForm* form =
            std::ranges::max(variant.forms, {}, [](const StatementForm* one) {
                return std::pair(one->verb != Verb::Select && one->verb != Verb::Set,
                                 one->table.has_value());
            });
        return unusedName(verbs[static_cast<std::size_t>(form->verb)] +
                          (form->table ? "_" + plainName(tables_[*form->table].name) : "") +
                          (variant.rollsBack ? "_undone" : ""));
    }

    void addWorkload() {
        constexpr double leastTransactions = 1000;
        constexpr double mostTransactions = 100'000;
        std::vector<double> addedRows(tables_.size());
        double transactions = 0;
        for (const Variant& variant : variants_) {
            transactions += variant.transactions;
            for (const StatementForm* form : variant.forms) {
                if (form->verb == StatementForm::Verb::Insert && form->table) {
                    addedRows[*form->table] +=
                        variant.transactions *
                        static_cast<double>(std::max<std::size_t>(form->insertedRows, 1));
                }
            }
        }
        ValueDrawer drawer(model_, std::move(addedRows));
        Document phase{
            {"name", "run"},
            {"main", true},
            {"rows", std::llround(std::clamp(transactions, leastTransactions, mostTransactions))}};
        for (const Variant& variant : variants_) {
            const std::string name = nameOf(variant);
            operations_[name] = operationOf(variant, writeOperation(variant, model_, drawer));
            phase["mix"][name] = std::max(std::llround(variant.transactions), 1LL);
        }
        phases_.push_back(std::move(phase));
    }

    Document operationOf(const Variant& variant, const WrittenOperation& written) {
        Document operation;
        operation["sql"] = written.statements;
        if (variant.rollsBack) {
            operation["sql"].push_back("ROLLBACK");
        }
        if (written.newRows > 1) {
            operation["new_rows"] = written.newRows;
        }
        for (const auto& [name, formula] : written.parameters) {
            operation["with"][name] = formula;
        }
        for (std::size_t i = 0; i < written.statements.size(); ++i) {
            if (const auto statement = workload::OwnStatement::read(written.statements[i])) {
                sentAs_.emplace(variant.forms[i]->classNumber,
                                workload::fingerprintOf(statement->text));
            }
        }
        return operation;
    }

    /// The classes that the profile has, the most common of those that it lacks, and the rest as
    /// one.
    Document logged() const {
        constexpr std::size_t lackingLimit = 50;
        using Entry = const std::pair<const std::string, CountedClass>*;
        std::vector<Entry> entries;
        entries.reserve(log_.classes.size());
        for (const auto& entry : log_.classes) {
            entries.push_back(&entry);
        }
        std::ranges::sort(entries, std::greater(), [](Entry one) { return one->second.count; });
        Document all = Document::array();
        std::size_t lacking = 0;
        std::uint64_t others = 0;
        for (Entry entry : entries) {
            const CountedClass& counted = entry->second;
            const auto sent =
                counted.form != nullptr ? sentAs_.find(counted.form->classNumber) : sentAs_.end();
            if ((sent == sentAs_.end() && ++lacking > lackingLimit) ||
                all.size() + 1 == results::operationLimit) {
                others += counted.count;
                continue;
            }
            Document one{{"fingerprint", entry->first}, {"count", counted.count}};
            if (counted.seconds) {
                one["seconds"] = std::round(*counted.seconds * 1e6) / 1e6;
            }
            if (sent != sentAs_.end() && sent->second != entry->first) {
                one["sent_as"] = sent->second;
            }
            all.push_back(std::move(one));
        }
        if (others > 0) {
            Document rest{{"fingerprint", std::string(results::otherClasses)}, {"count", others}};
            all.push_back(std::move(rest));
        }
        return all;
    }

    const LogSample& log_;
    const std::vector<Variant>& variants_;
    const DataModel& model_;
    const Tables& tables_;
    Document columns_ = Document::object();
    Document operations_ = Document::object();
    Document phases_ = Document::array();
    /// By class: the fingerprint of the profile's statement.
    std::map<std::uint32_t, std::string> sentAs_;
};

} // namespace

std::string inferredProfileText(const std::string& title, std::vector<std::string> notes,
                                const LogSample& log, const std::vector<Variant>& variants,
                                const DataModel& model) {
    return ProfileLayout(log, variants, model).text(title, std::move(notes));
}

} // namespace fernbench::inference
