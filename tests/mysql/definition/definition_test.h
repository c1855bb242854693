// The base of tests on definitions.
#pragma once

#include "engine/base/text.h"
#include "engine/mysql/definition/definitions.h"
#include "tests/support/session_test.h"

namespace fernbench::test {

class DefinitionTest : public SessionTest {
protected:
    using Refusals = std::vector<std::pair<std::string, int>>;

    mysql::TableInfoPtr infoOf(const std::string& name) const {
        return must(instance->catalog().find({"", name}, "main"));
    }
    std::string creationOf(const std::string& name) const {
        return mysql::creationOf(*infoOf(name), instance->catalog(), session->context());
    }
    /// What stands in the brackets of its CREATE TABLE, on one line and without backticks.
    std::string partsOf(const std::string& name) const {
        Lines lines = split(creationOf(name), '\n');
        lines = {lines.begin() + 1, lines.end() - 1};
        for (std::string& line : lines) {
            line = trimmed(line);
            std::erase(line, '`');
        }
        return join(lines, " ");
    }

    /// The numbers of the last statement's warnings.
    std::vector<int> warningsOf(const std::string& statement) const {
        run(statement);
        std::vector<int> numbers;
        for (const mysql::Warning& warning : session->context().diagnostics.warnings()) {
            numbers.push_back(static_cast<int>(warning.number));
        }
        return numbers;
    }

    /// None of them may change a definition.
    void expectRefusals(const Refusals& refusals) const {
        const std::uint64_t version = instance->catalog().version();
        for (const auto& [statement, number] : refusals) {
            const Result<Answer> answer = answerOf(*session, statement);
            EXPECT_EQ(errorNumberOf(answer), number) << statement << ": " << errorOf(answer);
        }
        EXPECT_EQ(instance->catalog().version(), version);
    }

    Lines tablesIn(const std::string& databaseName) const {
        Lines names;
        for (const mysql::TableInfoPtr& info : instance->catalog().tables(databaseName)) {
            names.push_back(info->schema().name);
        }
        return names;
    }
};

} // namespace fernbench::test
