// A query's result as CSV or JSON, a row at a time.
#pragma once

#include "engine/mysql/values/result_set.h"
#include "engine/sql/session.h"

namespace fernbench::app {

/// Values are written exactly. In CSV, NULL is an empty cell and an empty text is `""`. A blob, and
/// a text that is not UTF-8, is `0x` and its bytes in hexadecimal.
class ResultWriter {
public:
    explicit ResultWriter(bool asJson) : asJson_(asJson) {}

    std::string begin(const std::vector<std::string>& names);
    std::string row(const std::vector<sql::Cell>& cells);
    /// Values have the text that MySQL gives them. In JSON, a number is a string if neither a
    /// signed 64-bit integer nor a double holds it exactly.
    std::string row(std::span<const mysql::ResultColumn> columns, mysql::RowView values);
    std::string end() const;
    bool hasBegun() const { return !keys_.empty(); }

private:
    std::string textOf(const sql::Cell& cell) const;
    std::string textOf(const mysql::Type& type, const mysql::Value& value) const;
    /// `textAt` gives each column's text.
    std::string line(const std::function<std::string(std::size_t)>& textAt);

    bool asJson_;
    std::vector<std::string> keys_;
    bool hasRows_ = false;
};

} // namespace fernbench::app
