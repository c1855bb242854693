#include "harness/import/csv/column_evidence.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"
#include "harness/import/csv/cell_text.h"

#include <algorithm>

namespace fernbench::workload {

using schema::ColumnType;
using schema::TypeKind;

void Witness::note(std::uint64_t atLine, std::string_view cellText) {
    if (line == 0 && atLine > 0) {
        *this = {atLine, excerpt(cellText)};
    }
}

void TwoReadings::add(std::uint64_t line, std::string_view text, const std::string* first,
                      const std::string* second) {
    if (first == nullptr && second == nullptr) {
        other.note(line, text);
        return;
    }
    ++count;
    if (first == nullptr || second == nullptr) {
        misfit[first == nullptr ? 0 : 1].note(line, text);
    } else if (*first != *second) {
        differing.note(line, text);
    }
}

void TwoReadings::merge(const TwoReadings& later) {
    count += later.count;
    other.note(later.other.line, later.other.text);
    differing.note(later.differing.line, later.differing.text);
    for (std::size_t i = 0; i < misfit.size(); ++i) {
        misfit[i].note(later.misfit[i].line, later.misfit[i].text);
    }
}

std::optional<std::size_t> TwoReadings::proven() const {
    return !misfit[0] == !misfit[1] ? std::nullopt : std::optional<std::size_t>(misfit[0] ? 1 : 0);
}

void ColumnEvidence::measure(std::string_view number, Digits& digits) {
    const std::string_view magnitude = number.substr(number.starts_with('-') ? 1 : 0);
    const std::string_view mantissa = magnitude.substr(0, magnitude.find('e'));
    const std::string_view whole = mantissa.substr(0, mantissa.find('.'));
    const std::string_view fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
    const std::size_t decimals = fraction.find_last_not_of('0') + 1;
    const std::size_t zeros = std::min(mantissa.find_first_not_of("0."), mantissa.size());
    digits.whole = std::max(digits.whole, whole.size());
    digits.decimals = std::max(digits.decimals, decimals);
    digits.significant =
        std::max(digits.significant,
                 whole.size() + decimals -
                     std::min(whole.size() + decimals, zeros > whole.size() ? zeros - 1 : zeros));
    digits.fitsBigint = digits.fitsBigint &&
                        (whole.size() <= 18 || schema::parseValue({TypeKind::Integer, 8}, number));
    mark(LeadingZero, whole.size() > 1 && whole[0] == '0');
    mark(Minus, magnitude.size() < number.size());
    if (mantissa.size() < magnitude.size()) {
        mark(Exponent, true);
        mark(BareExponent, magnitude.find_first_of(".+-") == std::string_view::npos ||
                               !schema::parseValue({TypeKind::Double}, number));
    }
}

bool ColumnEvidence::addNumber(std::string_view text, std::uint64_t line) {
    if (std::ranges::all_of(text, isDigit)) {
        ++numbers_.count;
        measure(text, digits_[0]);
        measure(text, digits_[1]);
        return true;
    }
    const std::array readings{plainNumber(text, false), plainNumber(text, true)};
    numbers_.add(line, text, readings[0] ? &*readings[0] : nullptr,
                 readings[1] ? &*readings[1] : nullptr);
    for (std::size_t i = 0; i < readings.size(); ++i) {
        if (readings[i]) {
            measure(*readings[i], digits_[i]);
        }
    }
    mark(Plus, text.starts_with('+'));
    mark(Spaced, text.find(' ') != std::string_view::npos);
    if (readings[0] && text.find(',') != std::string_view::npos) {
        grouped_.note(line, text);
    }
    return readings[0] || readings[1];
}

void ColumnEvidence::addMoment(std::string_view text, std::uint64_t line, const CsvOptions& options,
                               bool isDate) {
    std::array<std::optional<PlainMoment>, 2> readings;
    if (text.size() >= 6 && text.size() <= 64) {
        readings[0] = plainMoment(text, options.dateOrder.value_or(DateOrder::DayFirst));
        readings[1] = options.dateOrder ? readings[0] : plainMoment(text, DateOrder::MonthFirst);
    }
    for (std::optional<PlainMoment>& reading : readings) {
        if (reading && reading->isDoubtful && !isDate && !options.dateOrder) {
            reading.reset();
        }
        if (reading) {
            constexpr std::size_t dateLength = 10;
            constexpr std::size_t fractionStart = 20;
            mark(ShortYear, reading->hadShortYear);
            mark(Time, reading->text.size() > dateLength);
            mark(DottedDate, text.substr(0, 3).find('.') != std::string_view::npos);
            secondDecimals_ = std::max(
                secondDecimals_, std::max(reading->text.size(), fractionStart) - fractionStart);
            zone_.note(reading->hadZone ? line : 0, text);
        }
    }
    dates_.add(line, text, readings[0] ? &readings[0]->text : nullptr,
               readings[1] ? &readings[1]->text : nullptr);
}

void ColumnEvidence::add(const Cell& cell, std::uint64_t line, const CsvOptions& options,
                         bool isDate) {
    if (isDate && isZeroDate(cell.text)) {
        zeroDate_.note(line, cell.text);
        return;
    }
    if (meansNull(cell, true, options)) {
        return;
    }
    if (cell.text.size() > longest_) {
        longest_ = std::max(longest_, utf8Length(cell.text).value_or(cell.text.size()));
    }
    if (meansNull(cell, false, options)) {
        na_.note(isNa(cell) ? line : 0, cell.text);
        missingMark_.note(trimmed(cell.text).empty() ? 0 : line, cell.text);
        return;
    }
    ++values_;
    const std::string_view text = trimmed(cell.text);
    shortestValue_ = std::min(shortestValue_, text.size());
    longestValue_ = std::max(longestValue_, text.size());
    mark(NotACode,
         cell.quoted || !std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; }));
    mark(TwoLetters, text.size() == 2);
    if (addNumber(text, line) && !isDate) {
        dates_.other.note(line, text);
    } else {
        addMoment(text, line, options, isDate);
    }
}

