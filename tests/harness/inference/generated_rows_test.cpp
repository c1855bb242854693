// The rows of an inferred profile: like the dump's, met as often, and with none of its text.
#include "engine/base/text.h"
#include "tests/harness/inference/inferred_shop.h"

namespace fernbench::test {
namespace {

class InferredRows : public InferredShop {
protected:
    InferredRows() {
        dump =
            "CREATE TABLE users (id BIGINT PRIMARY KEY, email VARCHAR(60) NOT NULL UNIQUE, "
            "city VARCHAR(30) DEFAULT 'hushville', tier ENUM('free', 'paid') NOT NULL, "
            "credit DECIMAL(8, 2) NOT NULL, joined DATETIME NOT NULL, phone CHAR(8), KEY (city));\n"
            "CREATE TABLE logins (email VARCHAR(50) NOT NULL, day DATE NOT NULL, KEY (email));\n"
            "CREATE TABLE seats (hall INT, seat INT, code INT NOT NULL, PRIMARY KEY (hall, "
            "seat));\n"
            "CREATE TABLE kinds (id TINYINT PRIMARY KEY, note JSON);\n";
        addRows("users", 1500, [&](int n) {
            return fmt::format("{}, '{}', 'hush{}', '{}', {}.50, '2021-03-{:02} 10:11:12', {}",
                               idOf(n), emailOf(n), n % 40, n % 10 == 0 ? "paid" : "free",
                               10 + n % 90, 1 + n % 28,
                               n % 4 == 0 ? "NULL" : fmt::format("'777-{:04}'", n));
        });
        addRows("logins", 300,
                [&](int n) { return fmt::format("'{}', '2022-05-17'", emailOf(1 + n % 100 * 7)); });
        addRows("seats", 600, [](int n) {
            return fmt::format("{}, {}, {}", 1 + (n - 1) / 30, 1 + (n - 1) % 30, codeOf(n));
        });
        addRows("kinds", 40, [](int n) { return fmt::format(R"({}, '{{"hush": {}}}')", n, n); });
    }

    static int idOf(int n) { return 1000 + 7 * n; }
    static int codeOf(int n) { return n * 37 % 601; }
    static std::string emailOf(int n) { return fmt::format("hush.{}@hushmail.example", n); }
};

TEST_F(InferredRows, TablesHaveTheDumpsRowsRangesAndCardinalitiesTimesTheScale) {
    log.add(1, "SELECT * FROM users");
    infer();
    EXPECT_EQ(rows["users"].size(), 1500);
    EXPECT_EQ(whole(*valuesIn("users", 0).begin()), idOf(1));
    EXPECT_EQ(whole(*valuesIn("users", 0).rbegin()), idOf(1500));
    EXPECT_EQ(valuesIn("users", 1).size(), 1500);
    EXPECT_EQ(valuesIn("users", 2).size(), 40);
    const auto isPaid = [](const schema::Row& row) { return whole(row[3]) == 2; };
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(rows["users"], isPaid)), 150, 40);
    EXPECT_EQ(whole(*valuesIn("users", 4).begin()), 1050);
    EXPECT_EQ(whole(*valuesIn("users", 4).rbegin()), 9950);
    EXPECT_EQ(valuesIn("users", 5).size(), 28);
    const auto hasNoPhone = [](const schema::Row& row) { return schema::isNull(row[6]); };
    EXPECT_EQ(std::ranges::count_if(rows["users"], hasNoPhone), 375);
    EXPECT_THAT(std::get<std::string>(rows["users"][0][6]),
                testing::MatchesRegex("[0-9]{3}-[0-9]{4}"));

