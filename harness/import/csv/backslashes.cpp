#include "harness/import/csv/backslashes.h"

#include <algorithm>

namespace fernbench::workload {

void Backslashes::add(char before, char escaped, char after, std::string_view marks) {
    const auto isIn = [](char c, std::string_view all) {
        return all.find(c) != std::string_view::npos;
    };
    const auto endsCell = [&](char c) { return c == '"' || isIn(c, marks); };
    if (escaped == 'N' && endsCell(before) && endsCell(after)) {
        marksNull_ = true;
    } else if (escaped == '\\') {
        isDoubled_ = true;
    } else if (escaped == '"') {
        guardsQuote_ = true;
    } else if (escaped == '0' || isIn(escaped, marks)) {
        guardsMark_ = true;
    } else {
        (isIn(escaped, "tnrbZ") ? spellsControl_ : isStray_) = true;
    }
}

Result<Backslashes> Backslashes::inFile(const std::string& path, const CsvDialect& dialect,
                                        const Progress& progress, std::size_t bytes) {
    TextFile file = FB_TRY(TextFile::open(path, dialect.text));
    const std::string marks = std::string(",;\t|\r\n") + dialect.separator;
    Backslashes seen;
    std::string text = "\n"; // Its first byte has been looked at.
    for (std::size_t passed = 0; passed < bytes;) {
        FB_TRY(report(progress, file.progress()));
        // A reader of the rows reports what cannot be read, with its line.
        const bool hasMore = file.read(text).value_or(false);
        text += hasMore ? "" : "\n\n";
        std::size_t next = 1;
        std::size_t at = 0;
        for (; (at = text.find('\\', next)) < text.size() && at + 2 < text.size(); next = at + 2) {
            seen.add(text[at - 1], text[at + 1], text[at + 2], marks);
        }
        const std::size_t done = std::min(at, text.size()) - 1;
        text.erase(0, done);
        passed = hasMore ? passed + done : bytes;
    }
    return seen;
}

Notation Backslashes::meaning(char separator, std::optional<Escapes> chosen) const {
    const bool fitOutfile = !isStray_ && !spellsControl_;
    // Tabs with \N are what MySQL and PostgreSQL write. Between other marks, \N is also found in
    // files that escape nothing.
    const bool areEscapes = marksNull_
                                ? separator == '\t' || fitOutfile
                                : separator == '\t' && fitOutfile && isDoubled_ && !guardsQuote_;
    if (chosen ? chosen != Escapes::Backslash : !areEscapes) {
        return Notation::Unescaped;
    }
    return marksNull_ ? Notation::EscapedWithNulls : Notation::Escaped;
}

} // namespace fernbench::workload
