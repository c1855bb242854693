// The base of tests that infer a profile from a written log, and look at what it generates.
#pragma once

#include "harness/inference/log_profile.h"
#include "harness/workload/phase_stream.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"
#include "tests/support/written_log.h"

#include <set>

namespace fernbench::test {

class InferredShop : public testing::Test {
protected:
    using Values = std::vector<schema::Value>;

    /// Adds an INSERT to the dump, with what `row` gives for 1 to `count`.
    template <typename Row>
    void addRows(std::string_view table, int count, Row row) {
        dump += fmt::format("INSERT INTO {} VALUES ", table);
        for (int number = 1; number <= count; ++number) {
            dump += "(" + row(number) + (number < count ? ")," : ");\n");
        }
    }

    int between(int least, int most) {
        return least + static_cast<int>(random.uniform(most - least + 1));
    }

    Result<std::string> tryToInfer(const Progress& progress = {}) const {
        return inference::profileForLog(
            {folder.write("slow.log", log.text), folder.write("shop.sql", dump)}, progress);
    }

    /// Infers the profile, and draws its rows and a thousand transactions.
    void infer(const std::string& scale = "1") {
        text = text.empty() ? must(tryToInfer()) : text;
        prepared = must(workload::prepare({.profile = {.name = "inferred", .text = text},
                                           .changes = {{"scale", scale}},
                                           .rows = "1000"}));
        rows.clear();
        transactions.clear();
        workload::RowNumbering numbers(prepared.profile.tables.size());
        for (std::size_t phase = 0; phase < prepared.profile.phases.size(); ++phase) {
            const auto stream = must(workload::PhaseStream::open(prepared, phase, numbers));
            for (workload::Transaction next; must(stream->next(next));) {
                if (next.isOwnSql()) {
                    transactions.push_back(next);
                    continue;
                }
                const workload::Statement& insert = next.statements.front();
                std::vector<schema::Row>& table =
                    rows[prepared.profile.tables[insert.step->table].name];
                table.insert(table.end(), insert.rows.begin(), insert.rows.end());
            }
        }
    }

    /// The different values in a generated column.
    std::set<schema::Value> valuesIn(const std::string& table, std::size_t column) const {
        std::set<schema::Value> values;
        for (const schema::Row& row : rows.at(table)) {
            values.insert(row[column]);
        }
        return values;
    }

    /// The values that were bound, for each run of the statements that have this part.
    std::vector<Values> boundIn(std::string_view part) const {
        std::vector<Values> all;
        for (const workload::Transaction& transaction : transactions) {
            for (const workload::BoundStatement& bound : transaction.sql) {
                if (bound.statement->text.find(part) != std::string::npos) {
                    all.push_back(bound.values);
                }
            }
        }
        return all;
    }

    /// The share of those runs whose first value is among `present`.
    double hitShare(std::string_view part, const std::set<schema::Value>& present) const {
        const std::vector<Values> all = boundIn(part);
        const auto hits = std::ranges::count_if(
            all, [&](const Values& one) { return present.contains(one.at(0)); });
        return static_cast<double>(hits) / static_cast<double>(all.size());
    }

    static std::int64_t whole(const schema::Value& value) {
        return static_cast<std::int64_t>(std::get<Int128>(value));
    }

    TempFolder folder;
    workload::Random random{1};
    std::string dump;
    WrittenLog log;

    std::string text;
    workload::Workload prepared;
    std::map<std::string, std::vector<schema::Row>> rows;
    std::vector<workload::Transaction> transactions;
};

} // namespace fernbench::test
