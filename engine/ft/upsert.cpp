#include "engine/ft/upsert.h"

#include "engine/base/result.h"

#include <algorithm>
#include <vector>

namespace fernbench::ft {
namespace {

// Every edit of a number is x -> clamp(x + amount, least, most). Two such functions in turn are
// again one, saturation included, which is what keeps a hot key's message short.
struct Edit {
    std::uint64_t offset = 0;
    std::uint8_t width = 0; ///< Zero for an edit of a string.
    Int128 amount = 0;
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    std::uint64_t index = 0;
    Bytes text;

    std::uint64_t operator()(std::uint64_t number) const {
        return static_cast<std::uint64_t>(
            std::min<Int128>(std::max<Int128>(number + amount, least), most));
    }
};

constexpr std::uint8_t negativeFlag = 0x80;

std::uint64_t largest(std::uint8_t width) {
    return UINT64_MAX >> (64 - 8 * width);
}

void append(std::string& out, const Edit& edit) {
    out.push_back(static_cast<char>(edit.width | (edit.amount < 0 ? negativeFlag : 0)));
    appendVarint(out, edit.offset);
    if (edit.width == 0) {
        appendVarint(out, edit.index);
        appendSized(out, edit.text);
        return;
    }
    // An amount beyond 64 bits saturates every field, just as the largest within them does.
    const Int128 magnitude = edit.amount < 0 ? -edit.amount : edit.amount;
    appendVarint(out, static_cast<std::uint64_t>(std::min<Int128>(magnitude, UINT64_MAX)));
    appendVarint(out, edit.least);
    appendVarint(out, largest(edit.width) - edit.most);
}

bool read(ByteReader& in, Edit& edit) {
    const auto tag = in.fixed<std::uint8_t>();
    edit.width = std::min<std::uint8_t>(tag & ~negativeFlag, 8);
    edit.offset = static_cast<std::uint32_t>(in.varint());
    if (edit.width == 0) {
        edit.index = in.varint();
        edit.text = in.sized();
    } else {
        edit.amount = in.varint() * Int128{(tag & negativeFlag) != 0 ? -1 : 1};
        edit.least = in.varint();
        edit.most = largest(edit.width) - in.varint();
    }
    return in.ok();
}

void replaceString(const Edit& edit, std::string& value) {
    ByteReader in(value);
    in.take(edit.offset);
    for (std::uint64_t i = 0; i < edit.index && in.ok(); ++i) {
        in.sized();
    }
    const std::size_t start = value.size() - in.rest().size();
    in.sized();
    if (in.ok()) {
        std::string replacement;
        appendSized(replacement, edit.text);
        value.replace(start, value.size() - in.rest().size() - start, replacement);
    }
}

bool sameTarget(const Edit& a, const Edit& b) {
    return a.offset == b.offset && a.width == b.width && (a.width != 0 || a.index == b.index);
}

/// Whether two edits with different targets give the same result in either order.
bool independent(const Edit& a, const Edit& b) {
    if (a.width == 0 && b.width == 0) {
        return a.offset == b.offset;
    }
    const auto endsBefore = [](const Edit& x, const Edit& y) {
        return x.width != 0 && x.offset + x.width <= y.offset;
    };
    return endsBefore(a, b) || endsBefore(b, a);
}

void fold(std::vector<Edit>& edits, const Edit& next) {
    for (std::size_t i = edits.size(); i-- > 0;) {
        Edit* earlier = &edits[i];
        if (sameTarget(*earlier, next)) {
            earlier->amount += next.amount;
            earlier->least = next(earlier->least);
            earlier->most = next(earlier->most);
            earlier->text = next.text;
            return;
        }
        if (!independent(*earlier, next)) {
            break;
        }
    }
    edits.push_back(next);
}

} // namespace

Upsert::Upsert(Bytes valueIfMissing) {
    appendSized(encoded_, valueIfMissing);
}

Upsert& Upsert::clamp(Field field, Int128 amount, std::uint64_t least, std::uint64_t most) {
    FB_CHECK(field.width >= 1 && field.width <= 8);
    most = std::min(most, largest(field.width));
    append(encoded_, {field.offset, field.width, amount, std::min(least, most), most});
    return *this;
}

Upsert& Upsert::set(Field field, std::uint64_t number) {
    return clamp(field, 0, number, number);
}

Upsert& Upsert::add(Field field, Int128 amount, std::uint64_t most) {
    return clamp(field, amount, 0, most);
}

Upsert& Upsert::min(Field field, std::uint64_t number) {
    return clamp(field, 0, 0, number);
}

Upsert& Upsert::max(Field field, std::uint64_t number) {
    return clamp(field, 0, number, UINT64_MAX);
}

Upsert& Upsert::setString(std::uint32_t offset, std::uint32_t index, Bytes text) {
    append(encoded_, {.offset = offset, .index = index, .text = text});
    return *this;
}

Bytes valueIfMissing(Bytes upsert) {
    return ByteReader(upsert).sized();
}

void applyUpsert(Bytes upsert, std::string& value) {
    ByteReader in(upsert);
    in.sized();
    for (Edit edit; !in.atEnd() && read(in, edit);) {
        if (edit.width == 0) {
            replaceString(edit, value);
        } else if (edit.offset + edit.width <= value.size()) {
            char* field = value.data() + edit.offset;
            storeBigEndian(field, edit(loadBigEndian(field, edit.width)), edit.width);
        }
    }
}

std::string combineUpserts(Bytes older, Bytes newer) {
    thread_local std::vector<Edit> edits;
    edits.clear();
    for (const Bytes upsert : {older, newer}) {
        ByteReader in(upsert);
        in.sized();
        for (Edit edit; !in.atEnd() && read(in, edit);) {
            fold(edits, edit);
        }
    }
    std::string inserted(valueIfMissing(older));
    applyUpsert(newer, inserted);
    std::string out;
    appendSized(out, inserted);
    for (const Edit& edit : edits) {
        append(out, edit);
    }
    return out;
}

} // namespace fernbench::ft
