#include "harness/import/option_file.h"

#include "engine/base/text.h"
#include "harness/import/option_lines.h"
#include "harness/import/text_file.h"
#include "harness/settings/settings.h"
#include "harness/settings/units.h"

#include <algorithm>
#include <array>

namespace fernbench::workload {

namespace {

/// These tune InnoDB without moving its files, and go to the private server as they are.
constexpr std::array passedOn{"adaptive_flushing",
                              "adaptive_flushing_lwm",
                              "adaptive_hash_index",
                              "autoinc_lock_mode",
                              "buffer_pool_instances",
                              "change_buffer_max_size",
                              "change_buffering",
                              "checksum_algorithm",
                              "compression_level",
                              "doublewrite",
                              "flush_neighbors",
                              "flush_sync",
                              "io_capacity",
                              "io_capacity_max",
                              "lock_wait_timeout",
                              "log_buffer_size",
                              "lru_scan_depth",
                              "max_dirty_pages_pct",
                              "max_dirty_pages_pct_lwm",
                              "old_blocks_pct",
                              "old_blocks_time",
                              "page_cleaners",
                              "purge_threads",
                              "read_ahead_threshold",
                              "read_io_threads",
                              "sort_buffer_size",
                              "thread_concurrency",
                              "write_io_threads"};

struct Option {
    std::string value;
    int line = 0;
};

bool isServerGroup(const std::string& group) {
    const std::string base = group.substr(0, group.find_first_of("-."));
    const bool hasVersion = base.size() == group.size() || isDigit(group.back());
    return hasVersion &&
           (base == "mysqld" || base == "server" || base == "mariadb" || base == "mariadbd");
}

class OptionReader {
public:
    explicit OptionReader(bool forPrivateServer) : forPrivateServer_(forPrivateServer) {}

    Result<TakenSettings> read(const std::string& text) {
        for (const auto lines = FB_TRY(optionLinesOf(text)); const OptionLine& line : lines) {
            if (line.name == "!") {
                ignored_.emplace(line.number, "an include, which is not followed");
            } else {
                addOption(line);
            }
        }
        FB_TRY(takeShared());
        FB_TRY(takeTreeOptions());
        FB_TRY(takeInnodbOptions());
        if (changes_.empty()) {
            return invalid(
                "it has no tokudb_ or innodb_ option under [mysqld] that Fernbench can use");
        }
        for (const auto& [name, option] : options_) {
            ignored_.emplace(option.line, name);
        }
        TakenSettings taken{{changes_.begin(), changes_.end()}};
        for (const auto& [line, what] : ignored_) {
            taken.ignored.push_back(fmt::format("{} (line {})", what, line));
        }
        return taken;
    }

private:
    void addOption(const OptionLine& line) {
        std::string name = line.name;
        Option option{line.value.value_or("on"), line.number};
        if (name.starts_with("skip_innodb_") || name.starts_with("skip_tokudb_")) {
            name.erase(0, 5);
            option.value = "off";
        }
        if (!line.group.empty() && !isServerGroup(line.group)) {
            ignored_.emplace(line.number, fmt::format("{} in [{}]", excerpt(name), line.group));
        } else if (const Option earlier = std::exchange(options_[excerpt(name)], option);
                   earlier.line > 0) {
            ignored_.emplace(earlier.line, name + ", which is given again");
        }
    }

    std::optional<Option> take(const std::string& name) {
        auto found = options_.extract(name);
        return found ? std::optional(found.mapped()) : std::nullopt;
    }

    /// Gives a setting the option's value, through `translate`. Of two options for one setting, the
    /// first stands.
    template <typename Translate>
    Status map(const std::string& name, const std::string& setting, Translate translate) {
        const auto option = take(name);
        if (!option) {
            return {};
        }
        const std::string place = fmt::format("line {}: {}", option->line, name);
        const Result<std::string> translated = translate(option->value);
        Settings checked;
        FB_TRY(within(place, translated));
        if (const Status status = checked.set(setting, *translated); !status) {
            ignored_.emplace(option->line, fmt::format("{}, as {}", name, status.error().message));
        } else if (changes_.emplace(setting, checked.text(setting)).first->second !=
                   checked.text(setting)) {
            ignored_.emplace(option->line,
                             fmt::format("{}, since all targets get one {}", name, setting));
        }
        return {};
    }

