#include "engine/mysql/values/errors.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {

Errno numberOf(const Error& error) {
    if (error.serverNumber != 0) {
        return static_cast<Errno>(error.serverNumber);
    }
    switch (error.kind) {
    case ErrorKind::NoSuchDatabase:
        return Errno::UnknownDatabase;
    case ErrorKind::DatabaseExists:
        return Errno::DatabaseExists;
    case ErrorKind::NoSuchColumn:
        return Errno::UnknownColumn;
    case ErrorKind::NoSuchIndex:
        return Errno::NothingToDrop;
    case ErrorKind::TableExists:
        return Errno::TableExists;
    case ErrorKind::ColumnExists:
        return Errno::DuplicateColumn;
    case ErrorKind::IndexExists:
        return Errno::DuplicateKeyName;
    case ErrorKind::NullNotAllowed:
        return Errno::NullNotAllowed;
    case ErrorKind::WrongType:
        return Errno::BadValueForColumn;
    case ErrorKind::OutOfRange:
        return Errno::OutOfRange;
    case ErrorKind::Inexact:
        return Errno::DataTruncated;
    case ErrorKind::StringTooLong:
        return Errno::DataTooLong;
    case ErrorKind::WrongValueCount:
        return Errno::WrongValueCount;
    case ErrorKind::KeyTooLarge:
        return Errno::KeyTooLong;
    case ErrorKind::ValueTooLarge:
        return Errno::RowTooLarge;
    case ErrorKind::BadDefault:
        return Errno::InvalidDefault;
    case ErrorKind::BadAutoIncrement:
        return Errno::BadAutoIncrement;
    case ErrorKind::Syntax:
        return Errno::Syntax;
    case ErrorKind::NotSupported:
        return Errno::NotSupported;
    case ErrorKind::NoSuchTable: // It was there when the statement was planned.
    case ErrorKind::NoSuchTree:
    case ErrorKind::NotInSnapshot:
        return Errno::DefinitionChanged;
    case ErrorKind::DiskFull:
        return Errno::DiskFull;
    default:
        break;
    }
    switch (error.code) {
    case ErrorCode::DuplicateKey:
        return Errno::DuplicateEntry;
    case ErrorCode::Deadlock:
        return Errno::Deadlock;
    case ErrorCode::LockTimeout:
        return Errno::LockWaitTimeout;
    case ErrorCode::Cancelled:
        return Errno::Interrupted;
    case ErrorCode::Unsupported:
        return Errno::NotSupported;
    case ErrorCode::Io:
    case ErrorCode::Damaged:
        return Errno::StorageFailure;
    default:
        return Errno::Unknown;
    }
}

std::string_view stateOf(Errno number) {
    using enum Errno;
    const auto isAmong = [number](std::initializer_list<Errno> numbers) {
        return std::ranges::find(numbers, number) != numbers.end();
    };
    static constexpr auto singles = std::to_array<std::pair<Errno, std::string_view>>({
        {OutOfSortMemory, "HY001"},
        {TooManyConnections, "08004"},
        {AccessDenied, "28000"},
        {NoDatabaseSelected, "3D000"},
        {TableExists, "42S01"},
        {UnknownColumn, "42S22"},
        {IllegalReference, "42S22"},
        {DuplicateColumn, "42S21"},
        {WrongValueCount, "21S01"},
        {Deadlock, "40001"},
        {DataTruncated, "01000"},
        {BadValue, "22007"},
        {IllegalNumber, "22007"},
        {Interrupted, "70100"},
        {NoData, "02000"},
        {DivisionByZero, "22012"},
        {DataTooLong, "22001"},
        {DateOverflow, "22008"},
        {TransactionUnderWay, "25001"},
        {ReadOnlyTransaction, "25006"},
        {OutOfRange, "22003"},
        {NumberOverflow, "22003"},
        {ConversionOverflow, "22003"},
        {CollationMismatch, "42000"},
    });
    if (const auto* found =
            std::ranges::find(singles, number, &std::pair<Errno, std::string_view>::first);
        found != singles.end()) {
        return found->second;
    }
    if (isAmong({NullNotAllowed, AmbiguousColumn, DuplicateEntry, ConstraintFailed})) {
        return "23000";
    }
    if (isAmong({UnknownTable, UnknownSystemTable, NoSuchTable})) {
        return "42S02";
    }
    if (isAmong({BadHandshake, UnknownCommand, ShuttingDown, PacketTooLarge, PacketsOutOfOrder})) {
        return "08S01";
    }
    if (isAmong({UnequalColumnCounts, OperandColumns, SubqueryRows})) {
        return "21000";
    }
    if (isAmong({DatabaseAccessDenied,
                 UnknownDatabase,
                 NotGrouped,
                 CannotGroupOn,
                 NameTooLong,
                 DuplicateKeyName,
                 BadColumnSpecifier,
                 Syntax,
                 EmptyQuery,
                 DuplicateAlias,
                 InvalidDefault,
                 SecondPrimaryKey,
                 TooManyKeys,
                 TooManyKeyParts,
                 NoColumns,
                 UnknownCharacterSet,
                 BadIndexName,
                 KeyTooLong,
                 NoSuchKeyColumn,
                 ColumnTooLong,
                 BadAutoIncrement,
                 CannotDropAllColumns,
                 NothingToDrop,
                 BadDatabaseName,
                 BadTableName,
                 ColumnGivenTwice,
                 RowTooLarge,
                 BadPattern,
                 AggregateBesideColumn,
                 BadColumnName,
                 KeyNeedsPrefix,
                 TooManyRows,
                 NoSuchKey,
                 BadVariableValue,
                 BadVariableType,
                 NotSupported,
                 DerivedNeedsAlias,
                 DoesNotExist,
                 ScaleTooLarge,
                 PrecisionTooLarge,
                 ScaleAbovePrecision,
                 TooManyStatements,
                 WrongArgumentCount,
                 WrongParameters})) {
        return "42000";
    }
    return "HY000";
}

} // namespace fernbench::mysql
