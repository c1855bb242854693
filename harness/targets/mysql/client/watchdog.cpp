#include "harness/targets/mysql/client/watchdog.h"

#include "harness/targets/mysql/client/connection.h"

#include <condition_variable>

namespace fernbench::targets {

namespace {

bool answers(std::optional<Connection>& connection, const ServerAddress& address,
             Duration patience) {
    Status asked;
    if (connection) {
        asked = connection->execute("DO 0");
    } else if (auto opened =
                   Connection::open(address, std::chrono::ceil<std::chrono::seconds>(patience))) {
        connection = *std::move(opened);
    } else {
        asked = Failure(opened.error());
    }
    if (!asked) {
        connection.reset();
    }
    return asked || asked.error().kind != ErrorKind::ServerLost;
}

} // namespace

std::jthread startWatchdog(ServerAddress address, Duration patience, std::function<void()> alarm) {
    return std::jthread([address = std::move(address), patience,
                         alarm = std::move(alarm)](const std::stop_token& stop) {
        std::optional<Connection> connection;
        std::mutex mutex;
        std::condition_variable_any never;
        for (TimePoint answered = systemClock().now(); !stop.stop_requested();) {
            if (answers(connection, address, patience)) {
                answered = systemClock().now();
            } else if (systemClock().now() - answered >= patience) {
                alarm();
                return;
            }
            std::unique_lock lock(mutex);
            never.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
        }
    });
}

} // namespace fernbench::targets
