#include "harness/targets/mysql/client/load_client.h"

#include "engine/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fernbench::targets {

namespace {

void appendField(std::string& out, const schema::ColumnType& type, const schema::Value& value) {
    if (schema::isNull(value)) {
        out += "\\N";
    } else if (const auto* real = std::get_if<double>(&value)) {
        fmt::format_to(std::back_inserter(out), "{}", *real);
    } else if (type.isBinary()) {
        for (const char byte : std::get<std::string>(value)) {
            fmt::format_to(std::back_inserter(out), "{:02x}", static_cast<unsigned char>(byte));
        }
    } else if (type.isNumber()) {
        out += formatValue(type, value);
    } else {
        for (const char c : formatValue(type, value)) {
            if (c == '\\' || c == '\t' || c == '\n') {
                out += '\\';
            }
            out += c;
        }
    }
}

} // namespace

Status LoadClient::load() {
    std::vector<std::string> fields;
    std::vector<std::string> decoded;
    for (const schema::Column& column : table_.columns) {
        const std::string name = schema::quotedName(column.name);
        // Beside a SET, MariaDB replaces a zero in an AUTO_INCREMENT column unless that is set too.
        const bool isSet = column.type.isBinary() || column.autoIncrement;
        fields.push_back(isSet ? fmt::format("@field{}", fields.size()) : name);
        if (isSet) {
            decoded.push_back(fmt::format("{} = {}({})", name,
                                          column.type.isBinary() ? "UNHEX" : "", fields.back()));
        }
    }
    FB_TRY(plan_.before.empty() ? Status() : connection().execute(plan_.before));
    FB_TRY(connection().execute(
        fmt::format("LOAD DATA INFILE {} INTO TABLE {} CHARACTER SET utf8mb4 FIELDS TERMINATED BY "
                    "X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' ({}){}{}",
                    enclosed(plan_.pipe, '\''), schema::quotedName(table_.name), join(fields, ", "),
                    decoded.empty() ? "" : " SET ", join(decoded, ", "))));
    return plan_.after.empty() ? Status() : connection().execute(plan_.after);
}

Status LoadClient::checkRunning(std::chrono::milliseconds patience) {
    if (statement_.wait_for(patience) != std::future_status::ready) {
        return {};
    }
    FB_TRY(statement_.get());
    return fail(ErrorCode::Io, "LOAD DATA ended before its rows did");
}

Status LoadClient::begin() {
    if (::mkfifo(plan_.pipe.c_str(), 0600) != 0) {
        return failIo(errno, "cannot make {}: {}", plan_.pipe, systemMessage(errno));
    }
    statement_ = std::async(std::launch::async, [this] { return load(); });
    // The pipe opens for writing once the server has it open for reading.
    while ((writer_ = Descriptor(::open(plan_.pipe.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)))
               .number() < 0) {
        FB_TRY(checkRunning(std::chrono::milliseconds(1)));
    }
    spareReader_ = Descriptor(::open(plan_.pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    ::unlink(plan_.pipe.c_str());
    // With room for several batches, the server need not wait while the next is made.
    ::fcntl(writer_.number(), F_SETPIPE_SZ, static_cast<int>(mebibyte));
    return {};
}

Result<std::uint64_t> LoadClient::execute(workload::Transaction& transaction) {
    FB_TRY(statement_.valid() ? Status() : begin());
    lines_.clear();
    for (const schema::Row& row : transaction.statements.front().rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            appendField(lines_, table_.columns[i].type, row[i]);
            lines_ += i + 1 < row.size() ? '\t' : '\n';
        }
    }
    for (std::string_view rest = lines_; !rest.empty();) {
        if (const ssize_t written = ::write(writer_.number(), rest.data(), rest.size());
            written >= 0) {
            rest.remove_prefix(written);
        } else if (errno != EAGAIN && errno != EINTR) {
            return failIo(errno, "cannot write to the server's pipe: {}", systemMessage(errno));
        } else if (pollfd room{writer_.number(), POLLOUT, 0}; ::poll(&room, 1, 50) == 0) {
            FB_TRY(checkRunning({}));
        }
    }
    return 0;
}

Status LoadClient::finish() {
    writer_ = Descriptor();
    return statement_.valid() ? statement_.get() : Status();
}

} // namespace fernbench::targets
