#include "engine/sql/inner/functions.h"

#include "engine/base/text.h"
#include "engine/sql/inner/moment.h"
#include "engine/sql/inner/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace fernbench::sql {
namespace {

Failure tooManyDigits() {
    return invalid(ErrorKind::OutOfRange,
                   "an exact result would have more than 38 digits; round() its operands, or "
                   "compute with CAST(... AS REAL)");
}

Result<Decimal> exactly(const std::optional<Decimal>& number) {
    return number ? Result<Decimal>(*number) : tooManyDigits();
}

struct Arguments {
    const Context& context;
    std::span<sqlite3_value*> values;

    bool isText(std::size_t at) const { return sqlite3_value_type(values[at]) >= SQLITE_TEXT; }
    /// A count of decimals or characters.
    int size(std::size_t at) const { return std::clamp(sqlite3_value_int(values[at]), -99, 99); }

    /// As in a strict server, a query reads as much of a text as is a number, and a change fails.
    Result<Bytes> numberInText(std::size_t at, double& real) const {
        Bytes text = trimmed(bytesOf(values[at]));
        text.remove_prefix(text.starts_with('+') ? 1 : 0);
        const Bytes start = text.substr(0, text.find_first_not_of("0123456789+-.eE"));
        const auto [end, error] = std::from_chars(start.data(), start.data() + start.size(), real);
        if (error == std::errc::result_out_of_range ||
            (context.statement->changes &&
             (error != std::errc() || end != text.data() + text.size()))) {
            return invalid(ErrorKind::WrongType, "'{}' is not a valid number", excerpt(text));
        }
        return error == std::errc() ? Bytes(start.data(), end) : Bytes("0");
    }

    Result<double> real(std::size_t at) const {
        double number = isText(at) ? 0 : sqlite3_value_double(values[at]);
        if (isText(at)) {
            FB_TRY(numberInText(at, number));
        }
        return number;
    }

