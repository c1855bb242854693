// What a delimited file's backslashes show about whether they are escapes.

#pragma once

#include "engine/base/progress.h"
#include "harness/import/csv/csv_records.h"

namespace fernbench::workload {

class Backslashes {
public:
    /// It reads at least `bytes` of the file, unless that ends.
    static Result<Backslashes> inFile(const std::string& path, const CsvDialect& dialect,
                                      const Progress& progress, std::size_t bytes);

    /// `Unescaped`, `Escaped` or `EscapedWithNulls`. What the user has chosen stands.
    Notation meaning(char separator, std::optional<Escapes> chosen) const;
    /// Whether there are some, and a dump or the `mysql` client could have written them all.
    bool fitEscapes() const {
        return !isStray_ && (isDoubled_ || guardsMark_ || guardsQuote_ || spellsControl_);
    }
    bool marksNull() const { return marksNull_; }

private:
    /// A backslash, between one byte and two.
    void add(char before, char escaped, char after, std::string_view marks);

    bool marksNull_ = false; ///< A cell is `\N`.
    bool isDoubled_ = false;
    bool guardsMark_ = false; ///< One stands before a separator, a line end or the 0 of a NUL.
    bool guardsQuote_ = false;
    bool spellsControl_ = false; ///< As in `\t`, which INTO OUTFILE never writes, but paths have.
    bool isStray_ = false;
};

} // namespace fernbench::workload
