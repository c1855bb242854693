#include "harness/targets/mysql/engines/innodb_probe.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fernbench::targets {
namespace {

using results::absent;
using results::Metric;

/// A server looks at each of its tablespaces to tell the size of any. With more than these, that is
/// a load worth sparing it.
constexpr double fewTablespaces = 200;

bool isRecent(const std::optional<TimePoint>& time) {
    return time && systemClock().now() - *time < std::chrono::seconds(1);
}

double figureIn(const std::map<std::string, double>& figures, std::string_view name) {
    const auto found = figures.find(std::string(name));
    return found != figures.end() ? found->second : absent;
}

/// The name of an index in the picture, given InnoDB's.
std::string shapeName(const std::string& table, const std::string& index) {
    return table + "." + (index == "GEN_CLUST_INDEX" ? "PRIMARY" : index);
}

/// The index that InnoDB takes for a missing primary key: the first unique one of whole columns
/// that cannot be NULL. Null if there is none.
const schema::Index* standInKeyOf(const schema::TableSchema& table) {
    const auto found = std::ranges::find_if(table.indexes, [&](const schema::Index& index) {
        for (std::size_t part = 0; part < index.columns.size(); ++part) {
            const schema::Column& column = table.columns[index.columns[part]];
            if (column.nullable || column.type.isLarge() ||
                (index.prefixOf(part) > 0 && index.prefixOf(part) < column.type.length)) {
                return false;
            }
        }
        return index.unique;
    });
    return table.primaryKey.empty() && found != table.indexes.end() ? &*found : nullptr;
}

/// About how many children a page above the leaves has, at the usual fill of two thirds.
double fanoutOf(const schema::TableSchema& table, const schema::ColumnList& key, double pageBytes) {
    double entryBytes = table.primaryKey.empty() ? 15 : 9;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const schema::ColumnType& type = table.columns[column].type;
        if (table.isKeyColumn(column) || std::ranges::count(key, column) > 0) {
            entryBytes += static_cast<double>(type.isString() ? type.length / 2 + 1 : type.width());
        }
    }
    return std::max(2.0, pageBytes * 0.67 / entryBytes);
}

/// The entries that an index had when its statistics were taken: the values of its whole key.
double entriesIn(const std::map<std::string, double>& figures) {
    double entries = absent;
    for (const auto& [name, value] : figures) {
        entries = name.starts_with("n_diff_pfx") ? value : entries;
    }
    return entries;
}

} // namespace

std::string InnodbProbe::systemTable(std::string_view name) const {
    return fmt::format("information_schema.{}{}", setup().flavour.innodbTablePrefix, name);
}

double InnodbProbe::fullPageBytes() const {
    const double bytes = numberOf(setup().variables, "innodb_page_size");
    return results::isKnown(bytes) ? bytes : innodbPageBytes;
}

double InnodbProbe::pageBytes() const {
    return layout_ == InnodbLayout::Compressed ? innodbPageBytes / 2.0 : fullPageBytes();
}

Status InnodbProbe::drain(Connection& connection) const {
    Status flushed = connection.execute("FLUSH TABLES " + tableList() + " FOR EXPORT");
    FB_TRY(connection.execute("UNLOCK TABLES"));
    return flushed;
}

void InnodbProbe::scanTablespaces() {
    scannedBytes_ = absent;
    for (const auto& row :
         ask(fmt::format("SELECT SUM(IF(NAME LIKE '{}/%', ALLOCATED_SIZE, NULL)), COUNT(*) FROM {}",
                         setup().schemaName, systemTable("TABLESPACES")),
             "The size on disk")) {
        scannedBytes_ = numberIn(row[0]);
        hasManyTablespaces_ = hasManyTablespaces_ || numberIn(row[1]) > fewTablespaces;
    }
    scannedAt_ = systemClock().now();
}

double InnodbProbe::diskBytes() {
    if (!setup().dataDirectory.empty()) {
        const double bytes = bytesIn(
            setup().schemaName, [](const std::string& extension) { return extension == ".ibd"; });
        return bytes > 0 ? bytes : absent;
    }
    if (!isRecent(scannedAt_) && !hasManyTablespaces_) {
        scanTablespaces();
        if (hasManyTablespaces_) {
            scannedAt_.reset();
            note("Its size on disk is read only after each phase, since that makes it look at each "
                 "of its many tablespaces.");
        }
    }
    return isRecent(scannedAt_) ? scannedBytes_ : absent;
}

