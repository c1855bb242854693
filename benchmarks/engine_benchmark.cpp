// The engine's hot loops, each on entries of fixed width and on text of mixed length.
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/sorting.h"
#include "engine/schema/create_table.h"
#include "engine/schema/row_codec.h"
#include "harness/workload/generators/random.h"

#include <benchmark/benchmark.h>

namespace fernbench {

namespace {

enum class Keys { Numbers, Text };

constexpr std::size_t blockBytes = 16 * kibibyte;

/// As in a secondary index: two small numbers or a few letters, and then the row's number.
ft::WriteBatch entries(Keys keys, std::size_t count, std::uint64_t seed) {
    workload::Random random(seed);
    ft::WriteBatch batch;
    for (std::size_t i = 0; i < count; ++i) {
        std::string key;
        {
            Appender out(key);
            if (keys == Keys::Numbers) {
                out.bigEndian(random.uniform(1000), 4);
                out.bigEndian(random.uniform(100'000), 4);
            }
            for (std::uint64_t left = keys == Keys::Text ? 3 + random.uniform(30) : 0; left > 0;
                 --left) {
                out.byte(static_cast<char>('a' + random.uniform(26)));
            }
            out.bigEndian(seed * count + i, 8);
        }
        batch.put({}, key, {});
    }
    return batch;
}

ft::Blocks sortedEntries(Keys keys, std::size_t count, std::uint64_t seed) {
    return ft::sortedBlocks(entries(keys, count, seed).sections().front(), blockBytes);
}

class BlocksInMemory final : public ft::BlockSource {
public:
    explicit BlocksInMemory(const ft::Blocks& blocks) : blocks_(blocks) {}
    Result<ft::BlockPtr> next() override { return at_ < blocks_.size() ? blocks_[at_++] : nullptr; }

private:
    const ft::Blocks& blocks_;
    std::size_t at_ = 0;
};

template <typename Work>
void repeat(benchmark::State& state, std::size_t items, const Work& work) {
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(work());
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

// The inputs take turns, or the processor would learn their branches.
void sortCommit(benchmark::State& state, Keys keys) {
    const auto count = static_cast<std::size_t>(state.range());
    std::vector<ft::WriteBatch> batches(64'000 / count + 1);
    std::size_t turn = 0;
    std::ranges::generate(batches, [&] { return entries(keys, count, ++turn); });
    repeat(state, count, [&] {
        return ft::sortedBlocks(batches[++turn % batches.size()].sections().front(), blockBytes);
    });
}

/// The arguments are the number of small runs, and the percentage of the entries that a leaf
/// beneath them has.
void mergeRuns(benchmark::State& state, Keys keys) {
    constexpr std::size_t total = 120'000;
    const std::size_t inLeaf = total * state.range(1) / 100;
    std::vector<ft::Blocks> runs(state.range(0));
    std::size_t seed = 0;
    std::ranges::generate(
        runs, [&] { return sortedEntries(keys, (total - inLeaf) / runs.size(), ++seed); });
    if (inLeaf > 0) {
        runs.push_back(sortedEntries(keys, inLeaf, 0));
    }
    repeat(state, total, [&] {
        ft::Merger merger(ft::Merger::Output::Messages);
        for (const ft::Blocks& run : runs) {
            merger.add(std::make_unique<BlocksInMemory>(run));
        }
        ft::BlockWriter out(blockBytes);
        merger.copyTo(out);
        return out.take();
    });
}

void packBlock(benchmark::State& state, Keys keys) {
    const ft::Blocks blocks = sortedEntries(keys, 200'000, 1);
    std::string packed;
    std::size_t turn = 0;
    repeat(state, blocks.front()->size(), [&] {
        packed.clear();
        appendPacked(packed, *blocks[++turn % blocks.size()], 0, {});
        return packed.size();
    });
}

void unpackBlock(benchmark::State& state, Keys keys) {
    const ft::Blocks blocks = sortedEntries(keys, 200'000, 1);
    std::vector<std::string> packed;
    for (const ft::BlockPtr& block : blocks) {
        appendPacked(packed.emplace_back(), *block, 0, {});
    }
    std::size_t turn = 0;
    repeat(state, blocks.front()->size(),
           [&] { return ft::unpack(packed[++turn % packed.size()]); });
    state.counters["bytes/entry"] =
        static_cast<double>(packed.front().size()) / static_cast<double>(blocks.front()->size());
}

schema::RowCodec ordersCodec() {
    return schema::RowCodec(
        schema::readCreateTables(
            "CREATE TABLE t (id BIGINT PRIMARY KEY, day DATE NOT NULL, customer INT NOT NULL, "
            "price FLOAT NOT NULL, note VARCHAR(40), KEY (price, customer))")
            .value()
            .front());
}

schema::Row anOrder() {
    return {Int128{7}, Int128{19000}, Int128{4711}, 9.5, std::string("a short note")};
}

void encodeRow(benchmark::State& state) {
    const schema::RowCodec codec = ordersCodec();
    const schema::Row row = anOrder();
    std::string key;
    std::string value;
    schema::IndexEntry entry;
    repeat(state, 1, [&] {
        key.clear();
        value.clear();
        codec.appendKey(key, codec.table().primaryKey, row);
        codec.appendValue(value, row);
        codec.makeIndexEntry(entry, 0, row, key);
        return entry.keyEnd;
    });
}

void decodeRow(benchmark::State& state) {
    const schema::RowCodec codec = ordersCodec();
    schema::Row row = anOrder();
    std::string key;
    std::string value;
    codec.appendKey(key, codec.table().primaryKey, row);
    codec.appendValue(value, row);
    repeat(state, 1, [&] { return codec.readRow(key, value, row).has_value(); });
}

BENCHMARK_CAPTURE(sortCommit, numbers, Keys::Numbers)->Arg(1000)->Arg(200'000);
BENCHMARK_CAPTURE(sortCommit, text, Keys::Text)->Arg(1000)->Arg(200'000);
BENCHMARK_CAPTURE(mergeRuns, numbers, Keys::Numbers)->Args({32, 0})->Args({6, 0})->Args({6, 80});
BENCHMARK_CAPTURE(mergeRuns, text, Keys::Text)->Args({32, 0})->Args({6, 0})->Args({6, 80});
BENCHMARK_CAPTURE(packBlock, numbers, Keys::Numbers);
BENCHMARK_CAPTURE(packBlock, text, Keys::Text);
BENCHMARK_CAPTURE(unpackBlock, numbers, Keys::Numbers);
BENCHMARK_CAPTURE(unpackBlock, text, Keys::Text);
BENCHMARK(encodeRow);
BENCHMARK(decodeRow);

} // namespace

} // namespace fernbench
