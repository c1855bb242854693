// A query's result as CSV or JSON, a row at a time.
#pragma once

#include "engine/sql/session.h"

namespace fernbench::app {

/// Values are written exactly. In CSV, NULL is an empty cell and an empty text is `""`. A blob, and
/// a text that is not UTF-8, is `0x` and its bytes in hexadecimal.
class ResultWriter {
public:
    explicit ResultWriter(bool asJson) : asJson_(asJson) {}

    std::string begin(const std::vector<std::string>& names);
    std::string row(const std::vector<sql::Cell>& cells);
    std::string end() const;
    bool hasBegun() const { return !keys_.empty(); }

private:
    std::string textOf(const sql::Cell& cell) const;

    bool asJson_;
    std::vector<std::string> keys_;
    bool hasRows_ = false;
};

} // namespace fernbench::app
