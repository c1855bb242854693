#include "harness/import/csv/csv_columns.h"

#include "engine/base/text.h"
#include "harness/import/csv/cell_text.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace fernbench::workload {

namespace {

void keepWithin(schema::TableSchema& table, std::size_t limit,
                std::size_t (*bytes)(const schema::Column&)) {
    std::size_t total = 0;
    for (const schema::Column& column : table.columns) {
        total += bytes(column);
    }
    while (total > limit) {
        schema::Column& longest = *std::ranges::max_element(table.columns, {}, bytes);
        const schema::Column text{longest.name, {schema::TypeKind::Text, 0xffff}};
        if (longest.type.kind != schema::TypeKind::Varchar || bytes(text) >= bytes(longest)) {
            return;
        }
        total -= bytes(longest) - bytes(text);
        longest = text;
    }
}

/// An exact name comes before a loose one, and that before an alias.
Result<std::optional<std::size_t>> cellFor(const std::string& column,
                                           const std::vector<std::string>& names,
                                           const std::vector<std::string>& looseHeader,
                                           const CsvOptions& options) {
    if (const auto exact = std::ranges::find_if(
            names, [&](const std::string& name) { return equalIgnoringCase(name, column); });
        exact != names.end()) {
        return exact - names.begin();
    }
    std::vector<std::string> wanted{column};
    if (const auto aliases = options.aliases.find(column); aliases != options.aliases.end()) {
        wanted.insert(wanted.end(), aliases->second.begin(), aliases->second.end());
    }
    for (const std::string& name : wanted) {
        if (std::ranges::count(looseHeader, looseName(name)) > 1) {
            return invalid("the header names column '{}' twice", column);
        }
        if (const auto found = std::ranges::find(looseHeader, looseName(name));
            found != looseHeader.end()) {
            return found - looseHeader.begin();
        }
    }
    return std::optional<std::size_t>();
}

} // namespace

// MySQL allows a row 64 KiB, and InnoDB half a page for the columns that cannot leave it.
void keepWithinRowLimits(schema::TableSchema& table) {
    keepWithin(table, 65000, [](const schema::Column& column) -> std::size_t {
        return column.type.kind == schema::TypeKind::Varchar ? 4 * column.type.length + 2 : 20;
    });
    keepWithin(table, 7900, [](const schema::Column& column) -> std::size_t {
        const schema::ColumnType& type = column.type;
        return !type.isString() ? type.width() + 1 : (type.length < 64 ? 4 * type.length + 1 : 22);
    });
}

std::string fitName(std::string_view name, const std::string& fallback) {
    constexpr std::size_t roomForSuffix = 5;
    std::string fitted;
    std::size_t characters = 0;
    for (name = trimmed(name); !name.empty() && characters < schema::nameLimit - roomForSuffix;
         ++characters) {
        const auto lead = static_cast<unsigned char>(name[0]);
        const std::string_view character = name.substr(0, std::max(1, std::countl_one(lead)));
        const bool allowed = lead >= ' ' && lead < 0xf0 && utf8Length(character);
        fitted += allowed ? character : " ";
        name.remove_prefix(allowed || utf8Length(character) ? character.size() : 1);
    }
    return trimmed(fitted).empty() ? fallback : std::string(trimmed(fitted));
}

std::vector<std::string> columnNamesFor(const CsvLayout& layout) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    std::map<std::string, int> copies;
    for (std::size_t column = 0; column < layout.width; ++column) {
        const std::string wanted = fitName(layout.header.empty() ? "" : layout.header[column],
                                           fmt::format("c{}", column + 1));
        std::string& name = names.emplace_back(wanted);
        while (!taken.insert(lowered(name)).second) {
            name = fmt::format("{}_{}", wanted, 1 + ++copies[lowered(wanted)]);
        }
    }
    return names;
}

Result<ColumnMatch> matchColumns(const CsvLayout& layout, const CsvOptions& options,
                                 const schema::TableSchema& table) {
    if (layout.header.empty() && layout.width != table.columns.size()) {
        return invalid("it has {} columns and no header that names them, and table '{}' has {}; if "
                       "its first row does name them, use --header",
                       layout.width, table.name, table.columns.size());
    }
    const std::vector<std::string> names = columnNamesFor(layout);
    std::vector<std::string> looseHeader(layout.header.size());
    std::ranges::transform(layout.header, looseHeader.begin(), looseName);
    ColumnMatch match;
    match.isBinary.assign(layout.width, true);
    for (const schema::Column& column : table.columns) {
        const std::optional<std::size_t> cell =
            layout.header.empty() ? match.cells.size()
                                  : FB_TRY(cellFor(column.name, names, looseHeader, options));
        match.cells.push_back(cell);
        if (cell) {
            match.isBinary[*cell] = column.type.isBinary() || holdsBits(column, options);
        } else {
            match.lacking.push_back(column.name);
        }
    }
    const std::set used(match.cells.begin(), match.cells.end());
    for (std::size_t cell = 0; cell < names.size(); ++cell) {
        if (!used.contains(cell)) {
            match.skipped.push_back(names[cell]);
        }
    }
    if (match.skipped.size() == names.size()) {
        return invalid("its header names none of the columns of table '{}'; if the first row is "
                       "data, use --no-header",
                       table.name);
    }
    if (!match.skipped.empty() && !options.skipsExtraColumns) {
        const std::string& name = match.skipped.front();
        return invalid("the header: table '{}' has no column '{}'{}; to leave it out, use "
                       "--extra-columns skip",
                       table.name, name,
                       match.lacking.empty() ? "" : " (" + suggestion(name, match.lacking) + ")");
    }
    for (const std::string& name : match.lacking) {
        const schema::Column& column = table.columns[*table.findColumn(name)];
        if (!column.nullable && !column.autoIncrement && schema::isNull(column.defaultValue)) {
            return invalid("it lacks column '{}', which is NOT NULL and has no constant default",
                           name);
        }
    }
    return match;
}

} // namespace fernbench::workload
