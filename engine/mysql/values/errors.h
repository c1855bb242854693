// MySQL's error numbers, which clients act on.
#pragma once

#include "engine/base/result.h"

namespace fernbench::mysql {

enum class Errno : std::uint16_t {
    DatabaseExists = 1007,
    NoDatabaseToDrop = 1008,
    DiskFull = 1021,
    StorageFailure = 1030,
    ReadOnlyTable = 1036,
    OutOfSortMemory = 1038,
    TooManyConnections = 1040,
    BadHandshake = 1043,
    DatabaseAccessDenied = 1044,
    AccessDenied = 1045,
    NoDatabaseSelected = 1046,
    UnknownCommand = 1047,
    NullNotAllowed = 1048,
    UnknownDatabase = 1049,
    TableExists = 1050,
    UnknownTable = 1051,
    AmbiguousColumn = 1052,
    ShuttingDown = 1053,
    UnknownColumn = 1054,
    NotGrouped = 1055,
    CannotGroupOn = 1056,
    NameTooLong = 1059,
    DuplicateColumn = 1060,
    DuplicateKeyName = 1061,
    DuplicateEntry = 1062,
    BadColumnSpecifier = 1063,
    Syntax = 1064,
    EmptyQuery = 1065,
    DuplicateAlias = 1066,
    InvalidDefault = 1067,
    SecondPrimaryKey = 1068,
    TooManyKeys = 1069,
    TooManyKeyParts = 1070,
    KeyTooLong = 1071,
    NoSuchKeyColumn = 1072,
    ColumnTooLong = 1074,
    BadAutoIncrement = 1075,
    BadPrefix = 1089,
    CannotDropAllColumns = 1090,
    NothingToDrop = 1091,
    UnknownConnection = 1094,
    NoTablesUsed = 1096,
    LockedForReading = 1099,
    NotLocked = 1100,
    BadDatabaseName = 1102,
    BadTableName = 1103,
    Unknown = 1105,
    UnknownSystemTable = 1109,
    ColumnGivenTwice = 1110,
    MisplacedAggregate = 1111,
    NoColumns = 1113,
    UnknownCharacterSet = 1115,
    TooManyTables = 1116,
    TooManyColumns = 1117,
    RowTooLarge = 1118,
    WrongValueCount = 1136,
    BadPattern = 1139,
    AggregateBesideColumn = 1140,
    NoSuchTable = 1146,
    PacketTooLarge = 1153,
    PacketsOutOfOrder = 1156,
    BadColumnName = 1166,
    KeyNeedsPrefix = 1170,
    TooManyRows = 1172,
    NoSuchKey = 1176,
    LocksOrTransactionActive = 1192,
    UnknownVariable = 1193,
    LockWaitTimeout = 1205,
    WrongArguments = 1210,
    Deadlock = 1213,
    WrongUsage = 1221,
    UnequalColumnCounts = 1222,
    SessionVariable = 1228,
    GlobalVariable = 1229,
    BadVariableValue = 1231,
    BadVariableType = 1232,
    NotSupported = 1235,
    ReadOnlyVariable = 1238,
    OperandColumns = 1241,
    SubqueryRows = 1242,
    UnknownStatement = 1243,
    IllegalReference = 1247,
    DerivedNeedsAlias = 1248,
    CollationMismatch = 1253,
    GroupConcatCut = 1260,
    OutOfRange = 1264,
    DataTruncated = 1265,
    OtherEngineUsed = 1266,
    UnknownCollation = 1273,
    BadIndexName = 1280,
    NotUpdatable = 1288,
    DuplicateChoice = 1291,
    BadValue = 1292,
    BadOnUpdate = 1294,
    InvalidString = 1300,
    ResultTooLarge = 1301,
    DoesNotExist = 1305, ///< A function or a savepoint.
    Interrupted = 1317,
    NoData = 1329,
    ColumnListLength = 1353,
    NoDefault = 1364,
    DivisionByZero = 1365,
    BadValueForColumn = 1366,
    IllegalNumber = 1367,
    TooManyPlaceholders = 1390,
    DataTooLong = 1406,
    BadValueForFunction = 1411,
    DefinitionChanged = 1412,
    NoOpenCursor = 1421,
    ScaleTooLarge = 1425,
    PrecisionTooLarge = 1426,
    ScaleAbovePrecision = 1427,
    DateOverflow = 1441,
    TooManyStatements = 1461,
    NestedTooDeeply = 1473,
    NoAutoIncrementLeft = 1467,
    BadLiteral = 1525,
    TransactionUnderWay = 1568,
    WrongArgumentCount = 1582,
    WrongParameters = 1583,
    TableCommentTooLong = 1628,
    ColumnCommentTooLong = 1629,
    NumberOverflow = 1690,
    ReadOnlyTransaction = 1792,
    MalformedPacket = 1835,
    ConversionOverflow = 1916,
    BadBase64 = 1958,
    TimedOut = 3024,
    LockNotFree = 3572,
    UnknownWindow = 3579,
    MisplacedWindowFunction = 3593,
    RecursionTooDeep = 3636,
    PatternTooSlow = 3699,
    ConstraintFailed = 4025,
};

template <typename... Args>
Error errorOf(Errno number, fmt::format_string<Args...> format, Args&&... args) {
    return {.code =
                number == Errno::NotSupported ? ErrorCode::Unsupported : ErrorCode::InvalidInput,
            .message = fmt::format(format, std::forward<Args>(args)...),
            .serverNumber = static_cast<int>(number)};
}

template <typename... Args>
Failure refuse(Errno number, fmt::format_string<Args...> format, Args&&... args) {
    return Failure(errorOf(number, format, std::forward<Args>(args)...));
}

/// Error 1235. The text names the construct, as in `unsupported("the function {}", name)`.
template <typename... Args>
Failure unsupported(fmt::format_string<Args...> format, Args&&... args) {
    return refuse(Errno::NotSupported, "Fernbench does not support {}",
                  fmt::format(format, std::forward<Args>(args)...));
}

inline Failure definitionChanged() {
    return refuse(Errno::DefinitionChanged,
                  "Table definition has changed, please retry transaction");
}

/// Its own number, or else the one for its code and kind.
Errno numberOf(const Error& error);
/// The five characters of its SQLSTATE.
std::string_view stateOf(Errno number);

} // namespace fernbench::mysql
