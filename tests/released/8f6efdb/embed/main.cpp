// Counts its arguments in a store: `embed STORE WORD...`. Each run adds to the counts before.
#include <engine/schema/create_table.h>
#include <engine/sql/session.h>
#include <engine/table/transaction.h>

using namespace fernbench;

namespace {

Status countWords(const char* folder, std::span<char*> words) {
    const auto database =
        FB_TRY(table::Database::open(folder, {.durability = ft::Durability::Commit}));
    if (database->tables().empty()) {
        const auto definitions = FB_TRY(schema::readCreateTables(
            "CREATE TABLE words (word VARCHAR(50) PRIMARY KEY, uses INT NOT NULL)"));
        FB_TRY(database->createTable(definitions.front()));
    }
    const table::TablePtr counts = FB_TRY(database->table("words"));

    // A blind upsert: it inserts the row or adds to it, without reading it.
    const std::array addUses{schema::Assignment{.column = 1, .change = schema::Change::Add}};
    table::Transaction changes(*database);
    for (const char* word : words) {
        schema::Row row{word, Int128{1}};
        FB_TRY(changes.upsert(*counts, row, addUses));
    }
    FB_TRY(std::move(changes).commit());

    for (const auto& row :
         FB_TRY(sql::Session(*database).query("SELECT word, uses FROM words ORDER BY uses DESC"))) {
        fmt::print("{} {}\n", std::get<std::string>(row[0]), std::get<std::int64_t>(row[1]));
    }
    return {};
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const Status status = argc < 2 ? invalid("usage: embed STORE WORD...")
                                   : countWords(argv[1], std::span(argv, argc).subspan(2));
    if (!status) {
        fmt::print(stderr, "embed: {}\n", status.error().message);
    }
    return status ? 0 : 1;
}
