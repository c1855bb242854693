#include "harness/settings/settings.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::workload {
namespace {

using Kind = SettingInfo::Kind;

constexpr std::string_view serverPrefix = "server.";

constexpr auto table = std::to_array<SettingInfo>({
    {"memory", "Memory", Kind::Bytes, "128MiB", "16MiB,1TiB",
     "The engine's whole budget, and InnoDB's buffer pool. More spares reads and writes, and hides "
     "what the disk would cost.",
     true},
    {"durability", "Durability", Kind::Choice, "1s", "commit,1s,none",
     "When the log is synced: at each commit, each second, or never. Rarer is faster, and a power "
     "cut loses more.",
     true},
    {"direct_io", "Direct I/O", Kind::Switch, "on", "on,off",
     "Bypass the kernel's cache, so that it cannot hide reads and writes. Off is faster, and lets "
     "a target use more than its memory."},
    {"threads", "Threads", Kind::Count, "1", "1,256",
     "Clients that work at the same time. More overlap their waits, and contend for locks and "
     "cores."},
    {"batch", "Batch", Kind::Count, "1000", "1,100K",
     "Writes in each transaction. More share the cost of a commit, and each takes longer."},
    {"rate", "Offered rate", Kind::Count, "0", "0,1G",
     "Operations offered each second in the main phase, timed from when each is due; 0 for no "
     "limit.",
     true},
    {"warmup", "Warm-up", Kind::Duration, "0s", "0s,24h",
     "The start of the main phase that is shaded, and left out of its figures. Longer gives "
     "steadier figures, from less of the run."},
    {"unique_checks", "Unique checks", Kind::Switch, "on", "on,off",
     "Off lets a target trust that no key is a duplicate, as MySQL's variable does: it spares "
     "reads, and would let one in."},
    {"indexes", "Indexes", Kind::Choice, "during", "during,after,none",
     "Keep the secondary indexes up during the load, build them after it, or leave them out. Later "
     "loads faster, and the table waits for them."},
    {"patience", "Server patience", Kind::Duration, "1m", "2s,24h",
     "A server that answers nothing for so long ends its trial. Longer outlasts a break in the "
     "network, and finds a hang later."},
    {"disk_reserve", "Disk reserve", Kind::Bytes, "0B", "0B,1024TiB",
     "A trial stops when the disk has only this much free. More is safer, and leaves it less room; "
     "0B for a twentieth of the disk, up to 2GiB."},
    {"ft.checkpoint_interval", "Checkpoint every", Kind::Duration, "10s", "100ms,24h",
     "Longer intervals write less, and leave more log to replay after a crash.", true},
    {"ft.checkpoint_pacing", "Pacing", Kind::Choice, "paced", "paced,eager",
     "Spread a checkpoint's writes over half the interval, or do them at once on all threads, "
     "which ends it sooner and takes more from the clients.",
     true},
    {"ft.compression", "Compression", Kind::Compression, "zstd:1",
     "none,lz4,zstd:1,zstd:3,zstd:9,zlib,lzma",
     "The codec of each block. Higher zstd levels, zlib and lzma trade speed for space.", true},
    {"ft.upsert", "Upserts", Kind::Choice, "blind", "blind,read",
     "Send an upsert down as a message, which leaves its work to reads and flushes, or read the "
     "row first."},
    {"ft.node_size", "Node size", Kind::Bytes, "4MiB", "64KiB,256MiB",
     "Messages that a node buffers. Larger nodes flush less often, and reads merge more."},
    {"ft.leaf_size", "Leaf size", Kind::Bytes, "2MiB", "16KiB,256MiB",
     "A leaf splits beyond this. Larger leaves make fewer nodes, and each flush into one rewrites "
     "more."},
    {"ft.block_size", "Block size", Kind::Bytes, "16KiB", "1KiB,4MiB",
     "The unit of reading. Larger blocks compress better, and point reads cost more."},
    {"ft.fanout", "Fanout", Kind::Count, "16", "3,256",
     "Children of a node. More make the tree lower, and each flush smaller."},
    {"ft.loader_threads", "Loader threads", Kind::Count, "2", "1,64",
     "Threads that sort, merge and compress in a bulk load. More take more cores, and share the "
     "same memory."},
    {"innodb.redo_size", "Redo log size", Kind::Bytes, "2GiB", "8MiB,128GiB",
     "InnoDB has no interval: a smaller redo log forces its checkpoints sooner, which writes more "
     "and shortens recovery."},
    {"myisam.partitions", "MyISAM partitions", Kind::Count, "400", "2,1024",
     "Ranges of the primary key in myisam-partitioned. More have smaller indexes, and a query by "
     "another key visits them all."},
    {"myisam.delay_key_write", "Delay key writes", Kind::Switch, "off", "on,off",
     "MyISAM writes index blocks only when it must: faster, and a crash spoils the indexes."},
});

template <typename Parse, typename Spell>
Result<std::string> inRange(const SettingInfo& info, std::string_view text, Parse parse,
                            Spell spell) {
    const auto value = FB_TRY(parse(text));
    const std::vector<std::string> ends = split(info.range, ',');
    if (value < *parse(ends[0]) || value > *parse(ends[1])) {
        return invalid("{} is outside the range {}", spell(value), info.describeRange());
    }
    return spell(value);
}

Result<std::string> normaliseCompression(const SettingInfo& info, const std::string& word) {
    if (word == "none" || word == "lz4" || word == "zlib" || word == "lzma" || word == "zstd") {
        return word == "zstd" ? "zstd:1" : word;
    }
    const std::uint64_t level =
        word.starts_with("zstd:") ? parseCount(word.substr(5)).value_or(0) : 0;
    if (level < 1 || level > 19) {
        return invalid("'{}' is not one of {}", excerpt(word), info.describeRange());
    }
    return fmt::format("zstd:{}", level);
}

} // namespace

