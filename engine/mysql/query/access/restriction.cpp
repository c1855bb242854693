#include "engine/mysql/query/access/restriction.h"

#include <algorithm>
#include <cfloat>

namespace fernbench::mysql {
namespace {

using Shape = Restriction::Shape;

/// For more values than these, a scan is likely to be quicker.
constexpr std::size_t listedLimit = 20'000;

bool isEquality(Shape shape) {
    return shape == Shape::Equal || shape == Shape::NullSafeEqual;
}

std::string keyOfValue(const KeyPart& part, const Value& value) {
    std::string key;
    part.table.table->codec().appendKeyPart(key, part.column, value, part.prefix);
    return key;
}

Spans spansBetween(const KeyPart& part, const Value& least, const Value& most) {
    Span span{ft::keysWithPrefix(keyOfValue(part, most)), true};
    if (std::string from = keyOfValue(part, least); from != span.from) {
        span.from = std::move(from);
        span.isPoint = false;
    }
    return {std::move(span)};
}

Spans exactSpans(const Restriction& restriction, Int128 units, const KeyPart& part) {
    const schema::RowCodec::Slot& slot = part.table.table->codec().slot(part.column);
    const int step = restriction.isInclusive ? 0 : 1;
    const Int128 least =
        restriction.shape == Shape::Below ? slot.least : std::max(slot.least, units + step);
    const Int128 most =
        restriction.shape == Shape::Above ? slot.most : std::min(slot.most, units - step);
    return least <= most ? spansBetween(part, least, most) : Spans();
}

Spans realSpans(Shape shape, double real, const KeyPart& part) {
    const double end = part.table.columns[part.column].type.isFloat ? FLT_MAX : DBL_MAX;
    real = std::clamp(real, -end, end);
    // Zero has two keys.
    return spansBetween(part, shape == Shape::Below ? -end : (real == 0 ? -0.0 : real),
                        shape == Shape::Above ? end : (real == 0 ? 0.0 : real));
}

Spans stringSpans(const Restriction& restriction, const std::string& text, const KeyPart& part) {
    if (isEquality(restriction.shape)) {
        return spansBetween(part, text, text);
    }
    if (restriction.shape == Shape::Like) {
        std::string start = keyOfValue(part, text.substr(0, text.find_first_of("%_\\")));
        start.resize(start.size() - 2); // Without the mark of the string's end.
        return {Span{ft::keysWithPrefix(start)}};
    }
    ft::KeyRange equal = ft::keysWithPrefix(keyOfValue(part, text));
    const bool isInclusive = restriction.isInclusive || part.prefix > 0;
    Spans spans = spansOfNonNulls(part);
    if (restriction.shape == Shape::Above) {
        spans[0].from = std::move(isInclusive ? equal.from : equal.to);
    } else {
        spans[0].to = std::move(isInclusive ? equal.to : equal.from);
    }
    return spans;
}

Spans spansOfValue(const Restriction& restriction, const Value& value, const KeyPart& part) {
    if (isNull(value)) {
        const bool matches = restriction.shape == Shape::NullSafeEqual &&
                             part.table.schema().columns[part.column].nullable;
        return matches ? spansBetween(part, value, value) : Spans();
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return stringSpans(restriction, *text, part);
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return realSpans(restriction.shape, *real, part);
    }
    return exactSpans(restriction, std::get<Int128>(value), part);
}

Spans united(Spans spans) {
    std::ranges::sort(spans, {}, &Span::from);
    Spans apart;
    for (Span& span : spans) {
        if (apart.empty() || !apart.back().endsAfter(span.from)) {
            apart.push_back(std::move(span));
            continue;
        }
        Span& last = apart.back();
        last.isPoint = last.isPoint && span.isPoint;
        if (!last.to.empty() && span.endsAfter(last.to)) {
            last.to = std::move(span.to);
        }
    }
    return apart;
}

} // namespace

Strength strengthOf(const Restriction& restriction, SourceSet available) {
    if (restriction.value) {
        if ((restriction.needs & ~available) != 0) {
            return Strength::None;
        }
        if (!isEquality(restriction.shape)) {
            return Strength::Range;
        }
        return restriction.value->type().kind == Kind::Real ? Strength::Values : Strength::OneValue;
    }
    const bool needsAll = restriction.shape == Shape::All;
    Strength strength = needsAll ? Strength::None : Strength::Values;
    for (const Restriction& part : restriction.parts) {
        const Strength own = strengthOf(part, available);
        strength = needsAll ? std::max(strength, own) : std::min(strength, own);
    }
    return strength;
}

Spans spansOf(const Restriction& restriction, const KeyPart& part, SourceSet available) {
    if (restriction.value) {
        return (restriction.needs & ~available) == 0
                   ? spansOfValue(restriction, restriction.value->evaluate(), part)
                   : Spans(1);
    }
    Spans spans(restriction.shape == Shape::All ? 1 : 0);
    if (restriction.listed != nullptr) {
        const Restriction equal{.shape = Shape::Equal};
        restriction.listed->list([&](const Value& value) {
            std::ranges::move(spansOfValue(equal, value, part), std::back_inserter(spans));
            return spans.size() < listedLimit;
        });
        return spans.size() < listedLimit ? united(std::move(spans)) : Spans(1);
    }
    for (const Restriction& inner : restriction.parts) {
        Spans own = spansOf(inner, part, available);
        if (restriction.shape == Shape::All) {
            spans = intersection(spans, own);
        } else {
            std::ranges::move(own, std::back_inserter(spans));
        }
    }
    return united(std::move(spans));
}

Spans spansOfNonNulls(const KeyPart& part) {
    return {Span{{part.table.schema().columns[part.column].nullable ? "\1" : "", ""}}};
}

Spans intersection(const Spans& left, const Spans& right) {
    Spans common;
    for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
        const bool leftEndsFirst = !a->to.empty() && b->endsAfter(a->to);
        Span span{{std::max(a->from, b->from), leftEndsFirst ? a->to : b->to}};
        if (!span.empty() && (a->isPoint || b->isPoint)) {
            common.push_back(a->isPoint ? *a : *b);
        } else if (!span.empty()) {
            common.push_back(std::move(span));
        }
        ++(leftEndsFirst ? a : b);
    }
    return common;
}

} // namespace fernbench::mysql
