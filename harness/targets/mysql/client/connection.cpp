#include "harness/targets/mysql/client/connection.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/client/certificate_pin.h"
#include "harness/targets/mysql/client/session_settings.h"

#include <cppconn/datatype.h>
#include <cppconn/driver.h>
#include <cppconn/exception.h>
#include <cppconn/prepared_statement.h>
#include <cppconn/resultset.h>
#include <cppconn/statement.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <utility>

namespace fernbench::targets {
namespace {

// The server's error numbers.
constexpr int duplicateEntry = 1062;
constexpr int outOfRange = 1264;
constexpr int sumOutOfRange = 1690;
constexpr int schemaForbidden = 1044;
constexpr int privilegeMissing = 1227;
constexpr int loginFailed = 1045;
constexpr int loginFailedWithoutPassword = 1698;
constexpr int tlsFailed = 2026;
constexpr int tlsIsRequired = 3159;
constexpr int rowTooLarge = 1118;
/// Shutting down, killed, not reached, gone away, or lost.
constexpr std::array serverGone{1053, 1927, 2002, 2003, 2005, 2006, 2013};
/// The engine lacks an operation. ARCHIVE gives the first for any key that does not rise.
constexpr std::array notInEngine{1022, 1031, 1178};
/// Too many keys or parts, a key or a row too long, a type or an option that the engine lacks.
constexpr std::array refusedDefinition{1005, 1031, 1069, 1070, 1071, 1073, 1118, 1121,
                                       1163, 1164, 1178, 1478, 1503, 1659, 1709, 4077};

ErrorCode codeOf(int number) {
    if (number == duplicateEntry) {
        return ErrorCode::DuplicateKey;
    }
    return std::ranges::count(notInEngine, number) > 0 ? ErrorCode::Unavailable : ErrorCode::Io;
}

ErrorKind kindOf(int number, std::string_view text) {
    if (std::ranges::count(serverGone, number) > 0) {
        return ErrorKind::ServerLost;
    }
    if (number == loginFailed || number == loginFailedWithoutPassword) {
        return ErrorKind::LoginFailed;
    }
    // The protocol has no field for the system's error: the server tells it only in words.
    return text.find(fmt::format("errno: {}", ENOSPC)) != std::string_view::npos
               ? ErrorKind::DiskFull
               : ErrorKind::Other;
}

std::string_view adviceFor(int number) {
    if (number == tlsFailed) {
        return "; name the server's certificate authority with ssl-ca, and its host as the "
               "certificate has it, or choose the ssl-mode VERIFY_CA, which checks no name, or "
               "REQUIRED, which takes any certificate";
    }
    if (number == tlsIsRequired) {
        return "; choose the ssl-mode REQUIRED, VERIFY_CA or VERIFY_IDENTITY";
    }
    return number == outOfRange || number == sumOutOfRange
               ? "; the column is too narrow for the sum, which the target ft stops at the type's "
                 "end"
               : "";
}

bool checksNoHostName(const ServerAddress& address) {
    return address.tls == ServerAddress::Tls::Required ||
           address.tls == ServerAddress::Tls::VerifyAuthority;
}

Status askForTls(::sql::ConnectOptionsMap& options, const ServerAddress& address) {
    if (address.tls == ServerAddress::Tls::VerifyAuthority && address.caFile.empty()) {
        return invalid("the ssl-mode VERIFY_CA needs the file of an authority, as ssl-ca");
    }
    options["sslVerify"] = !checksNoHostName(address);
    options["sslEnforce"] = true;
    for (const auto& [name, path] :
         {std::pair("sslCA", &address.caFile), std::pair("sslCert", &address.certificateFile),
          std::pair("sslKey", &address.keyFile)}) {
        if (path->empty()) {
            continue;
        }
        if (::access(path->c_str(), R_OK) != 0) {
            return invalid("cannot read {}: {}", *path, systemMessage(errno));
        }
        options[name] = ::sql::SQLString(*path);
    }
    if (address.tls == ServerAddress::Tls::Required) {
        options.erase("sslCA");
    }
    return {};
}

void enterThread() {
    struct Registration {
        Registration() { get_driver_instance()->threadInit(); }
        ~Registration() { get_driver_instance()->threadEnd(); }
    };
    thread_local const Registration registration;
}

/// Binds the values of one statement.
class ParameterBinder {
public:
    explicit ParameterBinder(::sql::PreparedStatement& statement) : statement_(statement) {}

    void bind(unsigned position, Connection::Parameter parameter) {
        const schema::ColumnType& type = *parameter.type;
        const schema::Value& value = *parameter.value;
        if (const auto* text = std::get_if<std::string>(&value)) {
            text_ = *text;
            statement_.setString(position, text_);
        } else if (const auto* real = std::get_if<double>(&value)) {
            statement_.setDouble(position, *real);
        } else if (schema::isNull(value)) {
            statement_.setNull(position, ::sql::DataType::VARCHAR);
        } else if (type.kind != schema::TypeKind::Integer) {
            statement_.setString(position, spelled(type, std::get<Int128>(value)));
        } else if (type.isUnsigned) {
            statement_.setUInt64(position, static_cast<std::uint64_t>(std::get<Int128>(value)));
        } else {
            statement_.setInt64(position, static_cast<std::int64_t>(std::get<Int128>(value)));
        }
    }

private:
    struct Spelling {
        const schema::ColumnType* type;
        Int128 number;
        ::sql::SQLString text;
    };

