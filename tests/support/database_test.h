// The base of tests on tables, on a simulated disk.
#pragma once

#include "engine/sql/session.h"
#include "engine/table/transaction.h"
#include "tests/support/expect.h"
#include "tests/support/simulation.h"

namespace fernbench::test {

using Lines = std::vector<std::string>;

/// A result's rows, with a space between values.
Result<Lines> linesOf(table::Database& database, const std::string& statement);

class DatabaseTest : public testing::Test {
protected:
    DatabaseTest() { reopen(); }

    void reopen();
    /// Ends the database as a killed process would, and opens it again.
    void killAndReopen();
    /// For a test with threads: real background threads and a real clock, with larger nodes.
    void useThreads();

    table::TablePtr create(const std::string& sql) const;
    table::TablePtr find(const std::string& name) const { return must(database->table(name)); }
    Status insert(const std::string& name, schema::Row row) const;
    Lines rows(const std::string& name, const table::Scan& scan = {}) const;
    Lines sql(const std::string& statement) const { return must(linesOf(*database, statement)); }
    /// What `table::check` finds.
    Lines problems() const;

    Simulation sim;
    std::unique_ptr<table::Database> database;
};

} // namespace fernbench::test