CheckpointAge InnodbProbe::checkpointAge(const std::map<std::string, double>& status) {
    if (const CheckpointAge counted = checkpointAgeIn(status); results::isKnown(counted.bytes)) {
        return counted;
    }
    if (!isRecent(reportedAt_) || !setup().dataDirectory.empty()) {
        reportedAge_ = {};
        for (const auto& row : ask("SHOW ENGINE INNODB STATUS", "The checkpoint age")) {
            reportedAge_ =
                checkpointAgeIn(row.back().value_or(""), redoCapacity(setup().variables));
        }
        reportedAt_ = systemClock().now();
    }
    return reportedAge_;
}

InnodbCounters InnodbProbe::counters() {
    InnodbCounters all = statusCounters(ask("SHOW GLOBAL STATUS LIKE 'Innodb%'", "Its counters"));
    if (const auto lack =
            addEnabledMetrics(all, ask(innodbMetricsQuery(), "The table of its metrics"))) {
        note(*lack);
    }
    return all;
}

results::Readings InnodbProbe::read() {
    const double bytesOnDisk = diskBytes();
    const InnodbCounters status = counters();
    const CheckpointAge age = checkpointAge(status);
    checkpointLsn_ = age.checkpointLsn;
    results::Readings readings = innodbReadings(status, age);
    readings[Metric::DiskBytes] = bytesOnDisk;
    totals_ = innodbTotals(status, setup().flavour,
                           layout_ == InnodbLayout::Plain ? pageBytes() : absent);
    if (layout_ != InnodbLayout::Plain && !setup().dataDirectory.empty() &&
        numberOf(setup().variables, "innodb_flush_log_at_trx_commit") == 1) {
        note("Its bytes written are the kernel's count, which can be far too high where each "
             "commit is synced.");
    }
    return readings;
}

InnodbProbe::Statistics InnodbProbe::statistics() {
    Statistics all;
    for (const auto& row :
         ask(fmt::format("SELECT table_name, index_name, stat_name, stat_value FROM "
                         "mysql.innodb_index_stats WHERE database_name = '{}'",
                         setup().schemaName),
             "The shape of its indexes")) {
        // The figures of a table's partitions add up.
        const std::string table = row[0].value_or("");
        all[shapeName(table.substr(0, lowered(table).find("#p#")), row[1].value_or(""))]
           [row[2].value_or("")] += numberIn(row[3]);
    }
    for (const schema::TableSchema& table : setup().tables) {
        const schema::Index* key = standInKeyOf(table);
        const std::string rows = shapeName(table.name, "PRIMARY");
        // It has a hidden key while the index is not yet built.
        if (key == nullptr || all.contains(rows)) {
            continue;
        }
        if (auto figures = all.extract(shapeName(table.name, key->name))) {
            all[rows] = std::move(figures.mapped());
            noteRowsIn(table.name, key->name);
        }
    }
    return all;
}

results::IndexShape InnodbProbe::shapeOf(const std::string& name, const schema::TableSchema& table,
                                         const schema::ColumnList& key,
                                         const std::map<std::string, double>& figures) const {
    std::vector<double> pages{figureIn(figures, "n_leaf_pages")}; // From the leaves up.
    if (const auto census = censuses_.find(name);
        census != censuses_.end() && census->second.leafPages == pages.front()) {
        results::IndexShape shape{name};
        for (const PageLevel& level : census->second.levels | std::views::reverse) {
            shape.levels.push_back(cellsOf(level, pageBytes()));
        }
        return shape;
    }
    if (pages.front() == 1) { // MariaDB says 1 for any index of under about a mebibyte.
        pages.front() = std::fmax(1, figureIn(figures, "size") - 1);
    }
    while (pages.back() > 1) {
        pages.push_back(std::ceil(pages.back() / fanoutOf(table, key, fullPageBytes())));
    }
    results::IndexShape shape{name, false, true};
    for (const double count : pages) {
        shape.levels.insert(shape.levels.begin(),
                            {{.nodes = count, .diskBytes = count * pageBytes()}});
    }
    return shape;
}

