#include "harness/results/storage/packing.h"

#include "engine/base/bytes.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace fernbench::results {

namespace {

constexpr std::array cellFigures{
    &ShapeCell::start,      &ShapeCell::width,      &ShapeCell::nodes,
    &ShapeCell::bytes,      &ShapeCell::capacity,   &ShapeCell::dirtyBytes,
    &ShapeCell::diskBytes,  &ShapeCell::bytesAbove, &ShapeCell::secondsSinceFlush,
    &ShapeCell::cachedBytes};

constexpr std::array operationSampleFigures{
    &OperationSample::perSecond, &OperationSample::errorsPerSecond,
    &OperationSample::latencyMedianMs, &OperationSample::latencyP99Ms,
    &OperationSample::latencyMaxMs};

/// A mask of the figures that are kept, and then those.
void appendFigures(std::string& out, std::span<const double> figures, bool (*isKept)(double)) {
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        mask |= isKept(figures[i]) ? std::uint64_t{1} << i : 0;
    }
    appendVarint(out, mask);
    for (; mask != 0; mask &= mask - 1) {
        appendFixed(out, figures[std::countr_zero(mask)]);
    }
}

void readFigures(ByteReader& in, std::span<double> figures) {
    for (std::uint64_t mask = in.varint(); mask != 0; mask &= mask - 1) {
        const auto figure = in.fixed<double>();
        if (const std::size_t i = std::countr_zero(mask); i < figures.size()) {
            figures[i] = figure;
        }
    }
}

void readSample(ByteReader& in, Sample& sample) {
    sample.seconds = in.fixed<double>();
    const std::uint64_t place = in.varint();
    sample.phase = place / 2;
    sample.inDrain = place % 2 == 1;
    readFigures(in, sample.readings.all());
}

Span readSpan(ByteReader& in) {
    Span span{in.varint() == 0 ? Span::Kind::Checkpoint : Span::Kind::Stall, in.fixed<double>(),
              in.fixed<double>()};
    span.pausedSeconds = in.fixed<double>();
    readFigures(in, span.waited);
    return span;
}

/// Real pictures take at most this much memory for each of their bytes, unless they are tiny.
constexpr std::uint64_t shapeGrowth = 4;

/// It is part of the format, so that no bundle becomes unreadable when samples get more metrics.
constexpr std::uint64_t sampleWeight = 216;
static_assert(sizeof(Sample) <= 2 * sampleWeight, "docs/format.md states this bound");

} // namespace

std::string packCourse(std::span<const Sample> samples, std::span<const Span> spans) {
    static_assert(metrics.size() <= 64);
    std::string out;
    appendVarint(out, samples.size());
    for (const Sample& sample : samples) {
        appendFixed(out, sample.seconds);
        appendVarint(out, 2 * sample.phase + (sample.inDrain ? 1 : 0));
        appendFigures(out, sample.readings.all(),
                      [](double figure) { return std::isfinite(figure); });
    }
    for (const Span& span : spans) {
        appendVarint(out, static_cast<std::uint64_t>(span.kind));
        for (const double time : {span.start, span.end, span.pausedSeconds}) {
            appendFixed(out, time);
        }
        appendFigures(out, span.waited, [](double seconds) { return seconds > 0; });
    }
    return out;
}

Status unpackCourse(std::string_view bytes, std::vector<Sample>& samples,
                    std::vector<Span>& spans) {
    ByteReader in(bytes);
    for (std::uint64_t left = in.varint(); left > 0 && in.ok(); --left) {
        readSample(in, samples.emplace_back());
    }
    while (!in.atEnd()) {
        spans.push_back(readSpan(in));
    }
    return in.ok() ? Status() : fail(ErrorCode::Damaged, "a record of samples is cut short");
}

std::uint64_t courseWeight(std::string_view bytes, std::uint64_t most) {
    ByteReader in(bytes);
    const std::uint64_t samples = std::min<std::uint64_t>(in.varint(), bytes.size());
    std::uint64_t weight = samples * sampleWeight;
    Sample unused;
    for (std::uint64_t left = samples; left > 0 && weight <= most; --left) {
        readSample(in, unused);
    }
    for (; !in.atEnd() && weight <= most; weight += sizeof(Span)) {
        readSpan(in);
    }
    return weight;
}

std::string packOperationSamples(std::span<const OperationSample> samples) {
    std::string out;
    for (const OperationSample& sample : samples) {
        appendFixed(out, sample.seconds);
        appendVarint(out, sample.phase);
        appendVarint(out, sample.operation);
        for (const auto figure : operationSampleFigures) {
            appendFixed(out, sample.*figure);
        }
    }
    return out;
}

Status unpackOperationSamples(std::string_view bytes, std::vector<OperationSample>& samples) {
    constexpr float mostFigure = 1e18F;
    ByteReader in(bytes);
    while (!in.atEnd()) {
        OperationSample& sample = samples.emplace_back();
        sample.seconds = in.fixed<double>();
        sample.phase = static_cast<std::uint32_t>(in.varint());
        sample.operation = static_cast<std::uint32_t>(in.varint());
        for (const auto figure : operationSampleFigures) {
            const auto value = in.fixed<float>();
            sample.*figure = value >= 0 && value < mostFigure ? value : static_cast<float>(absent);
        }
    }
    return in.ok() ? Status() : fail(ErrorCode::Damaged, "a record of operations is cut short");
}