    /// Writing a time out costs as much as binding the rest of its row, and neighbouring rows often
    /// have the same one. So each column's last text is kept.
    const ::sql::SQLString& spelled(const schema::ColumnType& type, Int128 number) {
        const auto last = std::ranges::find(spellings_, &type, &Spelling::type);
        if (last == spellings_.end()) {
            return spellings_
                .emplace_back(Spelling{&type, number, formatValue(type, schema::Value(number))})
                .text;
        }
        if (std::exchange(last->number, number) != number) {
            last->text = formatValue(type, schema::Value(number));
        }
        return last->text;
    }

    ::sql::PreparedStatement& statement_;
    ::sql::SQLString text_; ///< Its room serves each text in turn, since the library copies them.
    std::vector<Spelling> spellings_;
};

Status visitRows(::sql::ResultSet& result, const Connection::NameVisitor& takeNames,
                 const Connection::TextVisitor& visit) {
    Connection::TextRow row(result.getMetaData()->getColumnCount());
    if (takeNames) {
        std::vector<std::string> names;
        while (names.size() < row.size()) {
            names.push_back(result.getMetaData()->getColumnLabel(names.size() + 1).asStdString());
        }
        takeNames(names);
    }
    for (bool more = true; more && result.next(); more = FB_TRY(visit(row))) {
        for (unsigned column = 1; column <= row.size(); ++column) {
            if (result.isNull(column)) {
                row[column - 1].reset();
            } else {
                row[column - 1] = result.getString(column).asStdString();
            }
        }
    }
    return {};
}

} // namespace

struct Connection::State {
    std::unique_ptr<::sql::Connection> connection;
    std::vector<std::unique_ptr<::sql::PreparedStatement>> statements;

    template <typename Work>
    auto guarded(Work work) -> decltype(work()) {
        try {
            enterThread();
            return work();
        } catch (const ::sql::SQLException& error) {
            const int number = error.getErrorCode();
            return Failure(
                Error{codeOf(number),
                      fmt::format("{} (error {}){}", error.what(), number, adviceFor(number)),
                      kindOf(number, error.what()), number});
        }
    }

    Status connect(::sql::ConnectOptionsMap& options) {
        std::optional<Status> connected;
        const auto attempt = [&] {
            connected = guarded([&] {
                connection.reset(get_driver_instance()->connect(options));
                return Status();
            });
        };
        // The library crashes if its first use is from several threads at once.
        static std::once_flag firstUse;
        std::call_once(firstUse, attempt);
        if (!connected) {
            attempt();
        }
        return *connected;
    }

