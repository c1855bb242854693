#include "app/terminal/result_writer.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"
#include "engine/schema/decimal.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

namespace fernbench::app {
namespace {

std::string hexadecimal(Bytes bytes) {
    return fmt::format(
        "0x{:02X}",
        fmt::join(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()),
                  ""));
}

bool isExactInJson(const std::string& number) {
    const auto decimal = schema::Decimal::read(number);
    return numberIn<std::int64_t>(number) || (decimal && number.find('.') != std::string::npos &&
                                              decimal->digits() <= schema::realDigits);
}

} // namespace

std::string ResultWriter::textOf(const sql::Cell& cell) const {
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
        return std::to_string(*whole);
    }
    if (const auto* real = std::get_if<double>(&cell)) {
        return asJson_ && std::isinf(*real) ? (*real < 0 ? "-9e999" : "9e999")
                                            : fmt::format("{}", *real);
    }
    if (std::holds_alternative<schema::Null>(cell)) {
        return asJson_ ? "null" : "";
    }
    const auto* given = std::get_if<std::string>(&cell);
    std::string text =
        given != nullptr && utf8Length(*given)
            ? *given
            : hexadecimal(given != nullptr ? *given : std::get<sql::Blob>(cell).bytes);
    if (asJson_) {
        return nlohmann::json(text).dump();
    }
    return text.empty() || text.find_first_of(",\"\r\n") != std::string::npos ||
                   trimmed(text) != text
               ? enclosed(text, '"')
               : text;
}

std::string ResultWriter::textOf(const mysql::Type& type, const mysql::Value& value) const {
    if (schema::isNull(value)) {
        return textOf(schema::Null());
    }
    std::string text;
    mysql::appendText(text, type, value);
    if (type.kind == mysql::Kind::Real || (type.isExact() && isExactInJson(text))) {
        return text;
    }
    return textOf(type.kind == mysql::Kind::Binary ? sql::Cell(sql::Blob{text}) : text);
}

std::string ResultWriter::begin(const std::vector<std::string>& names) {
    std::set<std::string> taken;
    for (const std::string& name : names) {
        std::string key = name; // An object cannot have one key twice.
        for (int copy = 2; asJson_ && !taken.insert(key).second; ++copy) {
            key = fmt::format("{}:{}", name, copy);
        }
        keys_.push_back(textOf(key));
    }
    return asJson_ ? "" : join(keys_, ",") + "\n";
}

std::string ResultWriter::row(const std::vector<sql::Cell>& cells) {
    return line([&](std::size_t i) { return textOf(cells[i]); });
}

std::string ResultWriter::row(std::span<const mysql::ResultColumn> columns, mysql::RowView values) {
    return line([&](std::size_t i) { return textOf(columns[i].type, *values[i]); });
}

std::string ResultWriter::line(const std::function<std::string(std::size_t)>& textAt) {
    std::string out = !asJson_ ? "" : (std::exchange(hasRows_, true) ? ",\n {" : "[{");
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        out += i == 0 ? "" : (asJson_ ? ", " : ",");
        out += (asJson_ ? keys_[i] + ": " : "") + textAt(i);
    }
    return out + (asJson_ ? "}" : "\n");
}

std::string ResultWriter::end() const {
    return !asJson_ ? "" : (hasRows_ ? "]\n" : "[]\n");
}

} // namespace fernbench::app