    static Result<std::string> asSize(const std::string& value) {
        return spellBytes(FB_TRY(parseBytes(value)));
    }

    static auto asSwitch(const char* on, const char* off) {
        return [=](const std::string& value) -> Result<std::string> {
            return FB_TRY(parseSwitch(value)) ? on : off;
        };
    }

    Status takeShared() {
        FB_TRY(map("tokudb_cache_size", "memory", asSize));
        FB_TRY(map("innodb_buffer_pool_size", "memory", asSize));
        FB_TRY(map("innodb_flush_log_at_trx_commit", "durability",
                   [](const std::string& value) -> Result<std::string> {
                       return FB_TRY(parseCount(value)) % 2 == 1 ? "commit" : "1s";
                   }));
        FB_TRY(map("tokudb_fsync_log_period", "durability",
                   [](const std::string& value) -> Result<std::string> {
                       return FB_TRY(parseCount(value)) == 0 ? "commit" : "1s";
                   }));
        FB_TRY(map("tokudb_commit_sync", "durability", asSwitch("commit", "none")));
        FB_TRY(map("tokudb_directio", "direct_io", asSwitch("on", "off")));
        return map("innodb_flush_method", "direct_io", [](const std::string& value) {
            return lowered(value).find("o_direct") != std::string::npos ? "on" : "off";
        });
    }

    Status takeTreeOptions() {
        FB_TRY(map("tokudb_checkpointing_period", "ft.checkpoint_interval",
                   [](const std::string& value) -> Result<std::string> {
                       return fmt::format("{}s", FB_TRY(parseCount(value)));
                   }));
        FB_TRY(map("tokudb_block_size", "ft.node_size", asSize));
        FB_TRY(map("tokudb_read_block_size", "ft.block_size", asSize));
        FB_TRY(map("tokudb_fanout", "ft.fanout", std::identity()));
        FB_TRY(map("tokudb_enable_fast_upsert", "ft.upsert", asSwitch("blind", "read")));
        return map("tokudb_row_format", "ft.compression", [](const std::string& value) {
            std::string codec = lowered(value);
            codec.erase(0, codec.starts_with("tokudb_") ? 7 : 0);
            const std::map<std::string, std::string> nearest{
                {"default", "zlib"}, {"small", "lzma"}, {"fast", "lz4"},
                {"quicklz", "lz4"},  {"snappy", "lz4"}, {"uncompressed", "none"}};
            return nearest.contains(codec) ? nearest.at(codec) : codec;
        });
    }

    Status takeInnodbOptions() {
        if (!forPrivateServer_) {
            return {};
        }
        FB_TRY(map("innodb_redo_log_capacity", "innodb.redo_size", asSize));
        FB_TRY(map("innodb_log_file_size", "innodb.redo_size",
                   [this](const std::string& value) -> Result<std::string> {
                       const auto files = take("innodb_log_files_in_group");
                       return spellBytes(FB_TRY(parseBytes(value)) *
                                         std::min<std::uint64_t>(
                                             files ? FB_TRY(parseCount(files->value)) : 1, 100));
                   }));
        // With this prefix, a server of another version passes over what it does not know.
        for (const std::string name : passedOn) {
            FB_TRY(map("innodb_" + name, "server.loose_innodb_" + name, std::identity()));
        }
        return {};
    }

    bool forPrivateServer_;
    std::map<std::string, Option> options_;
    std::map<std::string, std::string> changes_;
    std::multimap<int, std::string> ignored_;
};

} // namespace

std::string TakenSettings::describe() const {
    std::vector<std::string> taken;
    taken.reserve(changes.size());
    for (const auto& [name, value] : changes) {
        taken.push_back(fmt::format("{}={}", name, value));
    }
    return "Taken: " + join(taken, ", ") +
           ".\nIgnored: " + (ignored.empty() ? "nothing" : join(ignored, "; ")) + ".";
}

Result<TakenSettings> readOptionFile(const std::string& path, bool forPrivateServer) {
    return within(path, OptionReader(forPrivateServer).read(FB_TRY(readTextFile(path))));
}

} // namespace fernbench::workload
