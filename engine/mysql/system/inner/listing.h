// Makes the small tables that SHOW and `information_schema` give.
#pragma once

#include "engine/mysql/values/errors.h"
#include "engine/mysql/values/result_set.h"

#include <concepts>
#include <optional>

namespace fernbench::mysql::system {

class Listing {
public:
    /// The columns' names between commas. One that starts with `#` is a number, one with `@` a
    /// moment, and any other a text.
    explicit Listing(std::string_view columns);

    /// A value for each column. Each is a text, an integer, an optional one, or a `Value`.
    template <typename... Cells>
    void add(const Cells&... cells) {
        FB_CHECK(sizeof...(cells) == table_.columns.size());
        table_.rows.push_back({cell(cells)...});
    }

    MemoryTable table() && { return std::move(table_); }

private:
    template <typename Cell>
    static Value cell(const Cell& given) {
        if constexpr (std::integral<Cell>) {
            return Int128{given};
        } else if constexpr (std::convertible_to<const Cell&, std::string_view>) {
            return std::string(given);
        } else if constexpr (requires { given.has_value(); }) {
            return given ? cell(*given) : Value();
        } else {
            return given;
        }
    }

    MemoryTable table_;
};

/// For what is unknown, or does not apply.
constexpr schema::Null none;

template <typename Cell>
std::optional<Cell> onlyIf(bool condition, Cell cell) {
    return condition ? std::optional(std::move(cell)) : std::nullopt;
}

/// Some of a table's columns under other names, given as `OLD=New,OLD=New`.
MemoryTable renamed(const MemoryTable& table, std::string_view columns);

} // namespace fernbench::mysql::system
