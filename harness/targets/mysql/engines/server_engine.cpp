#include "harness/targets/mysql/engines/server_engine.h"

#include "engine/base/text.h"

namespace fernbench::targets {

namespace {

Result<std::string> partitionsOf(const TablePlan& table, std::uint64_t count) {
    const schema::TableSchema& definition = table.definition;
    if (definition.primaryKey.empty()) {
        return fail(ErrorCode::Unavailable, "table {} has no primary key to partition by",
                    definition.name);
    }
    if (table.keySample.empty()) {
        return fmt::format(" PARTITION BY KEY() PARTITIONS {}", count);
    }
    std::string ranges;
    Int128 previous = table.keySample.front();
    for (std::uint64_t i = 1; i < count; ++i) {
        if (const Int128 end = table.keySample[i * table.keySample.size() / count];
            std::exchange(previous, end) != end) {
            ranges += fmt::format("PARTITION p{} VALUES LESS THAN ({}), ", i, end);
        }
    }
    return fmt::format(" PARTITION BY RANGE ({}) ({}PARTITION rest VALUES LESS THAN MAXVALUE)",
                       schema::quotedName(definition.columns[definition.primaryKey.front()].name),
                       ranges);
}

} // namespace

Result<std::string> ServerEngine::tableOptions(const TablePlan& table,
                                               const workload::Settings& settings,
                                               bool isMariaDb) const {
    std::string options = " ENGINE=" + schema::quotedName(name);
    if (family == Family::Myisam && settings.isOn("myisam.delay_key_write")) {
        options += " DELAY_KEY_WRITE=1";
    }
    switch (layout) {
    case Layout::Compressed:
        return options + " ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=8";
    case Layout::PageCompressed:
        return options + (isMariaDb ? " ROW_FORMAT=DYNAMIC PAGE_COMPRESSED=1"
                                    : " ROW_FORMAT=DYNAMIC COMPRESSION='zlib'");
    case Layout::Fixed:
        for (const schema::Column& column : table.definition.columns) {
            if (column.type.isLarge()) {
                return fail(ErrorCode::Unavailable,
                            "a row of fixed length cannot hold the {} column {}",
                            column.type.toSql(), column.name);
            }
        }
        return options + " ROW_FORMAT=FIXED";
    case Layout::Partitioned:
        return options + FB_TRY(partitionsOf(table, settings.count("myisam.partitions")));
    case Layout::Plain:
        break;
    }
    return options +
           (family == Family::Innodb || family == Family::Myisam ? " ROW_FORMAT=DYNAMIC" : "");
}

std::span<const ServerEngine> serverEngines() {
    using Family = ServerEngine::Family;
    using Layout = ServerEngine::Layout;
    static const std::vector<ServerEngine> all{
        {"innodb", "InnoDB", "InnoDB", Family::Innodb},
        {"innodb-compressed", "InnoDB 8K compressed", "InnoDB", Family::Innodb, Layout::Compressed},
        {"innodb-page-compressed", "InnoDB page-compressed", "InnoDB", Family::Innodb,
         Layout::PageCompressed},
        {"myisam", "MyISAM", "MyISAM", Family::Myisam},
        {"myisam-fixed", "MyISAM fixed", "MyISAM", Family::Myisam, Layout::Fixed},
        {"myisam-partitioned", "MyISAM partitioned", "MyISAM", Family::Myisam, Layout::Partitioned},
        {"aria", "Aria", "Aria", Family::Aria},
        {"archive", "ARCHIVE", "ARCHIVE", Family::Other, Layout::Plain, "ha_archive",
         "mariadb-server"},
        {"blackhole", "BLACKHOLE", "BLACKHOLE", Family::Other, Layout::Plain, "ha_blackhole",
         "mariadb-server"},
        {"myrocks", "MyRocks", "ROCKSDB", Family::Rocks, Layout::Plain, "ha_rocksdb",
         "mariadb-plugin-rocksdb"},
    };
    return all;
}

Result<ServerEngine> serverEngineNamed(std::string_view name) {
    if (name.empty() ||
        !std::ranges::all_of(name, [](char c) { return isLetter(c) || isDigit(c) || c == '_'; })) {
        return invalid("'{}' cannot be the name of an engine; write one that SHOW ENGINES lists, "
                       "as in engine:MEMORY",
                       excerpt(name));
    }
    const auto known = std::ranges::find_if(serverEngines(), [&](const ServerEngine& engine) {
        return equalIgnoringCase(engine.name, name);
    });
    ServerEngine engine =
        known != serverEngines().end() ? *known : ServerEngine{.name = std::string(name)};
    engine.target = fmt::format("engine:{}", name);
    engine.title = name;
    return engine;
}

} // namespace fernbench::targets
