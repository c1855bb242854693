// Turns cells into UTF-8, for a file that is cut up as bytes. A dump leaves each column in its own
// encoding, and binary ones as they are.

#pragma once

#include "harness/import/csv/csv_records.h"

#include <span>

namespace fernbench::workload {

class CellDecoder {
public:
    /// Without an encoding, each column's is recognised. `isBinary` has an element for each column.
    CellDecoder(std::string encoding, std::vector<bool> isBinary)
        : named_(std::move(encoding)), isBinary_(std::move(isBinary)),
          encodings_(isBinary_.size()) {}

    Status decode(std::span<Record> records);
    /// For each column; empty where it had only ASCII.
    const std::vector<std::string>& encodings() const { return encodings_; }

private:
    Status decodeColumn(std::span<Record> records, std::size_t column);

    std::string named_;
    std::vector<bool> isBinary_;
    std::vector<std::string> encodings_;
};

/// Its cells share one encoding.
Status decodeHeader(Record& header, const std::string& encoding);

} // namespace fernbench::workload
