// Any bytes from a client, on a connection to a small database. The connection must end, and the
// tables must stay sound.
//
// If the first byte is `R`, the rest is sent as it is, in answer to the greeting. Otherwise the
// client logs in, and sends each line as a command's packet.
#include "engine/mysql/wire/connection.h"
#include "engine/mysql/wire/protocol.h"
#include "engine/table/check.h"
#include "tests/support/simulated_disk.h"
#include "tests/support/temp_folder.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <ranges>

using namespace fernbench;
using namespace std::literals;

namespace {

/// A statement may rightly take any time, so the client leaves after this long.
constexpr auto patience = 300ms;

std::string framed(const std::string& payload, std::uint32_t sequence) {
    std::string packet;
    appendFixed<std::uint32_t>(packet, payload.size() | sequence << 24);
    return packet + payload;
}

std::string bytesFor(std::string_view input) {
    if (input.starts_with('R')) {
        return std::string(input.substr(1));
    }
    std::string login;
    appendFixed(login, mysql::wire::capability::offered);
    login += std::string(28, 0) + "anna\0\0main\0\0"s;
    std::string bytes =
        framed(login, 1) + framed("\3CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, "
                                  "n DECIMAL(9, 2), at DATETIME(3), s VARCHAR(20), UNIQUE (s))",
                                  0);
    for (const auto line : std::views::split(input, '\n')) {
        bytes += framed({line.begin(), line.end()}, 0);
    }
    return bytes;
}

void converse(mysql::Instance& instance, const std::string& bytes) {
    std::array<int, 2> ends{};
    FB_CHECK(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    const Descriptor client(ends[0]);
    ::send(client.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    ::shutdown(client.number(), SHUT_WR);

    mysql::wire::Connection connection(instance, Descriptor(ends[1]), std::nullopt);
    FB_CHECK(connection.start());
    std::array<char, 16384> answers{};
    pollfd readable{client.number(), POLLIN};
    while (systemClock().now() < connection.started() + patience &&
           ::poll(&readable, 1, patience.count()) > 0 &&
           ::recv(client.number(), answers.data(), answers.size(), 0) > 0) {
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const test::TempFolder scratch;
    test::SimulatedDisk disk;
    const auto database = table::Database::open("store", {.fileSystem = &disk});
    FB_CHECK(database);
    {
        mysql::Instance instance(**database, scratch.path());
        converse(instance, bytesFor({data, size}));
    }
    const auto report = table::check(**database);
    FB_CHECK(report && report->problems.empty());
    return 0;
}
