#include "harness/workload/files/csv_inference.h"

#include "engine/base/text.h"
#include "harness/workload/files/csv_table.h"

#include <algorithm>
#include <set>

namespace fernbench::workload {
namespace {

using schema::ColumnType;
using schema::TypeKind;

/// What the cells of a column have ruled out so far.
class ColumnEvidence {
public:
    void add(const Cell& cell) {
        if (!meansNull(cell, true)) {
            longest_ = std::max(longest_, utf8Length(cell.text).value_or(cell.text.size()));
        }
        if (meansNull(cell, false)) {
            return;
        }
        hasValue_ = true;
        const std::string_view text = trimmed(cell.text);
        numeric_ = numeric_ && addNumber(text);
        temporal_ = temporal_ && addMoment(text);
    }

    ColumnType type() const {
        if (hasValue_ && numeric_ && hasExponent_ && wholeDigits_ + decimals_ <= 17) {
            return {TypeKind::Double, 0};
        }
        if (hasValue_ && numeric_ && !hasExponent_ && decimals_ <= 30 &&
            wholeDigits_ + decimals_ <= schema::decimalDigitLimit) {
            if (decimals_ == 0 && fitsBigint_) {
                return {TypeKind::Integer, wholeDigits_ <= 9 ? 4U : 8U};
            }
            return {TypeKind::Decimal, static_cast<std::uint32_t>(wholeDigits_ + decimals_),
                    static_cast<unsigned>(decimals_)};
        }
        if (hasValue_ && temporal_) {
            return {hasTime_ ? TypeKind::DateTime : TypeKind::Date, 0, secondDecimals_};
        }
        if (longest_ <= 768) { // The longest that can be indexed.
            return {TypeKind::Varchar,
                    static_cast<std::uint32_t>(std::max<std::size_t>(longest_, 1))};
        }
        return {TypeKind::Text, longest_ < 0x4000 ? 0xffffU : 0xffffffU};
    }

private:
    bool addNumber(std::string_view text) {
        const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
        const std::string_view mantissa = digits.substr(0, digits.find_first_of("eE"));
        const std::string_view whole = mantissa.substr(0, mantissa.find('.'));
        const std::string_view fraction =
            mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
        if (whole.size() + fraction.size() == 0 || !std::ranges::all_of(whole, isDigit) ||
            !std::ranges::all_of(fraction, isDigit) || (whole.size() > 1 && whole[0] == '0')) {
            return false;
        }
        wholeDigits_ = std::max(wholeDigits_, whole.size());
        decimals_ = std::max(decimals_, fraction.find_last_not_of('0') + 1);
        if (whole.size() > 18) {
            fitsBigint_ = fitsBigint_ && schema::parseValue({TypeKind::Integer, 8}, text);
        }
        if (mantissa.size() == digits.size()) {
            return true;
        }
        hasExponent_ = true;
        // Codes such as 12E4 also read as numbers; a program would write a point or a sign.
        return digits.find_first_of(".+-") != std::string_view::npos &&
               schema::parseValue({TypeKind::Double}, text);
    }

    bool addMoment(std::string_view text) {
        hasTime_ = hasTime_ || text.size() > 10;
        if (text.size() > 20) {
            secondDecimals_ =
                std::max<unsigned>(secondDecimals_, std::min<std::size_t>(text.size() - 20, 6));
        }
        return schema::parseValue({TypeKind::DateTime, 0, 6}, text).has_value();
    }

    bool hasValue_ = false;
    std::size_t longest_ = 0;
    bool numeric_ = true;
    bool hasExponent_ = false;
    bool fitsBigint_ = true;
    std::size_t wholeDigits_ = 1;
    std::size_t decimals_ = 0;
    bool temporal_ = true;
    bool hasTime_ = false;
    unsigned secondDecimals_ = 0;
};

/// Turns the VARCHARs that take the most into TEXT, until the columns together are within a limit.
void keepWithin(schema::TableSchema& table, std::size_t limit,
                std::size_t (*bytes)(const schema::Column&)) {
    std::size_t total = 0;
    for (const schema::Column& column : table.columns) {
        total += bytes(column);
    }
    while (total > limit) {
        schema::Column& longest = *std::ranges::max_element(table.columns, {}, bytes);
        const schema::Column text{longest.name, {TypeKind::Text, 0xffff}};
        if (longest.type.kind != TypeKind::Varchar || bytes(text) >= bytes(longest)) {
            return;
        }
        total -= bytes(longest) - bytes(text);
        longest = text;
    }
}

// MySQL allows a row 64 KiB, and InnoDB half a page for the columns that cannot leave it.
void keepWithinRowLimits(schema::TableSchema& table) {
    keepWithin(table, 65000, [](const schema::Column& column) -> std::size_t {
        return column.type.kind == TypeKind::Varchar ? 4 * column.type.length + 2 : 20;
    });
    keepWithin(table, 7900, [](const schema::Column& column) -> std::size_t {
        const ColumnType& type = column.type;
        return !type.isString() ? type.width() + 1 : (type.length < 64 ? 4 * type.length + 1 : 22);
    });
}

Result<schema::TableSchema> infer(const std::string& path, std::optional<bool>& hasHeader,
                                  const std::atomic<bool>& cancelled) {
    CsvTable file = FB_TRY(CsvTable::open(path, nullptr, hasHeader));
    hasHeader = !file.header().empty();
    if (file.width() > schema::columnLimit) {
        return invalid("it has {} columns, and a table may have {}", file.width(),
                       schema::columnLimit);
    }
    std::vector<ColumnEvidence> evidence(file.width());
    for (Record record; FB_TRY(file.next(record));) {
        if (cancelled) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
        for (std::size_t column = 0; column < evidence.size(); ++column) {
            evidence[column].add(record.cells[column]);
        }
    }
    schema::TableSchema table;
    for (const std::string& name : columnNamesFor(file.header(), file.width())) {
        table.columns.push_back({name, evidence[table.columns.size()].type()});
    }
    keepWithinRowLimits(table);
    return table;
}

} // namespace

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

std::vector<std::string> columnNamesFor(const std::vector<std::string>& header, std::size_t width) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (std::size_t column = 0; column < width; ++column) {
        const std::string wanted =
            fitName(header.empty() ? "" : header[column], fmt::format("c{}", column + 1));
        std::string& name = names.emplace_back(wanted);
        for (int copy = 2; !taken.insert(lowered(name)).second; ++copy) {
            name = fmt::format("{}_{}", wanted, copy);
        }
    }
    return names;
}

Result<schema::TableSchema> inferTable(const std::string& path, std::optional<bool>& hasHeader,
                                       const std::atomic<bool>& cancelled) {
    return within(path, infer(path, hasHeader, cancelled));
}

} // namespace fernbench::workload
