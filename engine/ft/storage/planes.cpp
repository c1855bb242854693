#include "engine/ft/storage/planes.h"

#include <array>

namespace fernbench::ft {

namespace {

constexpr std::size_t lanes = Block::slackBytes;
using Vector = std::uint8_t __attribute__((vector_size(lanes)));
using Square = std::array<Vector, lanes>;

Vector loadVector(const char* from) {
    Vector vector;
    std::memcpy(&vector, from, lanes);
    return vector;
}

void storeVector(char* to, Vector vector) {
    std::memcpy(to, &vector, lanes);
}

/// Four perfect shuffles of the rows turn a square over.
[[gnu::always_inline]] inline void transpose(Square& square) {
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) {
        const Square old = square;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < lanes / 2; ++i) {
            square[2 * i] = __builtin_shufflevector(old[i], old[i + 8], 0, 16, 1, 17, 2, 18, 3, 19,
                                                    4, 20, 5, 21, 6, 22, 7, 23);
            square[2 * i + 1] = __builtin_shufflevector(old[i], old[i + 8], 8, 24, 9, 25, 10, 26,
                                                        11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
    }
}

/// Calls `use` with a function from a string's number to its start, free of the test in `Strings`.
template <typename Use>
void withStarts(const Strings& strings, Use use) {
    if (strings.offsets != nullptr) {
        use([offsets = strings.offsets](std::size_t i) -> std::size_t { return offsets[i]; });
    } else {
        use([width = strings.width](std::size_t i) -> std::size_t { return i * width; });
    }
}

/// Writes sixteen planes, `stride` apart, and returns which of them vary.
template <typename Start>
Vector scatter(char* planes, std::size_t stride, const char* data, std::size_t count, Start start) {
    const Vector first = loadVector(data);
    Vector varies{};
    for (std::size_t row = 0; row < count; row += lanes) {
        Square square;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < lanes; ++i) {
            square[i] = loadVector(data + start(std::min(row + i, count - 1)));
            varies |= square[i] ^ first;
        }
        transpose(square);
#pragma GCC unroll 16
        for (std::size_t i = 0; i < lanes; ++i) {
            storeVector(planes + i * stride + row, square[i]);
        }
    }
    return varies;
}

/// Judges by how often two bytes of a sample are equal, and two of its differences.
Plane::Form formFor(const char* plane, std::size_t count, PlaneUse purpose) {
    if (purpose == PlaneUse::Storing) {
        return Plane::Form::Bare;
    }
    constexpr std::size_t fullSample = 96;
    const std::size_t samples = std::min(fullSample, count / 4 + 1);
    const std::size_t step = (count - 1) / samples;
    std::array<std::uint8_t, 256> bytes{};
    std::array<std::uint8_t, 256> differences{};
    std::size_t equalBytes = 0;
    std::size_t equalDifferences = 0;
    for (std::size_t i = 0; i < samples; ++i, plane += step) {
        equalBytes += bytes[static_cast<std::uint8_t>(plane[1])]++;
        equalDifferences += differences[static_cast<std::uint8_t>(plane[1] - plane[0])]++;
    }
    // Of random bytes, one pair in 256 is equal. At one in 170, a codec could save under a tenth.
    if (purpose == PlaneUse::QuickCodec && samples >= fullSample / 2 &&
        std::max(equalBytes, equalDifferences) * 170 <= samples * (samples - 1) / 2) {
        return Plane::Form::Bare;
    }
    return equalDifferences > equalBytes + equalBytes / 4 + samples / 4 ? Plane::Form::Differences
                                                                        : Plane::Form::Bytes;
}

/// The byte before the plane must be zero.
void takeDifferences(char* plane, std::size_t count) {
    for (std::size_t end = (count + lanes - 1) / lanes * lanes; end > 0; end -= lanes) {
        char* at = plane + end - lanes;
        storeVector(at, loadVector(at) - loadVector(at - 1));
    }
}

/// Up to sixteen planes. A constant one is read as its byte and then differences of zero.
template <typename Start>
void gather(char* data, std::size_t count, std::span<const Plane> planes, Start start) {
    static constexpr std::array<char, lanes> zeros{};
    std::array<const char*, lanes> from{};
    std::array<std::size_t, lanes> advances{};
    Vector sums{};
    Vector previous{};
    from.fill(zeros.data());
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Plane& plane = planes[i];
        if (plane.form == Plane::Form::Constant) {
            previous[i] = plane.bytes[0];
        } else {
            from[i] = plane.bytes.data();
            advances[i] = SIZE_MAX;
        }
        sums[i] = plane.form == Plane::Form::Constant || plane.form == Plane::Form::Differences
                      ? 0xff
                      : 0;
    }
    const auto squareAt = [&](std::size_t first) __attribute__((always_inline)) {
        Square square;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < lanes; ++i) {
            square[i] = loadVector(from[i] + (first & advances[i]));
        }
        transpose(square);
        return square;
    };
    std::size_t row = 0;
    if (advances == std::array<std::size_t, lanes>{}) { // All are constant.
        for (; row < count; ++row) {
            storeVector(data + start(row), previous);
        }
    }
    for (; row + lanes <= count; row += lanes) {
        const Square square = squareAt(row);
#pragma GCC unroll 16
        for (std::size_t i = 0; i < lanes; ++i) {
            previous = square[i] + (previous & sums);
            storeVector(data + start(row + i), previous);
        }
    }
    if (row < count && count > lanes) { // The last square overlaps the one before.
        for (const Square square = squareAt(count - lanes); row < count; ++row) {
            previous = square[row + lanes - count] + (previous & sums);
            storeVector(data + start(row), previous);
        }
    }
    for (; row < count; ++row) {
        Vector bytes;
        for (std::size_t i = 0; i < lanes; ++i) {
            bytes[i] = from[i][row & advances[i]];
        }
        previous = bytes + (previous & sums);
        storeVector(data + start(row), previous);
    }
}

} // namespace

void splitIntoPlanes(const Strings& strings, std::size_t count, std::size_t planeCount,
                     PlaneUse purpose, const std::function<void(const Plane&)>& use) {
    const std::size_t stride = (count / lanes + 2) * lanes;
    const auto scratch = std::make_unique_for_overwrite<char[]>(lanes + lanes * stride);
    char* planes = scratch.get() + lanes;
    for (std::size_t first = 0; first < planeCount; first += lanes) {
        Vector varies{};
        withStarts(strings, [&](auto start) {
            varies = scatter(planes, stride, strings.data + first, count, start);
        });
        for (std::size_t i = 0; i < std::min(lanes, planeCount - first); ++i) {
            char* plane = planes + i * stride;
            const Plane::Form form =
                varies[i] == 0 ? Plane::Form::Constant : formFor(plane, count, purpose);
            if (form == Plane::Form::Differences) {
                plane[-1] = 0;
                takeDifferences(plane, count);
            }
            use({form, {plane, form == Plane::Form::Constant ? 1 : count}});
        }
    }
}

// A last, partial set of planes spills into the start of the next string. So it goes first.
void joinPlanes(char* data, const Strings& strings, std::size_t count,
                std::span<const Plane> planes) {
    while (!planes.empty()) {
        const std::size_t first = (planes.size() - 1) / lanes * lanes;
        withStarts(strings,
                   [&](auto start) { gather(data + first, count, planes.subspan(first), start); });
        planes = planes.first(first);
    }
}

} // namespace fernbench::ft