std::span<const SettingInfo> settingTable() {
    return table;
}

std::vector<std::string> settingNames() {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const SettingInfo& info : table) {
        names.emplace_back(info.name);
    }
    return names;
}

std::string SettingInfo::describeRange() const {
    if (kind == Kind::Compression) {
        return "none, lz4, zstd:1 to zstd:19, zlib, lzma";
    }
    return join(split(range, ','), kind == Kind::Choice || kind == Kind::Switch ? ", " : " to ");
}

Result<std::string> SettingInfo::normalise(std::string_view text) const {
    std::string word = lowered(trimmed(text));
    switch (kind) {
    case Kind::Bytes:
        return inRange(*this, text, parseBytes, spellBytes);
    case Kind::Duration:
        return inRange(*this, text, parseDuration, spellDuration);
    case Kind::Count:
        return inRange(*this, text, parseCount, spellCount);
    case Kind::Switch:
        return FB_TRY(parseSwitch(text)) ? "on" : "off";
    case Kind::Compression:
        return normaliseCompression(*this, word);
    case Kind::Choice:
        break;
    }
    if (std::ranges::count(split(range, ','), word) == 0) {
        return invalid("'{}' is not one of {}", excerpt(text), describeRange());
    }
    return word;
}

Settings::Settings() {
    for (const SettingInfo& info : table) {
        values_.emplace(info.name, info.defaultValue);
    }
}

bool Settings::isSetting(std::string_view name) {
    return name.starts_with(serverPrefix) ||
           std::ranges::count(table, name, &SettingInfo::name) > 0;
}

Status Settings::set(const std::string& name, std::string_view value) {
    if (name.starts_with(serverPrefix)) {
        std::string variable = lowered(name.substr(serverPrefix.size()));
        std::ranges::replace(variable, '-', '_');
        const auto isPlain = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
        if (variable.empty() || !std::ranges::all_of(variable, isPlain)) {
            return invalid("'{}' cannot be the name of a server variable", excerpt(variable));
        }
        values_[std::string(serverPrefix) + variable] = trimmed(value);
        return {};
    }
    const auto* info = std::ranges::find(table, name, &SettingInfo::name);
    if (info == table.end()) {
        return invalid("there is no setting '{}'; {}", name, suggestion(name, settingNames()));
    }
    std::string normal = FB_TRY(within(name, info->normalise(value)));
    values_[name] = std::move(normal);
    return {};
}

std::string_view Settings::groupOf(std::string_view name) {
    const std::size_t dot = name.find('.');
    return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::map<std::string, std::string>
Settings::inGroups(const std::vector<std::string_view>& groups) const {
    std::map<std::string, std::string> chosen;
    for (const auto& [name, value] : values_) {
        if (std::ranges::count(groups, groupOf(name)) > 0) {
            chosen.emplace(name, value);
        }
    }
    return chosen;
}

} // namespace fernbench::workload
