#include "engine/mysql/definition/definitions.h"

#include "engine/base/text.h"
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/syntax/cursor.h"
#include "engine/mysql/syntax/parser.h"

#include <thread>

namespace fernbench::mysql {
namespace {

constexpr std::size_t definitionLimitBytes = mebibyte;

Result<Outcome> runCreation(Definer& definer) {
    schema::SchemaText& in = definer.in;
    const bool replaces = in.acceptPhrase({"OR", "REPLACE"});
    if (in.accept("TABLE")) {
        return createTable(definer, replaces);
    }
    if (in.acceptAny({"DATABASE", "SCHEMA"})) {
        return replaces ? unsupported("CREATE OR REPLACE DATABASE") : createDatabase(definer);
    }
    in.acceptAny({"ONLINE", "OFFLINE"});
    if (in.at("INDEX") || in.at("INDEX", 1) || in.atPhrase({"UNIQUE", "CLUSTERING"}) ||
        in.atPhrase({"CLUSTERING", "UNIQUE"})) {
        return createIndex(definer, replaces);
    }
    return in.unexpected("TABLE, INDEX or DATABASE");
}

Result<Outcome> runDefinition(Definer& definer) {
    schema::SchemaText& in = definer.in;
    if (in.at("TEMPORARY", 1) || in.atPhrase({"CREATE", "OR", "REPLACE", "TEMPORARY"})) {
        return unsupported("temporary tables");
    }
    if (in.accept("CREATE")) {
        return runCreation(definer);
    }
    if (in.accept("ALTER")) {
        in.acceptAny({"ONLINE", "OFFLINE"});
        if (in.at("IGNORE")) {
            return unsupported("ALTER IGNORE TABLE");
        }
        if (in.accept("TABLE")) {
            return alterTable(definer);
        }
        if (in.acceptAny({"DATABASE", "SCHEMA"})) {
            return alterDatabase(definer);
        }
    } else if (in.accept("DROP")) {
        if (in.acceptAny({"TABLE", "TABLES"})) {
            return dropTables(definer);
        }
        if (in.acceptAny({"DATABASE", "SCHEMA"})) {
            return dropDatabase(definer);
        }
        if (in.accept("INDEX")) {
            return dropIndex(definer);
        }
    } else if (in.accept("RENAME")) {
        if (in.acceptAny({"TABLE", "TABLES"})) {
            return renameTables(definer);
        }
    } else if (in.accept("TRUNCATE")) {
        in.accept("TABLE");
        return truncateTable(definer);
    }
    return in.unexpected("TABLE, INDEX or DATABASE");
}

/// The readers of `engine/schema` word their errors for a script.
Error inServersWords(Error error) {
    if (error.serverNumber != 0) {
        return error;
    }
    if (error.message.starts_with("line ")) {
        error.message.erase(0, error.message.find(": ") + 2);
    }
    if (error.kind == ErrorKind::Syntax) {
        error.message.insert(0, "You have an error in your SQL syntax: ");
    } else if (error.kind == ErrorKind::NotSupported) {
        const std::size_t place = error.message.rfind("': ");
        return place == std::string::npos
                   ? unsupported("{}", error.message).value()
                   : unsupported("{}, as in {}", error.message.substr(place + 3),
                                 error.message.substr(0, place + 1))
                         .value();
    } else if (error.kind == ErrorKind::BadKey) {
        error.serverNumber = static_cast<int>(Errno::BadPrefix);
    } else if (error.kind == ErrorKind::BadName) {
        error.serverNumber = static_cast<int>(Errno::BadColumnName);
    } else if (error.kind == ErrorKind::BadTable) {
        error.serverNumber = static_cast<int>(Errno::TooManyColumns);
    }
    return error;
}

Result<Outcome> attemptDefinition(std::string_view text, Catalog& catalog,
                                  SessionTransaction& transaction, Context& context) {
    context.diagnostics.begin(context.variables.mode.isStrict);
    schema::Notices notices(schema::Tolerance::Features);
    schema::ServerReading reading{syntax::isReserved};
    schema::SchemaText in(
        FB_TRY(schema::Tokens::readAs(text, syntax::lexicalRulesOf(context.variables.mode))),
        notices, &reading);
    Result<Outcome> outcome;
    bool isLocking = false;
    {
        // Its claims end first, so whoever gets a table's lock next finds the table free.
        Definer definer{in, catalog, transaction, context};
        outcome = runDefinition(definer);
        isLocking = definer.isLocking;
    }
    if (isLocking) {
        const Status ended =
            transaction.endStatement(outcome ? Status() : Failure(outcome.error()));
        const Status committed = transaction.commit();
        FB_TRY(outcome ? (ended ? committed : ended) : Status());
    }
    return outcome;
}

} // namespace

Result<Outcome> define(const syntax::Definition& statement, Catalog& catalog,
                       SessionTransaction& transaction, Context& context) {
    if (statement.text.size() > definitionLimitBytes) {
        return unsupported("a definition of more than {} MiB", definitionLimitBytes / mebibyte);
    }
    FB_TRY(transaction.commit());
    if (context.variables.isReadOnly) {
        return refuse(Errno::ReadOnlyTransaction,
                      "Cannot execute statement in a READ ONLY transaction");
    }
    const TimePoint start = systemClock().now();
    for (;;) {
        const std::uint64_t version = catalog.version();
        Result<Outcome> outcome = attemptDefinition(statement.text, catalog, transaction, context);
        if (outcome) {
            return outcome;
        }
        if (!meansOvertaken(outcome.error())) {
            return Failure(inServersWords(std::move(outcome.error())));
        }
        FB_TRY(context.mayGoOn());
        if (catalog.version() == version) { // An index is being built.
            if (systemClock().now() - start >=
                std::min(context.variables.lockWait, context.variables.tableLockWait)) {
                return refuse(Errno::LockWaitTimeout, "Lock wait timeout exceeded: {}",
                              outcome.error().message);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
}

} // namespace fernbench::mysql
