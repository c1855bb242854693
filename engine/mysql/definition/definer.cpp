#include "engine/mysql/definition/definer.h"

#include "engine/base/text.h"

namespace fernbench::mysql {
namespace {

Status refuseSystemDatabase(std::string_view name, const Context& context) {
    if (equalIgnoringCase(name.empty() ? context.database : name, informationSchema)) {
        return refuse(Errno::DatabaseAccessDenied,
                      "Access denied for user '{}'@'{}' to database '{}'", context.user,
                      context.host, informationSchema);
    }
    return {};
}

} // namespace

bool meansOvertaken(const Error& error) {
    return error.serverNumber == 0 &&
           (error.kind == ErrorKind::NoSuchTable || error.kind == ErrorKind::NotEmpty ||
            error.kind == ErrorKind::TableExists || error.kind == ErrorKind::DatabaseExists ||
            error.kind == ErrorKind::NoSuchDatabase || error.kind == ErrorKind::WriteConflict);
}

Status checkName(std::string_view what, const std::string& name, Errno number) {
    const Status valid = schema::validateName(what, name);
    if (valid) {
        return {};
    }
    const bool isTooLong = utf8Length(name).value_or(0) > schema::nameLimit &&
                           number != Errno::BadTableName && number != Errno::BadDatabaseName;
    return refuse(isTooLong ? Errno::NameTooLong : number, "{}", valid.error().message);
}

Result<std::string> Definer::databaseFor(const std::string& name) const {
    FB_TRY(refuseSystemDatabase(name, context));
    if (name.empty() && context.database.empty()) {
        return refuse(Errno::NoDatabaseSelected, "No database selected");
    }
    return catalog.findDatabase(name.empty() ? context.database : name);
}

Result<TableInfoPtr> Definer::find(const schema::TableName& name) const {
    FB_TRY(refuseSystemDatabase(name.database, context));
    return catalog.find({name.database, name.table}, context.database);
}

Result<TableInfoPtr> Definer::findIfAny(const schema::TableName& name) const {
    Result<TableInfoPtr> found = find(name);
    return !found && numberOf(found.error()) == Errno::NoSuchTable ? TableInfoPtr()
                                                                   : std::move(found);
}

Status Definer::needFreeName(const std::string& database, const std::string& name) const {
    return catalog.database().findTable(database, name)
               ? refuse(Errno::TableExists, "Table '{}' already exists", name)
               : Status();
}

Status Definer::claim(const TableInfo& table) {
    isLocking = true;
    FB_TRY(transaction.mayUse(table, true));
    FB_TRY(transaction.writer(context.variables.tableLockWait).lock(*table.table));
    if (!redefinition.claim(*table.table)) {
        return invalid(ErrorKind::WriteConflict, "the definition of table '{}' is being changed",
                       table.schema().name);
    }
    return {};
}

Status Definer::expectEnd() {
    return in.atEnd() ? Status() : in.unexpected("the end of the statement");
}

Status Definer::commit() {
    FB_TRY(context.mayGoOn());
    FB_TRY(std::move(redefinition).commit());
    return {};
}

Status Definer::watching(const std::function<Status(const Progress&)>& work) const {
    Status goesOn;
    const Status done = work([&](double) { return (goesOn = context.mayGoOn()).has_value(); });
    return done || goesOn ? done : goesOn;
}

void Definer::note(Error error) const {
    context.diagnostics.warn(std::move(error), Warning::Level::Note);
}

} // namespace fernbench::mysql
