// Keys that were seen, each with the number of its first coming.
#pragma once

#include "engine/base/bytes.h"

#include <optional>
#include <vector>

namespace fernbench::mysql {

/// The keys lie in one block, so a new one costs no allocation of its own.
class KeySet {
public:
    std::size_t size() const { return ends_.size(); }
    std::size_t bytes() const {
        return keys_.size() + ends_.size() * sizeof(std::size_t) + buckets_.size() * sizeof(Bucket);
    }
    Bytes key(std::size_t number) const {
        const std::size_t start = number == 0 ? 0 : ends_[number - 1];
        return {keys_.data() + start, ends_[number] - start};
    }

    std::optional<std::size_t> find(Bytes wanted) const {
        if (buckets_.empty()) {
            return {};
        }
        const std::uint32_t hash = hashOf(wanted);
        for (std::size_t at = hash;; ++at) {
            const Bucket& bucket = buckets_[at & (buckets_.size() - 1)];
            if (bucket.count == 0) {
                return {};
            }
            if (bucket.hash == hash && key(bucket.count - 1) == wanted) {
                return bucket.count - 1;
            }
        }
    }

    /// The key must be new. It gives its number.
    std::size_t add(Bytes added) {
        if (2 * size() >= buckets_.size()) {
            const std::size_t count = std::max<std::size_t>(64, 2 * buckets_.size());
            for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(count))) {
                if (bucket.count != 0) {
                    place(bucket);
                }
            }
        }
        ends_.push_back(keys_.append(added).size());
        place({hashOf(added), static_cast<std::uint32_t>(size())});
        return size() - 1;
    }

private:
    struct Bucket {
        std::uint32_t hash = 0;
        std::uint32_t count = 0; ///< Its key's number and one; zero if it is free.
    };

    static std::uint32_t hashOf(Bytes bytes) { return static_cast<std::uint32_t>(checksum(bytes)); }
    void place(Bucket bucket) {
        std::size_t at = bucket.hash;
        while (buckets_[at & (buckets_.size() - 1)].count != 0) {
            ++at;
        }
        buckets_[at & (buckets_.size() - 1)] = bucket;
    }

    std::string keys_;
    std::vector<std::size_t> ends_;
    std::vector<Bucket> buckets_;
};

} // namespace fernbench::mysql
