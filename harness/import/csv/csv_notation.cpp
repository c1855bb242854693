#include "harness/import/csv/csv_notation.h"

#include <array>
#include <set>

namespace fernbench::workload {

const TwoReadings& NotationFinder::readingsOf(std::size_t column) const {
    return contents_[column] == Content::Number ? evidence_[column].numbers()
                                                : evidence_[column].dates();
}

/// The reading that a column's own cells prove, or else all the others of its kind that prove
/// one.
std::optional<std::size_t> NotationFinder::provenReading(std::size_t column) const {
    const TwoReadings& own = readingsOf(column);
    if (own.isMixed()) { // The later of the two cells is then the one at fault.
        return own.misfit[0].line < own.misfit[1].line ? 1 : 0;
    }
    if (own.proven() || !own.differing) {
        return own.proven().value_or(0);
    }
    std::set<std::size_t> others;
    for (std::size_t other = 0; other < names_.size(); ++other) {
        if (contents_[other] == contents_[column] && readingsOf(other).proven()) {
            others.insert(*readingsOf(other).proven());
        }
    }
    return others.size() == 1 ? std::optional(*others.begin()) : std::nullopt;
}

Failure NotationFinder::unclear(std::size_t column, const Witness& cell,
                                std::string_view problem) const {
    return invalid("line {}, column '{}': '{}' {}", cell.line, names_[column], cell.text, problem);
}

Result<Notation> NotationFinder::numberNotation(std::size_t column) {
    const ColumnEvidence& evidence = evidence_[column];
    std::optional<std::size_t> reading = options_.hasDecimalComma
                                             ? std::optional<std::size_t>(*options_.hasDecimalComma)
                                             : provenReading(column);
    // Programs write 1.234 with any separator; where a comma is the decimal mark, they separate
    // with semicolons.
    if (!reading && (separator_ == ',' || (separator_ != ';' && !evidence.grouped()))) {
        reading = 0;
    }
    if (!reading) {
        return unclear(column, evidence.numbers().differing,
                       "may have decimals or thousands; use --decimal point or --decimal comma");
    }
    if (reading == 1 && (evidence.numbers().misfit[0] || evidence.numbers().differing)) {
        decisions_["the comma is the decimal mark (--decimal)"].push_back(names_[column]);
    } else if (reading == 0 && evidence.grouped()) {
        decisions_["commas set thousands apart (--decimal)"].push_back(names_[column]);
    }
    return reading == 1 ? Notation::DecimalComma : Notation::Plain;
}

Result<Notation> NotationFinder::dateNotation(std::size_t column) {
    const ColumnEvidence& evidence = evidence_[column];
    const TwoReadings& dates = evidence.dates();
    if (evidence.zeroDate()) {
        decisions_["the zero date is read as NULL"].push_back(names_[column]);
    }
    if (evidence.zone()) {
        decisions_["times with a zone become UTC (--text)"].push_back(names_[column]);
    }
    if (evidence.hasShortYears()) {
        decisions_[options_.dateOrder
                       ? "years of two digits are from 1970 to 2069"
                       : "years of two digits stand last (--date-order), and are from 1970 to 2069"]
            .push_back(names_[column]);
    }
    if (options_.dateOrder) {
        return std::array{Notation::DayFirst, Notation::MonthFirst, Notation::YearFirst}.at(
            static_cast<std::size_t>(*options_.dateOrder));
    }
    if (dates.isMixed()) {
        return unclear(column, dates.misfit[0],
                       fmt::format("has the month first, and '{}' on line {} the day; mend "
                                   "one, or keep the column as text with --text",
                                   dates.misfit[1].text, dates.misfit[1].line));
    }
    const auto reading =
        evidence.hasDottedDates() ? dates.proven().value_or(0) : provenReading(column);
    if (!reading) {
        return unclear(
            column, dates.differing,
            "may have the day or the month first; use --date-order dmy or --date-order mdy");
    }
    if (dates.differing || dates.proven()) {
        decisions_[fmt::format("dates have the {} first (--date-order)",
                               reading == 0 ? "day" : "month")]
            .push_back(names_[column]);
    }
    return reading == 0 ? Notation::DayFirst : Notation::MonthFirst;
}

Notation NotationFinder::textNotation(std::size_t column, bool isRequired) {
    bool hasMissingNa = false;
    for (std::size_t other = 0; other < names_.size(); ++other) {
        hasMissingNa = hasMissingNa || (contents_[other] > Content::Text && evidence_[other].na());
    }
    const bool isText =
        isRequired || options_.naIsText.value_or(evidence_[column].naLooksLikeText(hasMissingNa));
    if (evidence_[column].na()) {
        decisions_[isText ? "NA is read as text (--na)" : "NA is read as NULL (--na)"].push_back(
            names_[column]);
    }
    return isText ? Notation::NaIsText : Notation::Plain;
}

Notation NotationFinder::bytesNotation(std::size_t column, bool isRequired) {
    const ColumnEvidence& evidence = evidence_[column];
    const bool isHex =
        options_.binaryIsHex.value_or(evidence.hasHex() && !evidence.hasOtherThanHex() && !isDump_);
    if (isHex || evidence.hasHex()) {
        decisions_[isHex ? "cells are read as hexadecimal (--binary)"
                         : "cells that start with 0x are kept as they are (--binary)"]
            .push_back(names_[column]);
    }
    return isHex ? Notation::Hexadecimal : textNotation(column, isRequired);
}

Notation NotationFinder::bitsNotation(std::size_t column) {
    const ColumnEvidence& evidence = evidence_[column];
    const bool isSpelledInHex = evidence.hasHex() && !evidence.hasOtherThanHex();
    if (options_.binaryIsHex.value_or(isSpelledInHex)) {
        decisions_["cells are read as hexadecimal (--binary)"].push_back(names_[column]);
        return Notation::Hexadecimal;
    }
    const bool isRaw = options_.binaryIsHex.has_value() || evidence.hasUnprintableBytes() ||
                       (isDump_ && evidence.hasOtherThanDigits());
    decisions_[isRaw ? "a cell's bytes are read as its bits (--binary)"
                     : "bits are read as decimal numbers (--binary)"]
        .push_back(names_[column]);
    return isRaw ? Notation::RawBits : Notation::Plain;
}

Result<Notation> NotationFinder::notationOf(std::size_t column, bool isRequired) {
    if (const Witness& mark = evidence_[column].missingMark();
        mark && contents_[column] > Content::Text) {
        decisions_[fmt::format("'{}' is read as NULL", mark.text)].push_back(names_[column]);
    }
    switch (contents_[column]) {
    case Content::Number:
        return numberNotation(column);
    case Content::Date:
        return dateNotation(column);
    case Content::Text:
        return textNotation(column, isRequired);
    case Content::Bytes:
        return bytesNotation(column, isRequired);
    case Content::Bits:
        return bitsNotation(column);
    default:
        return Notation::Plain;
    }
}

Result<schema::ColumnType> NotationFinder::typeOf(std::size_t column, Notation notation) const {
    const ColumnEvidence& evidence = evidence_[column];
    if (contents_[column] != Content::Number) {
        return contents_[column] == Content::Date ? *evidence.dateType() : evidence.textType();
    }
    const bool hasComma = notation == Notation::DecimalComma;
    if (const auto type = evidence.numberType(hasComma)) {
        return *type;
    }
    const Witness& misfit = evidence.numbers().misfit[hasComma ? 1 : 0];
    return unclear(column, misfit ? misfit : evidence.numbers().differing,
                   fmt::format("is no number with a decimal {}; change --decimal, or keep the "
                               "column as text with --text",
                               hasComma ? "comma" : "point"));
}

} // namespace fernbench::workload
