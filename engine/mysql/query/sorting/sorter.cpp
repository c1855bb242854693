#include "engine/mysql/query/sorting/sorter.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

constexpr std::size_t runsMergedAtOnce = 64;
constexpr std::size_t landmarkKeyBytes = 128;
constexpr std::uint64_t leastLandmarkGap = 4 * kibibyte;
constexpr std::uint64_t landmarkLimit = 32768;

} // namespace

bool Sorter::add(Bytes key, Bytes payload) {
    if (key.size() + payload.size() > gibibyte) {
        return environment_.fail(
            refuse(Errno::OutOfSortMemory, "A row of over 1 GiB is too large to sort"));
    }
    entries_.push_back({keyPrefix(key), bytes_.size(), static_cast<std::uint32_t>(key.size()),
                        static_cast<std::uint32_t>(payload.size())});
    bytes_.append(key).append(payload);
    if (entries_.size() > 64 && entries_.size() / 2 > wanted_) {
        dropUnwanted();
    }
    return bytes_.size() + entries_.size() * sizeof(Entry) < environment_.memoryBytes() ||
           environment_.succeeded(writeRun());
}

void Sorter::sort() {
    const auto precedes = [this](const Entry& left, const Entry& right) {
        if (left.prefix != right.prefix) {
            return left.prefix < right.prefix;
        }
        const int order = keyOf(left).compare(keyOf(right));
        return order != 0 ? order < 0 : left.offset < right.offset;
    };
    if (!std::ranges::is_sorted(entries_, precedes)) {
        std::ranges::sort(entries_, precedes);
    }
}

void Sorter::dropUnwanted() {
    sort();
    cutOff_ = keyOf(entries_[wanted_]);
    entries_.resize(wanted_);
    std::string kept;
    for (Entry& entry : entries_) {
        const std::size_t offset = std::exchange(entry.offset, kept.size());
        kept.append(bytes_, offset, std::size_t{entry.keyBytes} + entry.payloadBytes);
    }
    bytes_.assign(kept);
}

Status Sorter::writeRun() {
    if (!file_) {
        file_ = FB_TRY(ScratchFile::make(environment_.instance.scratch()));
        runBounds_ = {0};
    }
    sort();
    for (const Entry& entry : entries_) {
        FB_TRY(file_->append(keyOf(entry), payloadOf(entry)));
    }
    runBounds_.push_back(file_->size());
    entries_.clear();
    bytes_.clear();
    return file_->flush();
}

Status Sorter::mergeInto(ScratchFile& out, std::span<const std::uint64_t> bounds) {
    std::vector<ScratchFile::Reader> runs;
    std::vector<std::size_t> heap;
    for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
        if (FB_TRY(runs.emplace_back(*file_, bounds[i], bounds[i + 1]).next())) {
            heap.push_back(i);
        }
    }
    const auto follows = [&runs](std::size_t left, std::size_t right) {
        const int order = runs[left].key().compare(runs[right].key());
        return order != 0 ? order > 0 : left > right;
    };
    const std::uint64_t gap = std::max(leastLandmarkGap, file_->size() / landmarkLimit);
    std::ranges::make_heap(heap, follows);
    while (!heap.empty()) {
        std::ranges::pop_heap(heap, follows);
        ScratchFile::Reader& run = runs[heap.back()];
        if (landmarks_.empty() || out.size() - landmarks_.back().offset >= gap) {
            FB_TRY(environment_.context.mayGoOn());
            landmarks_.push_back({std::string(run.key().substr(0, landmarkKeyBytes)), out.size()});
        }
        FB_TRY(out.append(run.key(), run.payload()));
        if (FB_TRY(run.next())) {
            std::ranges::push_heap(heap, follows);
        } else {
            heap.pop_back();
        }
    }
    return out.flush();
}

Status Sorter::mergeRuns() {
    auto merged = FB_TRY(ScratchFile::make(environment_.instance.scratch()));
    std::vector<std::uint64_t> bounds = {0};
    landmarks_.clear();
    for (std::size_t first = 0; first + 1 < runBounds_.size(); first += runsMergedAtOnce) {
        const std::size_t count = std::min(runsMergedAtOnce + 1, runBounds_.size() - first);
        FB_TRY(mergeInto(*merged, std::span(runBounds_).subspan(first, count)));
        bounds.push_back(merged->size());
    }
    file_ = std::move(merged);
    runBounds_ = std::move(bounds);
    return {};
}

Status Sorter::finish() {
    if (!file_) {
        sort();
        return {};
    }
    FB_TRY(writeRun());
    bytes_.shrink_to_fit();
    entries_.shrink_to_fit();
    do {
        FB_TRY(mergeRuns());
    } while (runBounds_.size() > 2);
    return {};
}

Sorter::Reader Sorter::read(Bytes prefix) {
    if (!std::exchange(isFinished_, true) && !environment_.succeeded(finish())) {
        file_.reset();
    }
    Reader reader(*this, prefix);
    if (file_) {
        const auto after =
            std::ranges::lower_bound(landmarks_, prefix.substr(0, landmarkKeyBytes), {},
                                     [](const Landmark& landmark) { return Bytes(landmark.key); });
        reader.file_.emplace(*file_, after == landmarks_.begin() ? 0 : std::prev(after)->offset,
                             file_->size());
    } else {
        const std::uint64_t start = keyPrefix(prefix);
        const auto isBefore = [&](const Entry& entry) {
            return entry.prefix != start ? entry.prefix < start : keyOf(entry) < prefix;
        };
        reader.position_ = std::ranges::partition_point(entries_, isBefore) - entries_.begin();
    }
    return reader;
}

bool Sorter::Reader::step() {
    if (file_) {
        auto hasNext = file_->next();
        if (!sorter_.environment_.succeeded(hasNext) || !*hasNext) {
            return false;
        }
        key_ = file_->key();
        payload_ = file_->payload();
        return true;
    }
    if (position_ == sorter_.entries_.size()) {
        return false;
    }
    const Entry& entry = sorter_.entries_[position_++];
    key_ = sorter_.keyOf(entry);
    payload_ = sorter_.payloadOf(entry);
    return true;
}

bool Sorter::Reader::next() {
    while (sorter_.environment_.goesOn() && step()) {
        if (key_ >= prefix_) {
            return key_.starts_with(prefix_);
        }
    }
    return false;
}

} // namespace fernbench::mysql