std::vector<results::IndexShape> InnodbProbe::shapes() {
    Statistics all = statistics();
    // InnoDB counts rows as they come and go, but renews its statistics every ten seconds at most.
    std::map<std::string, double> rows;
    if (!all.empty()) {
        for (const auto& row : askOfTables("TABLE_ROWS", "The shape of its indexes")) {
            rows[row[0].value_or("")] = numberIn(row[1]);
        }
    }
    std::vector<results::IndexShape> found;
    const auto add = [&](const schema::TableSchema& table, const std::string& index,
                         const schema::ColumnList& key) {
        const auto figures = all.find(shapeName(table.name, index));
        if (figures == all.end() || !figures->second.contains("n_leaf_pages")) {
            return;
        }
        const double then = entriesIn(all[shapeName(table.name, "PRIMARY")]);
        const double now = figureIn(rows, table.name);
        // Until they are first taken, the statistics are those of an empty table.
        const bool isKnown =
            (then > 0 || censuses_.contains(figures->first)) && now <= 2 * then && then <= 2 * now;
        found.push_back(isKnown ? shapeOf(figures->first, table, key, figures->second)
                                : results::IndexShape{figures->first, false, true});
    };
    for (const schema::TableSchema& table : setup().tables) {
        const schema::Index* key = standInKeyOf(table);
        add(table, "PRIMARY", key != nullptr ? key->columns : table.primaryKey);
        for (const schema::Index& index : table.indexes) {
            add(table, index.name, index.columns);
        }
    }
    return found;
}

std::vector<results::PartSize> InnodbProbe::inspect() {
    ask("ANALYZE LOCAL TABLE " + tableList(), "Fresh index statistics");
    Statistics all = statistics();
    const bool hasHoles = layout_ == InnodbLayout::PageCompressed;
    if (setup().dataDirectory.empty()) {
        scanTablespaces();
    } else if (!hasHoles && fullPageBytes() == innodbPageBytes) {
        takeCensus(all);
    }
    std::vector<results::PartSize> parts;
    for (const schema::TableSchema& table : setup().tables) {
        for (std::size_t i = 0; i <= table.indexes.size(); ++i) {
            const std::string index = i == 0 ? "" : table.indexes[i - 1].name;
            const double pages =
                figureIn(all[shapeName(table.name, i == 0 ? "PRIMARY" : index)], "size");
            if (results::isKnown(pages)) {
                parts.push_back({table.name, index, pages * pageBytes()});
            }
        }
    }
    if (hasHoles) {
        apportion(parts, diskBytes());
    }
    return parts;
}

void InnodbProbe::takeCensus(Statistics all) {
    // These are file names, with special characters encoded, so tables are known by their order
    // where that is ours.
    std::map<std::string, PageCensus> files;
    for (const auto& row :
         ask(fmt::format("SELECT t.NAME, i.NAME, i.INDEX_ID FROM {} t JOIN {} i USING (TABLE_ID) "
                         "WHERE t.NAME LIKE '{}/%' ORDER BY TABLE_ID, i.TYPE & 1 DESC",
                         systemTable("TABLES"), systemTable("INDEXES"), setup().schemaName),
             "The height of its indexes")) {
        const auto [file, isNew] = files.try_emplace(row[0].value_or(""));
        if (isNew) {
            file->second = countPages(fmt::format("{}/{}.ibd", setup().dataDirectory, file->first),
                                      static_cast<std::size_t>(pageBytes()));
        }
        const auto index =
            file->second.find(static_cast<std::uint64_t>(std::fmax(numberIn(row[2]), 0)));
        const auto& tables = setup().tables;
        const auto table =
            setup().hasOwnOrder
                ? tables.begin() +
                      static_cast<std::ptrdiff_t>(std::min(files.size() - 1, tables.size()))
                : std::ranges::find(tables, file->first.substr(setup().schemaName.size() + 1),
                                    &schema::TableSchema::name);
        if (index != file->second.end() && index->second.back().size() == 1 &&
            table != tables.end()) {
            // A table's first index holds its rows, whatever its name.
            const std::string name =
                shapeName(table->name, isNew ? "PRIMARY" : row[1].value_or(""));
            censuses_[name] = {figureIn(all[name], "n_leaf_pages"), index->second};
        }
    }
}

} // namespace fernbench::targets
