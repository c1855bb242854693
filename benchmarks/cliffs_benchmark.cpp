// Uses of the engine whose cost could grow faster than their size, and reads on two threads.
//
//     fernbench_cliffs_benchmark NEW_FOLDER [CASE...]
//
// It prints Markdown tables. A case is the first word of a line in them; the second table's lines
// are all `reads`. Each measurement has a process and a store of its own.
#include "engine/schema/create_table.h"
#include "engine/table/bulk_load.h"
#include "engine/table/transaction.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <future>
#include <random>
#include <set>

namespace fernbench::cliffs {
namespace {

using schema::Row;
using table::Database;
using table::Table;
using table::Transaction;

constexpr ft::TreeId onlyTree{1};
constexpr std::uint64_t budgetBytes = 32 * mebibyte;
constexpr std::array addToCount{schema::Assignment{1, schema::Change::Add}};

/// The seconds that `step` takes for the numbers from zero up to `count`.
Result<double> timeSteps(int count, const std::function<Status(int)>& step) {
    const TimePoint start = systemClock().now();
    for (int number = 0; number < count; ++number) {
        FB_TRY(step(number));
    }
    return toSeconds(systemClock().now() - start);
}

Result<std::unique_ptr<ft::Store>> openTree(const std::string& folder) {
    auto store = FB_TRY(ft::Store::open(folder, {.memoryBytes = budgetBytes}));
    ft::WriteBatch creation;
    creation.createTree(onlyTree);
    FB_TRY(store->commit(creation));
    return store;
}

Status commitOne(ft::Store& store, Bytes key, std::optional<Bytes> value) {
    ft::WriteBatch batch;
    value ? batch.put(onlyTree, key, *value) : batch.erase(onlyTree, key);
    return store.commit(batch);
}

Result<table::TablePtr> addCounters(Database& database, int number) {
    const auto definitions = FB_TRY(schema::readCreateTables(
        fmt::format("CREATE TABLE counters{} (id INT PRIMARY KEY, n BIGINT NOT NULL)", number)));
    return database.createTable(definitions.front());
}

Result<double> readOwnWrites(const std::string& folder, int size) {
    const auto database = FB_TRY(Database::open(folder, {.memoryBytes = budgetBytes}));
    const table::TablePtr counters = FB_TRY(addCounters(*database, 0));
    Transaction changes(*database);
    return timeSteps(size, [&](int number) -> Status {
        Row row{Int128{7}, Int128{1}};
        FB_TRY(changes.upsert(*counters, row, addToCount));
        if (!FB_TRY(changes.read(*counters, row)) || std::get<Int128>(row[1]) != number + 1) {
            return invalid("the transaction misread its own write");
        }
        return number + 1 == size ? std::move(changes).commit() : Status();
    });
}

Result<double> serveQueue(const std::string& folder, int size) {
    const auto store = FB_TRY(openTree(folder));
    return timeSteps(size, [&](int number) -> Status {
        const std::string key = fmt::format("{:09}", number);
        FB_TRY(commitOne(*store, key, "job"));
        ft::Cursor head = FB_TRY(store->snapshot().scan(onlyTree));
        if (!FB_TRY(head.next()) || head.key() != key) {
            return invalid("the queue has the wrong head");
        }
        return commitOne(*store, key, std::nullopt);
    });
}

Result<double> makeTables(const std::string& folder, int size) {
    const auto database = FB_TRY(Database::open(folder, {.memoryBytes = budgetBytes}));
    return timeSteps(size, [&](int number) -> Status {
        FB_TRY(addCounters(*database, number));
        return {};
    });
}

/// Only the tables grow in number, so the best ratio is one.
Result<double> writeOneTable(const std::string& folder, int size) {
    constexpr int commits = 200'000;
    const auto database = FB_TRY(Database::open(folder, {.memoryBytes = budgetBytes}));
    for (int number = 1; number < size; ++number) {
        FB_TRY(addCounters(*database, number));
    }
    const table::TablePtr counters = FB_TRY(addCounters(*database, 0));
    return timeSteps(commits, [&](int number) -> Status {
        Transaction changes(*database);
        Row row{Int128{number}, Int128{1}};
        FB_TRY(changes.insert(*counters, row));
        return std::move(changes).commit();
    });
}

Result<double> keepSnapshots(const std::string& folder, int size) {
    constexpr int writesBetween = 2000;
    constexpr std::uint64_t keys = 500'000;
    const auto store = FB_TRY(openTree(folder));
    const std::string value(100, 'x');
    std::mt19937_64 random(size);
    std::vector<ft::Snapshot> kept;
    return timeSteps(size * writesBetween, [&](int number) {
        if (number % writesBetween == 0) {
            kept.push_back(store->snapshot());
        }
        return commitOne(*store, std::to_string(random() % keys), value);
    });
}

Result<double> writeLongKeys(const std::string& folder, int size) {
    const auto store = FB_TRY(openTree(folder));
    std::mt19937_64 random(size);
    return timeSteps(size, [&](int /*number*/) {
        return commitOne(*store, fmt::format("{:x>{}}", random(), ft::keyLimitBytes), "value");
    });
}

struct Cliff {
    std::string name;
    int size = 0;
    Result<double> (*run)(const std::string& folder, int size) = nullptr;
};

struct Cost {
    double seconds = 0;
    std::size_t heapMebibytes = 0;
    long peakMebibytes = 0;
};

/// Without the process's peak. The heap is the most that was allocated at a look, every 10 ms.
Result<Cost> costOf(const Cliff& cliff, const std::string& folder, int size) {
    auto seconds = std::async(std::launch::async, cliff.run, folder, size);
    std::size_t heapBytes = 0;
    while (seconds.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        const auto heap = mallinfo2();
        heapBytes = std::max(heapBytes, heap.uordblks + heap.hblkhd);
    }
    return Cost{FB_TRY(seconds.get()), heapBytes / mebibyte};
}

/// The caller must have no other thread.
Result<Cost> costInChild(const Cliff& cliff, const std::string& folder, int size) {
    std::array<int, 2> ends{};
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) {
        return failIo(errno, "cannot start a process: {}", systemMessage(errno));
    }
    if (child == 0) {
        const Result<Cost> cost = costOf(cliff, folder, size);
        if (!cost) {
            fmt::print(stderr, "{}\n", cost.error().message);
        }
        _exit(cost && write(ends[1], &*cost, sizeof(Cost)) > 0 ? 0 : 1);
    }
    close(ends[1]);
    Cost cost;
    const bool hasAnswered = read(ends[0], &cost, sizeof cost) > 0;
    close(ends[0]);
    rusage usage{};
    wait4(child, nullptr, 0, &usage);
    cost.peakMebibytes = usage.ru_maxrss / 1024;
    std::filesystem::remove_all(folder);
    if (!hasAnswered) {
        return invalid("{} failed at the size {}", cliff.name, size);
    }
    return cost;
}

Status printCliffs(const std::vector<Cliff>& chosen, const std::string& folder) {
    fmt::print("| Case, in {} MiB | Size | Seconds | At ten times the size | Ratio | "
               "Heap MiB | Process MiB |\n|---|---|---|---|---|---|---|\n",
               budgetBytes / mebibyte);
    for (const Cliff& cliff : chosen) {
        std::fflush(stdout);
        const Cost small = FB_TRY(costInChild(cliff, folder, cliff.size));
        const Cost large = FB_TRY(costInChild(cliff, folder, 10 * cliff.size));
        fmt::print("| {} | {} | {:.3f} | {:.3f} | {:.1f} | {}, {} | {}, {} |\n", cliff.name,
                   cliff.size, small.seconds, large.seconds, large.seconds / small.seconds,
                   small.heapMebibytes, large.heapMebibytes, small.peakMebibytes,
                   large.peakMebibytes);
    }
    return {};
}

struct ReadingWay {
    std::string name;
    int readsPerTransaction = 0; ///< Zero for no transaction.
    bool locks = false;
};

constexpr int loadedRows = 200'000;

/// Each of the two threads has rows of its own, so neither waits for a lock.
Status readRows(Database& database, const Table& counters, const ReadingWay& way, int thread) {
    constexpr int reads = 300'000;
    std::minstd_rand random(thread + 1);
    Row row(2);
    std::optional<Transaction> reader;
    for (int number = 1; number <= reads; ++number) {
        if (!reader && way.readsPerTransaction > 0) {
            reader.emplace(database);
        }
        row[0] = Int128{random() % (loadedRows / 2) * 2 + thread};
        const auto view = [&]() -> Result<ft::Snapshot> {
            return reader ? reader->snapshot() : database.store().snapshot();
        };
        if (!FB_TRY(way.locks ? reader->read(counters, row)
                              : table::readRow(FB_TRY(view()), counters, row))) {
            return invalid("a row is missing");
        }
        if (reader && number % way.readsPerTransaction == 0) {
            FB_TRY(std::move(*reader).commit());
            reader.reset();
        }
    }
    return {};
}

/// Each thread does the same number of reads, however many threads there are.
Result<double> secondsToRead(Database& database, const Table& counters, const ReadingWay& way,
                             int threads) {
    return timeSteps(1, [&](int /*number*/) -> Status {
        std::vector<std::future<Status>> readers(threads);
        for (int thread = 0; thread < threads; ++thread) {
            readers[thread] = std::async(std::launch::async, [&, thread] {
                return readRows(database, counters, way, thread);
            });
        }
        for (std::future<Status>& reader : readers) {
            FB_TRY(reader.get());
        }
        return {};
    });
}

Status printReads(const std::string& folder) {
    constexpr std::size_t rounds = 7;
    const auto database = FB_TRY(Database::open(folder));
    const table::TablePtr counters = FB_TRY(addCounters(*database, 0));
    table::BulkLoad load = FB_TRY(table::BulkLoad::begin(*database, *counters));
    for (int id = 0; id < loadedRows; ++id) {
        Row row{Int128{id}, Int128{id}};
        FB_TRY(load.add(row));
    }
    FB_TRY(std::move(load).commit());
    FB_TRY(database->store().preload());

    fmt::print("\n| Point reads in memory | Seconds, one thread | Two threads against one: median "
               "(least to most) |\n|---|---|---|\n");
    for (const ReadingWay& way : {ReadingWay{"plain"},
                                  {"in a transaction's snapshot, one each", 1},
                                  {"locking, one to a transaction", 1, true},
                                  {"locking, ten to a transaction", 10, true}}) {
        std::array<double, rounds> alone{};
        std::array<double, rounds> gains{};
        for (std::size_t round = 0; round < rounds; ++round) {
            alone[round] = FB_TRY(secondsToRead(*database, *counters, way, 1));
            gains[round] = 2 * alone[round] / FB_TRY(secondsToRead(*database, *counters, way, 2));
        }
        std::ranges::sort(alone);
        std::ranges::sort(gains);
        fmt::print("| {} | {:.3f} | {:.2f} ({:.2f} to {:.2f}) |\n", way.name, alone[rounds / 2],
                   gains[rounds / 2], gains.front(), gains.back());
    }
    return {};
}

Status runCases(const std::string& folder, std::set<std::string> names) {
    std::vector<Cliff> chosen{
        {"own-writes", 20'000, readOwnWrites}, {"queue", 3000, serveQueue},
        {"tables", 1000, makeTables},          {"one-of-many-tables", 1000, writeOneTable},
        {"snapshots", 100, keepSnapshots},     {"long-keys", 2000, writeLongKeys}};
    const bool runsAll = names.empty();
    const bool runsReads = names.erase("reads") > 0 || runsAll;
    std::erase_if(chosen,
                  [&](const Cliff& cliff) { return !runsAll && names.erase(cliff.name) == 0; });
    if (!names.empty()) {
        return invalid("there is no case '{}'", *names.begin());
    }
    if (std::error_code error; !std::filesystem::create_directory(folder, error)) {
        return invalid("cannot make {}: {}", folder, error ? error.message() : "it exists");
    }
    Status outcome = chosen.empty() ? Status() : printCliffs(chosen, folder + "/store");
    if (outcome && runsReads) {
        outcome = printReads(folder + "/store");
    }
    std::filesystem::remove_all(folder);
    return outcome;
}

} // namespace
} // namespace fernbench::cliffs

int main(int argc, char** argv) {
    const fernbench::Status outcome =
        argc > 1 ? fernbench::cliffs::runCases(argv[1], {argv + 2, argv + argc})
                 : fernbench::invalid("usage: fernbench_cliffs_benchmark NEW_FOLDER [CASE...]");
    if (!outcome) {
        fmt::print(stderr, "{}\n", outcome.error().message);
    }
    return outcome ? 0 : 1;
}
