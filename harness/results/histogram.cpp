#include "harness/results/histogram.h"

#include "engine/base/bytes.h"
#include "harness/results/format.h"

#include <algorithm>
#include <bit>

namespace fernbench::results {
namespace {

constexpr std::uint64_t bucketsPerOctave = 64;

std::size_t bucketOf(std::uint64_t nanoseconds) {
    const std::uint64_t shift = std::bit_width(nanoseconds / (2 * bucketsPerOctave));
    return shift * bucketsPerOctave + (nanoseconds >> shift);
}

std::uint64_t middleOf(std::size_t bucket) {
    const std::uint64_t shift = std::max<std::uint64_t>(bucket / bucketsPerOctave, 1) - 1;
    return ((bucket - shift * bucketsPerOctave) << shift) + (std::uint64_t{1} << shift) / 2;
}

} // namespace

void Histogram::add(Duration latency) {
    const std::uint64_t nanoseconds =
        std::max<std::int64_t>(std::chrono::nanoseconds(latency).count(), 0);
    const std::size_t bucket = bucketOf(nanoseconds);
    buckets_.resize(std::max(buckets_.size(), bucket + 1));
    ++buckets_[bucket];
    ++count_;
    longestNanoseconds_ = std::max(longestNanoseconds_, nanoseconds);
}

void Histogram::merge(const Histogram& other) {
    buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
    // From the top, since most buckets lie below the first sample, and are empty.
    std::uint64_t left = other.count_;
    for (std::size_t bucket = other.buckets_.size(); left > 0 && bucket-- > 0;) {
        left -= other.buckets_[bucket];
        buckets_[bucket] += other.buckets_[bucket];
    }
    count_ += other.count_;
    longestNanoseconds_ = std::max(longestNanoseconds_, other.longestNanoseconds_);
}

double Histogram::percentile(double share) const {
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        seen += buckets_[bucket];
        if (static_cast<double>(seen) >= rank) {
            return std::min(static_cast<double>(middleOf(bucket)) / 1e6, maximum());
        }
    }
    return absent;
}

double Histogram::maximum() const {
    return count_ == 0 ? absent : static_cast<double>(longestNanoseconds_) / 1e6;
}

std::string Histogram::encode() const {
    std::string out;
    appendVarint(out, longestNanoseconds_);
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        if (buckets_[bucket] > 0) {
            appendVarint(out, bucket);
            appendVarint(out, buckets_[bucket]);
        }
    }
    return out;
}

Histogram Histogram::decode(std::string_view bytes) {
    Histogram histogram;
    ByteReader in(bytes);
    histogram.longestNanoseconds_ = in.varint();
    while (!in.atEnd()) {
        const std::uint64_t bucket = in.varint();
        if (bucket > bucketOf(INT64_MAX) || bucket < histogram.buckets_.size()) {
            return {};
        }
        histogram.buckets_.resize(bucket + 1);
        histogram.count_ += histogram.buckets_[bucket] = in.varint();
    }
    return in.ok() ? histogram : Histogram();
}

} // namespace fernbench::results
