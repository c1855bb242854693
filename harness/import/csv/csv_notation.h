// Decides from a file's evidence how its columns write numbers, dates and missing values.
#pragma once

#include "harness/import/csv/column_evidence.h"
#include "harness/import/csv/csv_layout.h"

#include <map>
#include <span>

namespace fernbench::workload {

enum class Content { Unused, Bytes, Bits, Text, Number, Date };

/// It refers to what it is given, where each span has an element for each of the file's columns.
class NotationFinder {
public:
    NotationFinder(const CsvOptions& options, const CsvLayout& layout,
                   std::span<const std::string> names, std::span<const Content> contents,
                   std::span<const ColumnEvidence> evidence)
        : options_(options), separator_(layout.dialect.separator), isDump_(layout.isDump),
          names_(names), contents_(contents), evidence_(evidence) {}

    /// In a text column that is required, NA is text.
    Result<Notation> notationOf(std::size_t column, bool isRequired);
    Result<schema::ColumnType> typeOf(std::size_t column, Notation notation) const;
    /// Each choice that the user might not expect, with the columns that it was made for.
    const std::map<std::string, std::vector<std::string>>& decisions() const { return decisions_; }

private:
    const TwoReadings& readingsOf(std::size_t column) const;
    std::optional<std::size_t> provenReading(std::size_t column) const;
    Failure unclear(std::size_t column, const Witness& cell, std::string_view problem) const;
    Result<Notation> numberNotation(std::size_t column);
    Result<Notation> dateNotation(std::size_t column);
    Notation bytesNotation(std::size_t column, bool isRequired);
    Notation bitsNotation(std::size_t column);
    Notation textNotation(std::size_t column, bool isRequired);

    const CsvOptions& options_;
    char separator_;
    bool isDump_;
    std::span<const std::string> names_;
    std::span<const Content> contents_;
    std::span<const ColumnEvidence> evidence_;
    std::map<std::string, std::vector<std::string>> decisions_;
};

} // namespace fernbench::workload