    infer("10");
    EXPECT_EQ(valuesIn("users", 0).size(), 15'000);
    EXPECT_EQ(valuesIn("users", 1).size(), 15'000);
    EXPECT_EQ(whole(*valuesIn("users", 4).rbegin()), 9950);
    EXPECT_EQ(rows["seats"].size(), 6000);
    EXPECT_EQ(valuesIn("seats", 0).size(), 200);
    EXPECT_EQ(valuesIn("seats", 1).size(), 30);
    EXPECT_EQ(valuesIn("kinds", 0).size(), 120);
    EXPECT_THAT(text, HasSubstr("table kinds let it grow only to scale 3"));
}

TEST_F(InferredRows, ParametersMeetRowsAsOftenAsInTheLog) {
    for (int i = 0; i < 400; ++i) {
        const int seat = between(1, 600);
        log.add(1, fmt::format("SELECT 1 FROM users WHERE email = '{}'",
                               emailOf(between(1, 1500) + (i % 4 == 0 ? 5000 : 0))));
        log.add(1, fmt::format("SELECT 2 FROM users WHERE id = '{}'",
                               idOf(between(1, 1500)) + (i % 2 == 0 ? 1 : 0)));
        log.add(1, fmt::format("SELECT 3 FROM users u JOIN logins l ON l.email = u.email "
                               "WHERE u.city = 'HUSH{}'",
                               between(0, 39)));
        log.add(1, fmt::format("SELECT 4 FROM seats WHERE hall = {} AND seat = {} AND code = {}",
                               1 + (seat - 1) / 30, 1 + (seat - 1) % 30, codeOf(seat)));
    }
    for (const char* scale : {"1", "3"}) {
        infer(scale);
        EXPECT_NEAR(hitShare("SELECT 1", valuesIn("users", 1)), 0.75, 0.08) << text;
        EXPECT_NEAR(hitShare("SELECT 2", valuesIn("users", 0)), 0.5, 0.1) << text;
        EXPECT_EQ(hitShare("SELECT 3", valuesIn("users", 2)), 1) << text;
        EXPECT_TRUE(std::ranges::includes(valuesIn("users", 1), valuesIn("logins", 0))) << text;
        const std::set<Values> seats(rows["seats"].begin(), rows["seats"].end());
        const std::vector<Values> asked = boundIn("SELECT 4");
        EXPECT_EQ(
            std::ranges::count_if(asked, [&](const Values& one) { return seats.contains(one); }),
            250)
            << text;
    }
}

TEST_F(InferredRows, NoTextOfTheLogOrOfTheDumpsRowsIsInTheProfile) {
    for (int i = 0; i < 30; ++i) {
        log.add(1,
                R"(/* hush */ SELECT city AS 'hush', "hush" FROM users WHERE tier = 'paid' -- hush)"
                "\nAND email LIKE 'hush%' ESCAPE '!' AND phone <> '777-0001'");
        log.add(1,
                "SELECT GROUP_CONCAT(city SEPARATOR 'hush'), DATE_FORMAT(MIN(joined), 'hush %Y') "
                "FROM users WHERE joined > '2021-03-09 10:11:12' AND id <> 4111222233334444");
        log.add(
            1,
            "SELECT note->>'$.hush' FROM kinds WHERE JSON_EXTRACT(note, '$.hush') = _utf8'hush'");
        log.add(1, fmt::format("INSERT INTO logins VALUES ('hush{}', '1984-03-07')", i));
        log.add(1, "UPDATE users SET city = x'68757368', phone = N'hush' WHERE email = 'hush'");
        log.add(1, "CREATE USER eve IDENTIFIED BY 'hush'")
            .add(1, "SELECT nothing('hush') FROM users");
        log.add(1, "SET @secret = 'hush'").add(1, "SELECT 'hush");
    }
    infer();
    for (const char* secret :
         {"hush", "68757368", "777-", "2021-03", "1984", "2022-05", "41112222"}) {
        EXPECT_THAT(lowered(text), Not(HasSubstr(secret)));
    }
    EXPECT_THAT(text, AllOf(HasSubstr("tier = 'paid'"), HasSubstr("GROUP_CONCAT(city SEPARATOR"),
                            HasSubstr("INSERT INTO logins"), HasSubstr("UPDATE users SET")));
}

} // namespace
} // namespace fernbench::test