void ColumnEvidence::addBinary(const Cell& cell, std::uint64_t line, const CsvOptions& options) {
    if (cell.text.empty() || meansNull(cell, true, options)) {
        return;
    }
    if (isNa(cell)) {
        na_.note(line, cell.text);
        return;
    }
    ++values_;
    mark(equalIgnoringCase(cell.text.substr(0, 2), "0x") && bytesOfHex(cell.text) ? Hex : NotHex,
         true);
    mark(Unprintable, std::ranges::any_of(cell.text, [](char c) { return c < ' ' || c > '~'; }));
    mark(NotDigits, !std::ranges::all_of(cell.text, isDigit));
}

void ColumnEvidence::merge(const ColumnEvidence& later) {
    values_ += later.values_;
    longest_ = std::max(longest_, later.longest_);
    shortestValue_ = std::min(shortestValue_, later.shortestValue_);
    longestValue_ = std::max(longestValue_, later.longestValue_);
    traits_ |= later.traits_;
    numbers_.merge(later.numbers_);
    dates_.merge(later.dates_);
    for (std::size_t i = 0; i < digits_.size(); ++i) {
        const Digits& more = later.digits_[i];
        digits_[i] = {std::max(digits_[i].whole, more.whole),
                      std::max(digits_[i].decimals, more.decimals),
                      std::max(digits_[i].significant, more.significant),
                      digits_[i].fitsBigint && more.fitsBigint};
    }
    secondDecimals_ = std::max(secondDecimals_, later.secondDecimals_);
    for (const auto witness :
         {&ColumnEvidence::na_, &ColumnEvidence::missingMark_, &ColumnEvidence::zone_,
          &ColumnEvidence::grouped_, &ColumnEvidence::zeroDate_}) {
        (this->*witness).note((later.*witness).line, (later.*witness).text);
    }
}

std::optional<ColumnType> ColumnEvidence::numberType(bool hasDecimalComma) const {
    const Digits& digits = digits_[hasDecimalComma ? 1 : 0];
    // Telephone numbers: +4930123, or 555 123 456.
    const bool isCode = digits.decimals == 0 &&
                        ((has(Plus) && !has(Minus) && digits.whole > 6) ||
                         (has(Spaced) && shortestValue_ == longestValue_ && digits.whole > 6));
    if (values_ == 0 || numbers_.other || numbers_.misfit[hasDecimalComma ? 1 : 0] ||
        has(LeadingZero) || has(BareExponent) || isCode) {
        return std::nullopt;
    }
    if (has(Exponent)) {
        return digits.significant <= 17 ? std::optional(ColumnType{TypeKind::Double, 0})
                                        : std::nullopt;
    }
    if (digits.decimals == 0 && digits.fitsBigint) {
        return ColumnType{TypeKind::Integer, digits.whole <= 9 ? 4U : 8U};
    }
    if (digits.decimals > 30 || digits.whole + digits.decimals > schema::decimalDigitLimit) {
        return std::nullopt;
    }
    return ColumnType{TypeKind::Decimal, static_cast<std::uint32_t>(digits.whole + digits.decimals),
                      static_cast<unsigned>(digits.decimals)};
}

std::optional<ColumnType> ColumnEvidence::dateType() const {
    if (values_ == 0 || dates_.other || secondDecimals_ > 6) {
        return std::nullopt;
    }
    return ColumnType{has(Time) ? TypeKind::DateTime : TypeKind::Date, 0,
                      static_cast<unsigned>(secondDecimals_)};
}

ColumnType ColumnEvidence::textType() const {
    if (longest_ <= 768) { // The longest that can be indexed.
        return {TypeKind::Varchar, static_cast<std::uint32_t>(std::max<std::size_t>(longest_, 1))};
    }
    return {TypeKind::Text,
            longest_ < 0x4000 ? 0xffffU : (longest_ < 0x400000 ? 0xffffffU : 0xffffffffU)};
}

bool ColumnEvidence::naLooksLikeText(bool fileHasMissingNa) const {
    return !has(NotACode) && (has(TwoLetters) || (longestValue_ > 2 && !fileHasMissingNa));
}

} // namespace fernbench::workload
