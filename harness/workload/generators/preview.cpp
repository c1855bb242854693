#include "harness/workload/generators/preview.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {

namespace {

constexpr std::size_t sampledRows = 5000;
constexpr std::size_t binLimit = 24;

double positionOf(const schema::Value& value) {
    const auto* whole = std::get_if<Int128>(&value);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
}

std::vector<Distribution::Bin> binsOf(const schema::ColumnType& type,
                                      const std::map<schema::Value, std::size_t>& counts) {
    std::vector<Distribution::Bin> bins;
    if (counts.size() <= binLimit) {
        for (const auto& [value, count] : counts) {
            bins.push_back({excerpt(formatValue(type, value)), count});
        }
        return bins;
    }
    const double least = positionOf(counts.begin()->first);
    const double span = positionOf(counts.rbegin()->first) - least + (type.isReal() ? 0 : 1);
    const double width = type.isReal() ? span / binLimit : std::ceil(span / binLimit);
    for (const auto& [value, count] : counts) {
        const auto bin =
            static_cast<std::size_t>(std::fmin((positionOf(value) - least) / width, binLimit - 1));
        while (bins.size() <= bin) {
            const double start = least + width * static_cast<double>(bins.size());
            bins.push_back({type.isReal() ? fmt::format("{:.4g}", start)
                                          : formatValue(type, static_cast<Int128>(start))});
        }
        bins[bin].count += count;
    }
    return bins;
}

} // namespace

Result<std::vector<schema::Row>> previewRows(const Workload& workload, std::size_t table,
                                             std::size_t count) {
    std::vector<schema::Row> rows(std::clamp<std::uint64_t>(workload.plannedRows(table), 1, count),
                                  schema::Row(workload.profile.tables[table].columns.size()));
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < rows[row].size(); ++column) {
            FB_TRY(workload.rowMaker.make(table, column, workload.seed, row, rows[row][column]));
        }
    }
    return rows;
}

Result<Distribution> previewDistribution(const Workload& workload, std::size_t table,
                                         std::size_t column) {
    const std::uint64_t planned =
        workload.plannedRows(table) > 0 ? workload.plannedRows(table) : sampledRows;
    Distribution found{.sampled = std::min<std::uint64_t>(planned, sampledRows)};
    std::map<schema::Value, std::size_t> counts;
    const std::uint64_t stride = planned / found.sampled;
    for (std::size_t i = 0; i < found.sampled; ++i) {
        schema::Value value;
        FB_TRY(workload.rowMaker.make(table, column, workload.seed,
                                      i * stride + scramble(i) % stride, value));
        ++(schema::isNull(value) ? found.nulls : counts[value]);
    }
    found.distinct = counts.size();
    const schema::ColumnType& type = workload.profile.tables[table].columns[column].type;
    found.isOfLengths = type.isString() && counts.size() > binLimit;
    if (!found.isOfLengths) {
        found.bins = binsOf(type, counts);
        return found;
    }
    std::map<schema::Value, std::size_t> lengths;
    for (const auto& [value, count] : counts) {
        lengths[Int128{std::get<std::string>(value).size()}] += count;
    }
    found.bins = binsOf({schema::TypeKind::Integer, 8}, lengths);
    return found;
}

} // namespace fernbench::workload
