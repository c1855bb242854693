// The same random tables and statements in MySQL's dialect, on a real MariaDB and on ours. Each
// must give the same rows, the same count of affected rows or the same error, or be refused.
#include "engine/base/text.h"
#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/private_server.h"
#include "tests/comparison/grammar.h"
#include "tests/support/effort.h"
#include "tests/support/session_test.h"

#include <algorithm>

namespace fernbench::test {
namespace {

using targets::Connection;

const Lines tableNames{"t1", "t2", "t3"};
/// The start of a query whose rows have just one right order.
constexpr std::string_view orderedMark = "/* ordered */";

Lines errorLines(const Error& error) {
    return {fmt::format("error {}", static_cast<int>(mysql::numberOf(error)))};
}

Lines countLines(std::uint64_t affectedRows) {
    return {fmt::format("{} affected", affectedRows)};
}

/// MariaDB gives `-0.0` for `0 % -0.1`.
void dropSignsOfZeros(Lines& lines) {
    for (std::string& line : lines) {
        if (line.starts_with("-0.") && numberIn<double>(line.substr(0, line.find(' '))) == 0.0) {
            line.erase(0, 1);
        }
    }
}

class AgainstMariadb : public SessionTest {
protected:
    void SetUp() override {
        workload::Settings settings;
        must(settings.set("innodb.redo_size", "32MiB"));
        server = must(targets::PrivateServer::start(folder.path(), settings));
        const auto version =
            must(must(Connection::open(server->address())).query("SELECT version()"));
        if (version[0][0]->find("MariaDB") == std::string::npos) {
            GTEST_SKIP() << "where MySQL and MariaDB differ, the dialect is MariaDB's";
        }
    }

    /// Runs so many of that rule's statements for each seed.
    void compareSeeds(const std::string& rule, int seeds, int statements,
                      bool changesRows = false) {
        for (int seed = 1; seed <= seeds; ++seed) {
            SCOPED_TRACE(fmt::format("seed {}", seed));
            begin(seed);
            bool agrees = makeTables();
            if (!changesRows) {
                dropMariadbsUniqueKeys();
            }
            for (int done = 0; agrees && done < statements; ++done) {
                agrees = compare(std::string(trimmed(grammar.make("{" + rule + "}"))));
            }
        }
        // Either would leave little to compare.
        EXPECT_LT(refusals.size(), sent / 10) << join(refusals, "\n");
        EXPECT_LT(errors, sent / 3);
    }

    void begin(int seed) {
        const bool wantsFoundRows = seed % 3 == 0;
        grammar.reseed(seed);
        changes.clear();
        session = std::make_unique<mysql::Session>(*instance,
                                                   mysql::Client{.wantsFoundRows = wantsFoundRows});
        mariadb = must(Connection::open(server->address(), {},
                                        wantsFoundRows ? Connection::Counting::Found
                                                       : Connection::Counting::Changed));
        for (const char* statement :
             {"DROP DATABASE IF EXISTS d",
              "CREATE DATABASE d /*M! CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin */", "USE d",
              "SET NAMES utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */",
              "SET sql_mode = 'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO'"}) {
            run(statement);
            must(mariadb->execute(statement));
        }
        // With it, NOT IN overlooks a null where the subject is out of the subquery's range.
        must(mariadb->execute("SET optimizer_switch = 'materialization=off'"));
    }

    bool makeTables() {
        return std::ranges::all_of(tableNames, [&](const std::string& table) {
            return compare(grammar.make("CREATE TABLE " + table + " {definition}"), false) &&
                   compare(grammar.make("INSERT IGNORE INTO " + table + " {filling}"), false);
        });
    }

    /// Its answers through them differ from its own scans'.
    void dropMariadbsUniqueKeys() {
        for (const std::string& table : tableNames) {
            must(mariadb->execute("ALTER TABLE " + table +
                                  " DROP KEY IF EXISTS u, DROP KEY IF EXISTS v"));
        }
    }

    Lines mariadbsAnswer(const std::string& statement, bool isQuery) {
        if (!isQuery) {
            const auto count = mariadb->change(statement);
            return count ? countLines(*count) : errorLines(count.error());
        }
        const auto found = mariadb->query(statement);
        if (!found) {
            return errorLines(found.error());
        }
        Lines lines;
        for (const Connection::TextRow& row : *found) {
            Lines texts;
            for (const auto& value : row) {
                texts.push_back(value.value_or("NULL"));
            }
            lines.push_back(join(texts, " "));
        }
        return lines;
    }

    /// False if the two may no longer hold the same rows.
    bool compare(const std::string& statement, bool checksTables = true) {
        const bool isOrdered = statement.starts_with(orderedMark);
        const bool isQuery = isOrdered || statement.starts_with("SELECT") ||
                             statement.starts_with("WITH") || statement.starts_with('(');
        const auto answer = answerOf(*session, statement);
        ++sent;
        if (errorNumberOf(answer) == static_cast<int>(mysql::Errno::NotSupported)) {
            refusals.push_back(answer.error().message);
            return true;
        }
        errors += answer ? 0 : 1;
        Lines ours = !answer ? errorLines(answer.error())
                             : (isQuery ? answer->rows : countLines(answer->affectedRows));
        Lines theirs = mariadbsAnswer(statement, isQuery);
        dropSignsOfZeros(ours);
        dropSignsOfZeros(theirs);
        if (!isOrdered) {
            std::ranges::sort(ours);
            std::ranges::sort(theirs);
        }
        const bool agrees = expectSame(statement, ours, theirs, errorOf(answer));
        if (isQuery) {
            return true;
        }
        changes.push_back(statement);
        return agrees && (!checksTables || holdTheSame());
    }

    bool holdTheSame() {
        return std::ranges::all_of(tableNames, [&](const std::string& table) {
            const std::string all = "SELECT * FROM " + table + " ORDER BY id";
            return expectSame(all + " after " + changes.back(), rows(all),
                              mariadbsAnswer(all, true), "");
        });
    }

    /// The first difference of a seed comes with the statements that lead to it.
    bool expectSame(const std::string& statement, const Lines& ours, const Lines& theirs,
                    const std::string& message) {
        const auto [our, their] = std::ranges::mismatch(ours, theirs);
        if (our == ours.end() && their == theirs.end()) {
            return true;
        }
        ADD_FAILURE() << statement << "\n  in row " << our - ours.begin() + 1
                      << "\n  ours:    " << (our == ours.end() ? "(none)" : *our) << "   "
                      << message << "\n  MariaDB: " << (their == theirs.end() ? "(none)" : *their)
                      << "\n"
                      << join(changes, ";\n");
        changes = {"(as above)"};
        return false;
    }

    Grammar grammar{FERNBENCH_SOURCE "/tests/comparison"};
    TempFolder folder;
    std::unique_ptr<targets::PrivateServer> server;
    std::optional<Connection> mariadb;
    Lines changes;
    Lines refusals;
    std::size_t sent = 0;
    std::size_t errors = 0;
};

TEST_F(AgainstMariadb, ExpressionsGiveTheSameValues) {
    compareSeeds("computation", effort(6, 60), 400);
}

TEST_F(AgainstMariadb, QueriesGiveTheSameRows) {
    compareSeeds("query", effort(6, 60), 300);
}

TEST_F(AgainstMariadb, ChangesAndTransactionsLeaveTheSameRows) {
    compareSeeds("action", effort(6, 60), 150, true);
}

} // namespace
} // namespace fernbench::test
