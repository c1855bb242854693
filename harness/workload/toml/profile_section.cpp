#include "harness/workload/toml/profile_section.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {

std::string Item::place() const {
    return fmt::format("{}: line {}", *origin_, line());
}

Failure Item::error(std::string_view message) const {
    return invalid("{}: {}", place(), message);
}

Result<std::string> Item::text() const {
    if (const auto* string = node_->as_string()) {
        return string->get();
    }
    if (const auto* integer = node_->as_integer()) {
        return std::to_string(integer->get());
    }
    if (const auto* real = node_->as_floating_point()) {
        return fmt::format("{}", real->get());
    }
    if (const auto* flag = node_->as_boolean()) {
        return flag->get() ? "true" : "false";
    }
    return error(fmt::format("'{}' must be a text in quotes, or a number", key_));
}

std::vector<Item> Item::elements() const {
    if (!node_->is_array()) {
        return {*this};
    }
    std::vector<Item> items;
    for (const toml::node& element : *node_->as_array()) {
        items.emplace_back(element, key_, *origin_);
    }
    return items;
}

Result<std::vector<Item>> Item::entries() const {
    if (!isTable()) {
        return error(fmt::format("'{}' must be a table of keys and values", key_));
    }
    std::vector<Item> items;
    for (const auto& [key, value] : *node_->as_table()) {
        items.emplace_back(value, std::string(key.str()), *origin_);
    }
    std::ranges::sort(items, [](const Item& a, const Item& b) {
        return a.node_->source().begin < b.node_->source().begin;
    });
    return items;
}

Status Item::allowKeys(const std::vector<std::string>& known) const {
    const std::vector<Item> items = FB_TRY(entries());
    for (const Item& item : items) {
        if (std::ranges::count(known, item.key_) == 0) {
            return item.error(
                fmt::format("'{}' is not a key here; {}", item.key_, suggestion(item.key_, known)));
        }
    }
    return {};
}

std::optional<Item> Item::find(const std::string& key) const {
    const toml::node* value = isTable() ? node_->as_table()->get(key) : nullptr;
    return value != nullptr ? std::optional(Item(*value, key, *origin_)) : std::nullopt;
}

Result<Item> Item::require(const std::string& key) const {
    if (auto item = find(key)) {
        return *std::move(item);
    }
    return error(fmt::format("the key '{}' is missing", key));
}

std::vector<Item> Item::elementsOf(const std::string& key) const {
    const auto item = find(key);
    return item ? item->elements() : std::vector<Item>();
}

Result<std::vector<Item>> Item::entriesOf(const std::string& key) const {
    const auto item = find(key);
    return item ? item->entries() : std::vector<Item>();
}

Result<toml::table> parseToml(std::string_view text, const std::string& origin) {
    // Each dot of a key is a level of nesting, which the library does not limit.
    constexpr std::size_t dotsInLine = 500;
    constexpr std::size_t dotsInAll = 20'000;
    std::size_t line = 1;
    for (std::size_t inLine = 0, inAll = 0; const char c : text) {
        line += c == '\n' ? 1 : 0;
        inLine = c == '\n' ? 0 : inLine;
        if (c == '.' && (++inLine > dotsInLine || ++inAll > dotsInAll)) {
            return invalid(
                "{}: line {}: it may nest too deeply: a line can have {} dots, and a profile {}",
                origin, line, dotsInLine, dotsInAll);
        }
    }

    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        return invalid("{}: line {}, column {}: this is not valid TOML: {}", origin,
                       error.source().begin.line, error.source().begin.column, error.description());
    }
}

} // namespace fernbench::workload
