#include "engine/mysql/query/stages/aggregate.h"

#include "engine/base/text.h"
#include "engine/mysql/query/sorting/records.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <cmath>

namespace fernbench::mysql {
namespace {

void addToSum(Value& sum, const Value& value, Diagnostics& diagnostics) {
    if (auto* exact = std::get_if<Int128>(&sum)) {
        if (__builtin_add_overflow(*exact, std::get<Int128>(value), exact) || !fitsDecimal(*exact))
            [[unlikely]] {
            diagnostics.fail(unsupported("a sum of over 38 digits"));
        }
        return;
    }
    auto& real = std::get<double>(sum);
    real += std::get<double>(value);
    if (!std::isfinite(real)) {
        diagnostics.fail(refuse(Errno::NumberOverflow, "DOUBLE value is out of range in a sum"));
    }
}

void addToVariance(Tally& tally, double value, Diagnostics& diagnostics) {
    auto& mean = std::get<double>(tally.value);
    const double distance = value - mean;
    mean += distance / static_cast<double>(tally.count);
    tally.squares += distance * (value - mean);
    if (!std::isfinite(tally.squares)) {
        diagnostics.fail(
            refuse(Errno::NumberOverflow, "DOUBLE value is out of range in a variance"));
    }
}

void cutToLimit(Tally& tally, const Type& type, Context& context) {
    auto& text = std::get<std::string>(tally.value);
    std::size_t end = std::min<std::uint64_t>(context.variables.groupConcatBytes, packetLimitBytes);
    if (text.size() > end) {
        while (type.kind == Kind::Text && continuesCharacter(text[end])) {
            --end;
        }
        text.resize(end);
        tally.wasCut = true;
        context.diagnostics.complain(
            errorOf(Errno::GroupConcatCut, "Row {} was cut by GROUP_CONCAT()", tally.count));
    }
}

} // namespace

void appendSortKey(std::string& out, std::span<const SortTerm> terms) {
    for (const SortTerm& term : terms) {
        appendSortKey(out, term.value->type(), term.value->evaluate(), term.isDescending);
    }
}

void Aggregate::add(Tally& tally, const Value& value, Context& context) const {
    if (isNull(value)) {
        return;
    }
    if (++tally.count == 1 && function != Function::Count) {
        tally.value = value;
        if (function == Function::Concatenation) {
            cutToLimit(tally, type, context);
        }
        return;
    }
    switch (function) {
    case Function::Count:
        break;
    case Function::Sum:
        addToSum(tally.value, value, context.diagnostics);
        break;
    case Function::Min:
    case Function::Max:
        if (const int side = compare(type, value, tally.value);
            function == Function::Min ? side < 0 : side > 0) {
            tally.value = value;
        }
        break;
    case Function::BitAnd:
        std::get<Int128>(tally.value) &= std::get<Int128>(value);
        break;
    case Function::BitOr:
        std::get<Int128>(tally.value) |= std::get<Int128>(value);
        break;
    case Function::BitXor:
        std::get<Int128>(tally.value) ^= std::get<Int128>(value);
        break;
    case Function::Variance:
        addToVariance(tally, std::get<double>(value), context.diagnostics);
        break;
    case Function::Concatenation:
        if (!tally.wasCut) {
            std::get<std::string>(tally.value)
                .append(separator)
                .append(std::get<std::string>(value));
            cutToLimit(tally, type, context);
        }
    }
}

bool Aggregate::remove(Tally& tally, const Value& value) const {
    if (isNull(value)) {
        return true;
    }
    --tally.count;
    if (function == Function::Sum && type.isExact()) {
        auto& sum = std::get<Int128>(tally.value);
        return !__builtin_sub_overflow(sum, std::get<Int128>(value), &sum);
    }
    const bool isExtreme = function == Function::Min || function == Function::Max;
    return function == Function::Count || (isExtreme && compare(type, value, tally.value) != 0);
}

void Aggregate::finish(const Tally& tally) const {
    (*result.row)[result.index + 1] = Int128{tally.count};
    Value& out = result.value();
    if (function == Function::Count) {
        out = Int128{tally.count};
    } else if (function == Function::Variance && tally.count > (isOfSample ? 1U : 0U)) {
        const double variance =
            tally.squares / static_cast<double>(tally.count - (isOfSample ? 1 : 0));
        out = takesRoot ? std::sqrt(variance) : variance;
    } else if (function != Function::Variance && tally.count > 0) {
        out = tally.value;
    } else if (function >= Function::BitAnd && function <= Function::BitXor) {
        out = Int128{function == Function::BitAnd ? UINT64_MAX : 0};
    } else {
        out = schema::Null();
    }
}

} // namespace fernbench::mysql
