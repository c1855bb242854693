// A table of a TOML file, read so that every error names its line and a misspelt key is caught.
#pragma once

#include "engine/base/result.h"

#include <toml++/toml.h>

#include <optional>
#include <vector>

namespace fernbench::workload {

/// A value in the file. The document and `origin` must outlive it.
class Item {
public:
    Item(const toml::node& node, std::string key, const std::string& origin)
        : node_(&node), key_(std::move(key)), origin_(&origin) {}

    const std::string& key() const { return key_; }
    int line() const { return static_cast<int>(node_->source().begin.line); }
    int lastLine() const { return static_cast<int>(node_->source().end.line); }
    /// "origin: line 7"
    std::string place() const;
    Failure error(std::string_view message) const;
    /// Puts the place and the key in front of an error.
    template <typename T>
    Result<T> check(Result<T> result) const {
        return within(fmt::format("{}: {}", place(), key_), std::move(result));
    }

    const toml::node& node() const { return *node_; }
    bool isTable() const { return node_->is_table(); }
    /// A string, or a number or boolean as it would be typed.
    Result<std::string> text() const;
    /// The text, read by a function that returns a Result.
    template <typename Parse>
    auto as(Parse parse) const -> decltype(parse(std::string())) {
        return check(parse(FB_TRY(text())));
    }

    /// An array's elements; anything else stands for an array of itself alone.
    std::vector<Item> elements() const;
    /// A table's entries, in the order of the file.
    Result<std::vector<Item>> entries() const;

    /// Fails unless this is a table with no other keys than these.
    Status allowKeys(const std::vector<std::string>& known) const;
    std::optional<Item> find(const std::string& key) const;
    Result<Item> require(const std::string& key) const;
    /// Those of the value at a key; none if the key is missing.
    std::vector<Item> elementsOf(const std::string& key) const;
    Result<std::vector<Item>> entriesOf(const std::string& key) const;

private:
    const toml::node* node_;
    std::string key_;
    const std::string* origin_;
};

Result<toml::table> parseToml(std::string_view text, const std::string& origin);

} // namespace fernbench::workload