    /// A certificate that is not pinned may be a new one, or that of another server of a group.
    /// Those may take turns, so each attempt has more looks in a row.
    Status connectPinned(::sql::ConnectOptionsMap& options, const ServerAddress& address) {
        constexpr int lookLimit = 4;
        for (int looks = 0;; ++looks) {
            const CertificatePin pin = FB_TRY(CertificatePin::of(address, looks));
            options["readDefaultFile"] = ::sql::SQLString(pin.optionFile());
            if (Status connected = connect(options);
                connected || connected.error().serverNumber != tlsFailed || looks == lookLimit) {
                return connected;
            }
        }
    }
};

Connection::Connection(std::unique_ptr<State> state) : state_(std::move(state)) {}
Connection::Connection(Connection&&) noexcept = default;
Connection& Connection::operator=(Connection&&) noexcept = default;
Connection::~Connection() = default;

Result<Connection> Connection::open(const ServerAddress& address, std::chrono::seconds patience,
                                    Counting counting) {
    ::sql::ConnectOptionsMap options;
    options["hostName"] = ::sql::SQLString(
        address.socket.empty() ? fmt::format("tcp://{}:{}", address.host, address.port)
                               : "unix://" + address.socket);
    options["userName"] = ::sql::SQLString(address.user);
    options["password"] = ::sql::SQLString(address.password);
    options["OPT_CHARSET_NAME"] = ::sql::SQLString("utf8mb4");
    options["characterSetResults"] = ::sql::SQLString("utf8mb4");
    options["OPT_CONNECT_TIMEOUT"] = 5;
    options["OPT_LOCAL_INFILE"] = 0;
    options["CLIENT_FOUND_ROWS"] = counting == Counting::Found;
    if (!address.isPrivate) {
        options["preInit"] = ::sql::SQLString(std::string(liftStatementLimits));
    }
    if (patience.count() > 0) {
        options["OPT_READ_TIMEOUT"] = static_cast<int>(patience.count());
    }
    const std::string place = "cannot connect to " + address.url();
    FB_TRY(within(place, address.usesTls() ? askForTls(options, address) : Status()));

    Connection opened(std::make_unique<State>());
    FB_TRY(within(place, checksNoHostName(address) ? opened.state_->connectPinned(options, address)
                                                   : opened.state_->connect(options)));
    if (address.usesTls() && FB_TRY(opened.cipher()).empty()) {
        return fail(ErrorCode::Io, "{}: the connection is not encrypted", place);
    }
    FB_TRY(setUpSession(opened));
    FB_TRY(address.isPrivate ? takeServersIsolation(opened) : resetSession(opened));
    return opened;
}

Status Connection::execute(const std::string& sql) {
    return state_->guarded([&] {
        std::unique_ptr<::sql::Statement>(state_->connection->createStatement())->execute(sql);
        return Status();
    });
}

Result<std::vector<Connection::TextRow>> Connection::query(const std::string& sql) {
    std::vector<TextRow> rows;
    FB_TRY(run(sql, nullptr, [&](const TextRow& row) {
        rows.push_back(row);
        return true;
    }));
    return rows;
}

Result<std::uint64_t> Connection::change(const std::string& sql) {
    return state_->guarded([&]() -> Result<std::uint64_t> {
        const std::unique_ptr<::sql::Statement> statement(state_->connection->createStatement());
        statement->execute(sql);
        return statement->getUpdateCount();
    });
}

Result<std::vector<std::string>> Connection::stream(const std::string& sql,
                                                    const TextVisitor& visit) {
    std::vector<std::string> names;
    FB_TRY(run(sql, [&](const std::vector<std::string>& all) { names = all; }, visit));
    return names;
}

Result<std::optional<std::uint64_t>>
Connection::run(std::string_view sql, const NameVisitor& takeNames, const TextVisitor& visit) {
    return state_->guarded([&]() -> Result<std::optional<std::uint64_t>> {
        const std::unique_ptr<::sql::Statement> statement(state_->connection->createStatement());
        statement->setResultSetType(::sql::ResultSet::TYPE_FORWARD_ONLY);
        if (!statement->execute(::sql::SQLString(sql.data(), sql.size()))) {
            return std::optional(statement->getUpdateCount());
        }
        // The library ends a streamed result quietly when the server fails in the middle of it.
        // Asked for the result once more, it throws that error, or else gives null.
        do {
            while (const std::unique_ptr<::sql::ResultSet> result{statement->getResultSet()}) {
                FB_TRY(visitRows(*result, takeNames, visit));
            }
        } while (statement->getMoreResults());
        return std::optional<std::uint64_t>();
    });
}

Result<Connection::StatementId> Connection::prepare(const std::string& sql) {
    return state_->guarded([&]() -> Result<StatementId> {
        auto& statements = state_->statements;
        auto place = std::ranges::find_if(statements, [](const auto& held) { return !held; });
        if (place == statements.end()) {
            place = statements.emplace(place);
        }
        place->reset(state_->connection->prepareStatement(sql));
        return static_cast<StatementId>(place - statements.begin());
    });
}

Result<std::uint64_t> Connection::execute(StatementId statement,
                                          std::span<const Parameter> parameters, bool mustCount) {
    return state_->guarded([&]() -> Result<std::uint64_t> {
        ::sql::PreparedStatement& prepared =
            *state_->statements[static_cast<std::size_t>(statement)];
        ParameterBinder binder(prepared);
        for (unsigned i = 0; i < parameters.size(); ++i) {
            binder.bind(i + 1, parameters[i]);
        }
        if (!prepared.execute()) {
            return 0;
        }
        try {
            return std::unique_ptr<::sql::ResultSet>(prepared.getResultSet())->rowsCount();
        } catch (const ::sql::InvalidArgumentException&) {
            // The library has received the rows, but has no buffer for that type.
            if (!mustCount) {
                return 0;
            }
            const auto found = FB_TRY(query("SELECT FOUND_ROWS()"));
            return numberIn<std::uint64_t>(found.at(0).at(0).value_or("")).value_or(0);
        }
    });
}

void Connection::forget(StatementId statement) {
    state_->statements[static_cast<std::size_t>(statement)].reset();
}

Result<std::string> Connection::cipher() {
    const auto rows = FB_TRY(query("SHOW SESSION STATUS LIKE 'Ssl_cipher'"));
    return rows.empty() ? "" : rows.front().back().value_or("");
}

bool isRefusedDefinition(const Error& error) {
    return std::ranges::count(refusedDefinition, error.serverNumber) > 0 &&
           error.kind != ErrorKind::DiskFull;
}

bool isRowTooLarge(const Error& error) {
    return error.serverNumber == rowTooLarge;
}

bool isForbidden(const Error& error) {
    return error.serverNumber == schemaForbidden || error.serverNumber == privilegeMissing;
}

} // namespace fernbench::targets