std::string packShapes(const std::vector<IndexShape>& shapes) {
    std::string out;
    appendVarint(out, cellFigures.size());
    for (const IndexShape& shape : shapes) {
        appendSized(out, shape.name);
        appendVarint(out, (shape.buffered ? 1 : 0) + (shape.estimated ? 2 : 0));
        appendVarint(out, shape.levels.size());
        for (const std::vector<ShapeCell>& level : shape.levels) {
            appendVarint(out, level.size());
            for (const auto figure : cellFigures) {
                for (const ShapeCell& cell : level) {
                    appendFixed(out, static_cast<float>(cell.*figure));
                }
            }
        }
    }
    return shapes.empty() ? "" : squeezed(out);
}

Result<std::vector<IndexShape>> unpackShapes(std::string_view bytes) {
    constexpr std::uint64_t levelLimit = 64;
    const std::string raw = bytes.empty() ? "" : FB_TRY(unsqueezed(bytes));
    ByteReader in(raw);
    const std::uint64_t figures = in.varint();
    const auto damaged = [] {
        return fail(ErrorCode::Damaged, "the picture of a tree is damaged");
    };
    std::vector<IndexShape> shapes;
    std::uint64_t weight = 0;
    const auto fits = [&](std::uint64_t more) {
        weight += more;
        return weight <= 256 * kibibyte + shapeGrowth * raw.size();
    };
    while (!in.atEnd()) {
        IndexShape& shape = shapes.emplace_back(IndexShape{std::string(in.sized())});
        const std::uint64_t flags = in.varint();
        shape.buffered = (flags & 1) != 0;
        shape.estimated = (flags & 2) != 0;
        const std::uint64_t levels = in.varint();
        if (levels > levelLimit || figures == 0 ||
            !fits(sizeof(IndexShape) + levels * sizeof(std::vector<ShapeCell>))) {
            return damaged();
        }
        shape.levels.resize(levels);
        for (std::vector<ShapeCell>& level : shape.levels) {
            const std::uint64_t cells = in.varint();
            if (!in.ok() || cells > in.rest().size() / sizeof(float) / figures ||
                !fits(cells * sizeof(ShapeCell))) {
                return damaged();
            }
            level.resize(cells);
            for (std::uint64_t i = 0; i < figures && cells > 0; ++i) {
                for (ShapeCell& cell : level) {
                    if (const auto figure = in.fixed<float>(); i < cellFigures.size()) {
                        cell.*cellFigures[i] = figure;
                    }
                }
            }
        }
    }
    return shapes;
}

std::uint64_t shapesWeight(std::string_view bytes) {
    return (1 + shapeGrowth) * unsqueezedSize(bytes);
}

std::string squeezed(std::string_view bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string out(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), out.data(), out.size(), bytes.data(), bytes.size());
    FB_CHECK(ZSTD_isError(size) == 0);
    return out.substr(0, size);
}

std::uint64_t unsqueezedSize(std::string_view bytes) {
    const std::uint64_t stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    return stated == ZSTD_CONTENTSIZE_ERROR ? 0
                                            : std::min<std::uint64_t>(stated, unsqueezedLimitBytes);
}

// The size that the frame states is only a limit: the result grows as real bytes arrive.
Result<std::string> unsqueezed(std::string_view bytes, std::uint64_t mostBytes) {
    mostBytes = std::min<std::uint64_t>(mostBytes, unsqueezedLimitBytes);
    const auto tooLarge = [mostBytes] {
        return fail(ErrorCode::Unsupported,
                    "it unpacks to more than {} MiB, the limit for its size", mostBytes / mebibyte);
    };
    if (const std::uint64_t stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
        stated > mostBytes && stated < ZSTD_CONTENTSIZE_ERROR) {
        return tooLarge();
    }
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    std::string out;
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    const std::size_t limit = std::min(unsqueezedSize(bytes), mostBytes) + 1;
    for (std::size_t used = 0; out.size() < limit;) {
        out.resize(std::min(std::max(2 * out.size(), 4 * bytes.size() + 64), limit));
        ZSTD_outBuffer output{out.data(), out.size(), used};
        const std::size_t left = ZSTD_decompressStream(context.get(), &output, &input);
        used = output.pos;
        if (ZSTD_isError(left) != 0) {
            return fail(ErrorCode::Damaged, "it is damaged: {}", ZSTD_getErrorName(left));
        }
        if (left == 0 && input.pos == input.size) {
            out.resize(used);
            return out;
        }
        if (used < out.size()) {
            return fail(ErrorCode::Damaged, "it is {}",
                        left == 0 ? "followed by other bytes" : "cut short");
        }
    }
    return limit <= mostBytes ? fail(ErrorCode::Damaged, "it is damaged: it is longer than it says")
                              : tooLarge();
}

} // namespace fernbench::results
