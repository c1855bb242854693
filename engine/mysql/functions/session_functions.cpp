// Functions of the session and of the server, rather than of their arguments.
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"

#include <array>
#include <atomic>
#include <random>
#include <thread>

namespace fernbench::mysql::functions {
namespace {

const Value& currentDatabase(Call& call) {
    return call.context.database.empty() ? nullValue : call.giveString(call.context.database);
}

const Value& currentUser(Call& call) {
    call.newString().append(call.context.user).append("@").append(call.context.host);
    return call.result;
}

Status prepareInsertId(Call& call) {
    if (call.size() == 1) {
        call.varies = Varies::EachTime;
    }
    return {};
}

const Value& insertId(Call& call) {
    Context& context = call.context;
    if (call.size() == 1) {
        const bool isGiven = call.evaluate(0);
        context.lastInsertId = isGiven ? static_cast<std::uint64_t>(call.exact(0)) : 0;
        context.wasInsertIdSet = true;
        if (!isGiven) {
            return nullValue;
        }
    }
    return call.giveExact(context.lastInsertId);
}

const Value& sleepFor(Call& call) {
    constexpr double secondsBetweenLooks = 0.01;
    const double seconds = call.evaluate(0) ? call.real(0) : 0;
    const TimePoint start = systemClock().now();
    for (double left = seconds; left > 0; left = seconds - toSeconds(systemClock().now() - start)) {
        if (Status status = call.context.mayGoOn(); !status) {
            return call.fail(Failure(std::move(status.error())));
        }
        std::this_thread::sleep_for(fromSeconds(std::min(left, secondsBetweenLooks)));
    }
    return call.giveExact(0);
}

/// In tenths of a microsecond since 1582, and never the same twice.
std::uint64_t nextUuidTime() {
    constexpr std::uint64_t before1970 = 0x01B21DD213814000;
    static std::atomic<std::uint64_t> last = 0;
    const std::uint64_t now = before1970 + 10 * systemMicroseconds();
    std::uint64_t seen = last.load();
    while (!last.compare_exchange_weak(seen, std::max(seen + 1, now))) {
    }
    return std::max(seen + 1, now);
}

/// Of version 1 in RFC 4122, with a random node that is marked as no network card's.
const Value& newUuid(Call& call) {
    static const std::uint64_t random = [] {
        std::random_device device;
        return std::uniform_int_distribution<std::uint64_t>()(device);
    }();
    const std::uint64_t time = nextUuidTime();
    fmt::format_to(std::back_inserter(call.newString()), "{:08x}-{:04x}-1{:03x}-{:04x}-{:012x}",
                   time & 0xFFFFFFFF, time >> 32 & 0xFFFF, time >> 48 & 0xFFF,
                   random >> 50 | 0x8000, (random & 0xFFFFFFFFFFFF) | 0x010000000000);
    return call.result;
}

} // namespace

Functions sessionFunctions() {
    using enum Varies;
    static constexpr auto table = std::to_array<Function>({
        {"database schema", "", textType, currentDatabase, nullptr, EachRun},
        {"user current_user session_user system_user", "", textType, currentUser, nullptr, EachRun},
        {"version", "", textType,
         [](Call& call) -> auto& { return call.giveString(call.context.version); }, nullptr,
         EachRun},
        {"connection_id", "", unsignedType,
         [](Call& call) -> auto& { return call.giveExact(call.context.connectionId); }, nullptr,
         EachRun},
        {"last_insert_id", "|I", unsignedType, insertId, prepareInsertId, EachRun},
        {"row_count", "", integerType,
         [](Call& call) -> auto& { return call.giveExact(call.context.rowCount); }, nullptr,
         EachRun},
        {"found_rows", "", integerType,
         [](Call& call) -> auto& { return call.giveExact(call.context.foundRows); }, nullptr,
         EachRun},
        {"sleep", "R", integerType, sleepFor, nullptr, EachTime},
        {"uuid", "", textType, newUuid, nullptr, EachTime},
    });
    return table;
}

} // namespace fernbench::mysql::functions