    Result<Decimal> exact(std::size_t at) const {
        if (sqlite3_value_type(values[at]) == SQLITE_INTEGER) {
            return Decimal{sqlite3_value_int64(values[at])};
        }
        if (!isText(at)) {
            return exactly(Decimal::of(sqlite3_value_double(values[at])));
        }
        const auto number = Decimal::read(bytesOf(values[at]));
        double ignored = 0;
        return exactly(number ? number : Decimal::read(FB_TRY(numberInText(at, ignored))));
    }
};

Result<Cell> wideCell(const Decimal& number) {
    return Cell(number.text());
}

Result<Cell> integerCell(const Decimal& number) {
    if (const auto integer = number.integer()) {
        return Cell(*integer);
    }
    return invalid(ErrorKind::OutOfRange, "{} is out of range for BIGINT", number.text());
}

Result<Cell> unsignedCell(const Decimal& number) {
    return number.units > 0 && !number.integer() ? wideCell(number) : integerCell(number);
}

/// On 64 bits without a sign, as in MySQL.
Result<Decimal> bitOperation(const Decimal& left, Bytes operation, const Decimal& right) {
    const Int128 a = FB_TRY(exactly(left.rounded(0))).units;
    const Int128 b = FB_TRY(exactly(right.rounded(0))).units;
    if (std::min(a, b) < INT64_MIN || std::max(a, b) > UINT64_MAX) {
        return invalid(ErrorKind::OutOfRange, "a number has more than 64 bits");
    }
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (operation == "signed") {
        return Decimal{static_cast<std::int64_t>(x)};
    }
    if (operation == "<<" || operation == ">>") {
        return Decimal{y >= 64 ? 0 : (operation == "<<" ? x << y : x >> y)};
    }
    return Decimal{operation == "&" ? x & y : (operation == "|" ? x | y : x ^ y)};
}

Result<Decimal> operate(const Decimal& a, Bytes operation, const Decimal& b) {
    if (operation == "+" || operation == "-") {
        return exactly(a.plus(operation == "+" ? b : b.negated()));
    }
    if (operation == "*") {
        return exactly(a.times(b));
    }
    if (operation == "/" || operation == "%") {
        return exactly(operation == "/" ? a.over(b, 0) : a.modulo(b));
    }
    if (operation == "abs") {
        return a.units < 0 ? a.negated() : a;
    }
    if (operation == "floor" || operation == "ceil") {
        const Decimal whole = a.truncated(0);
        const Int128 rest = a.units - whole.units * schema::powerOfTen(a.scale);
        return Decimal{whole.units + (operation == "ceil" ? Int128{rest > 0} : -Int128{rest < 0})};
    }
    return bitOperation(a, operation, b);
}

template <Result<Cell> (*cellOf)(const Decimal&)>
Result<Cell> computeChain(const Arguments& given) {
    if (given.values.size() % 2 == 0) {
        return invalid(ErrorKind::WrongArgumentCount, "an operand is missing");
    }
    Decimal result = FB_TRY(given.exact(0));
    for (std::size_t at = 1; at < given.values.size(); at += 2) {
        const Bytes operation = bytesOf(given.values[at]);
        const Decimal operand = FB_TRY(given.exact(at + 1));
        if (operand.units == 0 && (operation == "/" || operation == "%")) {
            return Cell();
        }
        result = FB_TRY(operate(result, operation, operand));
    }
    return cellOf(result);
}

Result<Cell> divideExactly(const Arguments& given) {
    const Decimal divisor = FB_TRY(given.exact(1));
    if (divisor.units == 0) {
        return Cell();
    }
    return wideCell(
        FB_TRY(exactly(FB_TRY(given.exact(0)).over(divisor, std::max(given.size(2), 0)))));
}

Result<Cell> roundExactly(const Arguments& given) {
    return wideCell(FB_TRY(exactly(FB_TRY(given.exact(0)).rounded(given.size(1)))));
}

Result<Cell> asReal(const Arguments& given) {
    return Cell(FB_TRY(given.real(0)));
}

Result<Cell> asNumber(const Arguments& given) {
    const auto integer = numberIn<std::int64_t>(trimmed(bytesOf(given.values[0])));
    return integer ? Cell(*integer) : asReal(given);
}

Result<Cell> asShort(const Arguments& given) {
    const Decimal number = FB_TRY(given.exact(0));
    if (!number.integer() && number.digits() > realDigits) {
        return invalid(ErrorKind::Inexact, "{} has too many digits to be used here", number.text());
    }
    return number.integer() ? Cell(*number.integer()) : Cell(number.real());
}

Result<Cell> asNear(const Arguments& given) {
    const Decimal number = FB_TRY(given.exact(0));
    const Int128 whole = number.truncated(0).units;
    if (!number.integer() && (whole >= INT64_MAX || whole <= INT64_MIN)) {
        return whole > 0 ? Cell(number.text()) : Cell(-HUGE_VAL);
    }
    if (number.integer() || number.digits() <= realDigits || !hasNear(number)) {
        return asShort(given);
    }
    // It lies between two numbers of 15 digits, and so does the double after the first of them.
    Decimal cut = number;
    while (cut.digits() > realDigits) {
        cut = cut.truncated(cut.scale - 1);
    }
    return Cell(std::nextafter(cut.real(), number.units < 0 ? -HUGE_VAL : HUGE_VAL));
}

Result<Cell> asMatch(const Arguments& given) {
    return hasNear(FB_TRY(given.exact(0))) ? asNear(given) : Cell(HUGE_VAL);
}

Result<Cell> asShown(const Arguments& given) {
    return shown(FB_TRY(given.exact(0)), {Sort::Wide, given.size(1), given.size(2) != 0});
}

Result<Cell> asText(const Arguments& given) {
    return Cell(FB_TRY(exactly(FB_TRY(given.exact(0)).rounded(given.size(1))))
                    .text(std::max(given.size(1), 0)));
}

Result<Cell> asMoment(const Arguments& given) {
    return Cell(FB_TRY(spellMoment(bytesOf(given.values[0]), given.size(1))));
}

Result<Cell> asRespelled(const Arguments& given) {
    const Bytes text = bytesOf(given.values[0]);
    const auto spelled = spellMoment(text, dateLength);
    // SQLite gives each month 31 days. A strict server gives NULL in a query, and fails a change.
    if (!spelled && isImpossibleDay(text)) {
        if (given.context.statement->changes) {
            FB_TRY(spellMoment(text, dateLength));
        }
        return Cell();
    }
    return Cell(spelled && text != "0" ? *spelled : std::string(text));
}

Result<Cell> asTime(const Arguments& given) {
    return Cell(FB_TRY(spellTime(bytesOf(given.values[0]))));
}

Result<Cell> asPlace(const Arguments& given) {
    const auto& tables = given.context.tables;
    const auto table = static_cast<std::size_t>(sqlite3_value_int64(given.values[1]));
    const auto column = static_cast<std::size_t>(sqlite3_value_int64(given.values[2]));
    if (table >= tables.size() || column >= tables[table]->schema().columns.size()) {
        return invalid(ErrorKind::NoSuchColumn, "there is no such ENUM");
    }
    const std::vector<std::string>& choices = tables[table]->schema().columns[column].type.choices;
    return Cell(
        std::int64_t{std::ranges::find(choices, bytesOf(given.values[0])) - choices.begin() + 1});
}

Result<Cell> asLetters(const Arguments& given) {
    std::string text;
    for (const char c : bytesOf(given.values[0])) {
        const unsigned code = c == '\0' ? 0x100 : static_cast<unsigned char>(c);
        if (code >= 0x80) {
            text += static_cast<char>(0xc0 | code >> 6);
        }
        text += static_cast<char>(code < 0x80 ? code : 0x80 | (code & 0x3f));
    }
    return Cell(std::move(text));
}

Result<Cell> asBytes(const Arguments& given) {
    std::string bytes;
    unsigned high = 0;
    for (const unsigned char c : bytesOf(given.values[0])) {
        if (c >= 0xc0) {
            high = c;
        } else {
            bytes += static_cast<char>(c < 0x80 ? c : high << 6 | (c & 0x3f));
        }
    }
    return Cell(std::move(bytes));
}

Result<Cell> concatenate(const Arguments& given) {
    std::string text;
    for (sqlite3_value* part : given.values) {
        text += bytesOf(part);
    }
    return Cell(std::move(text));
}

Context& contextOf(sqlite3_context* call) {
    return *static_cast<Context*>(sqlite3_user_data(call));
}

void answer(sqlite3_context* call, const Result<Cell>& result) {
    if (!result) {
        contextOf(call).statement->error = result.error();
        sqlite3_result_error(call, result.error().message.c_str(), -1);
    } else if (const auto* integer = std::get_if<std::int64_t>(&*result)) {
        sqlite3_result_int64(call, *integer);
    } else if (const auto* real = std::get_if<double>(&*result)) {
        sqlite3_result_double(call, *real);
    } else if (const auto* text = std::get_if<std::string>(&*result)) {
        sqlite3_result_text64(call, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
}

bool isNullValue(sqlite3_value* value) {
    return sqlite3_value_type(value) == SQLITE_NULL;
}

template <Result<Cell> (*function)(const Arguments&)>
void scalar(sqlite3_context* call, int count, sqlite3_value** values) {
    const Arguments given{contextOf(call), std::span(values, count)};
    if (std::ranges::none_of(given.values, isNullValue)) {
        answer(call, function(given));
    }
}

/// SQLite gives it zeroed memory, which may not be aligned for 128 bits.
struct [[gnu::packed]] RunningSum {
    Int128 units;
    int scale;
    std::int64_t count;
    int meanDecimals; ///< Zero for a sum.
};

/// A `sign` of -1 takes a row out of a window.
template <int sign>
void addToSum(sqlite3_context* call, int count, sqlite3_value** values) {
    if (isNullValue(values[0])) {
        return;
    }
    auto* sum = static_cast<RunningSum*>(sqlite3_aggregate_context(call, sizeof(RunningSum)));
    if (sum == nullptr) {
        sqlite3_result_error_nomem(call);
        return;
    }
    const Arguments given{contextOf(call), std::span(values, count)};
    Result<Decimal> next = given.exact(0);
    if (next) {
        next = exactly(Decimal{sum->units, sum->scale}.plus(sign > 0 ? *next : next->negated()));
    }
    if (next) {
        *sum = {next->units, next->scale, sum->count + sign, count > 1 ? given.size(1) : 0};
    } else {
        answer(call, Failure(next.error()));
    }
}

template <Result<Cell> (*cellOf)(const Decimal&)>
void giveSum(sqlite3_context* call) {
    const auto* sum = static_cast<const RunningSum*>(sqlite3_aggregate_context(call, 0));
    // SQLite also calls this to clean up after an error.
    if (sum != nullptr && sum->count > 0 && !contextOf(call).statement->error) {
        const Decimal total{sum->units, sum->scale};
        const auto result =
            sum->meanDecimals > 0 ? total.over({sum->count}, sum->meanDecimals) : total;
        answer(call, result ? cellOf(*result) : tooManyDigits());
    }
}

struct Function {
    const char* name;
    int argumentCount;
    void (*call)(sqlite3_context*, int, sqlite3_value**);
    void (*give)(sqlite3_context*) = nullptr; ///< For an aggregate.
};

constexpr std::array functions = std::to_array<Function>({
    {"concat", -1, scalar<concatenate>},
    {"fernbench_wide", -1, scalar<computeChain<wideCell>>},
    {"fernbench_unsigned", -1, scalar<computeChain<unsignedCell>>},
    {"fernbench_integer", -1, scalar<computeChain<integerCell>>},
    {"fernbench_divide", 3, scalar<divideExactly>},
    {"fernbench_round", 2, scalar<roundExactly>},
    {"fernbench_real", 1, scalar<asReal>},
    {"fernbench_number", 1, scalar<asNumber>},
    {"fernbench_near", 1, scalar<asNear>},
    {"fernbench_match", 1, scalar<asMatch>},
    {"fernbench_short", 1, scalar<asShort>},
    {"fernbench_shown", 3, scalar<asShown>},
    {"fernbench_text", 2, scalar<asText>},
    {"fernbench_moment", 2, scalar<asMoment>},
    {"fernbench_time", 1, scalar<asTime>},
    {"fernbench_respelled", 1, scalar<asRespelled>},
    {"fernbench_place", 3, scalar<asPlace>},
    {"fernbench_letters", 1, scalar<asLetters>},
    {"fernbench_bytes", 1, scalar<asBytes>},
    {"fernbench_sum", 1, addToSum<1>, giveSum<wideCell>},
    {"fernbench_avg", 2, addToSum<1>, giveSum<wideCell>},
    {"fernbench_total", 1, addToSum<1>, giveSum<unsignedCell>},
});

} // namespace

bool hasNear(const Decimal& number) {
    const Int128 whole = number.truncated(0).units;
    return number.integer() || whole >= INT64_MAX || whole <= INT64_MIN ||
           std::max(whole, -whole) < schema::powerOfTen(realDigits);
}

int addFunctions(sqlite3* connection, Context& context) {
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    for (const auto& [name, count, call, give] : functions) {
        const int code =
            give == nullptr
                ? sqlite3_create_function(connection, name, count, flags, &context, call, nullptr,
                                          nullptr)
                : sqlite3_create_window_function(connection, name, count, flags, &context, call,
                                                 give, give, addToSum<-1>, nullptr);
        if (code != SQLITE_OK) {
            return code;
        }
    }
    return sqlite3_create_collation(connection, numberCollation, SQLITE_UTF8, nullptr,
                                    [](void*, int aSize, const void* a, int bSize, const void* b) {
                                        return schema::compareDecimalTexts(
                                            Bytes(static_cast<const char*>(a), aSize),
                                            Bytes(static_cast<const char*>(b), bSize));
                                    });
}

} // namespace fernbench::sql
