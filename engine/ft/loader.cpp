#include "engine/ft/loader.h"

#include "engine/ft/tree/chain.h"
#include "engine/ft/tree/store_parts.h"
#include "engine/ft/tree/work_queue.h"

#include <algorithm>
#include <deque>
#include <future>

namespace fernbench::ft {

class Loader::Work {
public:
    Work(Store& store, LoadOptions options)
        : draft(store), parts_(draft.parts()), options_(std::move(options)),
          shareBytes_(parts_.options.memoryBytes / 2), sorters_(options_.threads - 1) {
        share_.set(*parts_.pool, shareBytes_);
        parts_.pool->shrinkCache();
    }

    Status addTree(TreeId id) {
        FB_TRY(draft.hold(id));
        if (FB_TRY(FB_TRY(draft.snapshot().scan(id)).next())) {
            return invalid(ErrorKind::NotEmpty, "a loader needs empty trees, and tree {} is not",
                           static_cast<std::uint64_t>(id));
        }
        const auto duplicate = [this, id](Bytes key) {
            return fail(ErrorCode::DuplicateKey, "{}",
                        options_.describeDuplicate ? options_.describeDuplicate(id, key)
                                                   : "a key is given twice");
        };
        trees_.emplace(
            id, Pile{{*parts_.pool, parts_.forest->pin().version->find(id)->layout, duplicate}});
        return {};
    }

    Status put(TreeId tree, Bytes key, Bytes value) {
        chunk_.put(tree, key, value);
        // Each thread may hold a chunk and its sorted copy, while one more waits.
        const std::uint64_t chunkBytes =
            std::min<std::uint64_t>(shareBytes_ / (2 * options_.threads + 1), batchLimitBytes / 4);
        return chunk_.memoryBytes() >= chunkBytes ? spill() : Status();
    }

    Status finish(const Progress& progress) {
        FB_TRY(spill());
        sorters_.help(0);
        FB_TRY(collect(0));
        for (const auto& [id, pile] : trees_) {
            for (const Chain& chain : pile.chains) {
                totalBytes_ += pile.chains.size() > 1 ? rawBytes(chain) : 0;
            }
        }
        FB_TRY(report(progress, 0));
        for (auto& [id, pile] : trees_) {
            while (pile.chains.size() > 1) {
                FB_TRY(mergeSome(pile, progress));
            }
            draft.setRoot(id, FB_TRY(buildTree(pile.chains.empty() ? Chain() : pile.chains.front(),
                                               *parts_.pool)));
        }
        return report(progress, 1);
    }

    /// Keeps the first error. A failed write also stops the store's other writers.
    Status keep(Status status) {
        outcome = !status && status.error().code == ErrorCode::Io
                      ? parts_.upkeep->watch(std::move(status))
                      : std::move(status);
        return outcome;
    }

    Draft draft;
    Status outcome;

private:
    struct Pile {
        ChainMaker maker;
        std::vector<Chain> chains;
    };
    /// Queues the sorting of each tree's part of the chunk. This thread sorts too, but leaves the
    /// others enough for the time that it takes to fill the next chunk.
    Status spill() {
        FB_TRY(chunk_.validate());
        FB_TRY(parts_.upkeep->health());
        const auto chunk = std::make_shared<const WriteBatch>(std::exchange(chunk_, {}));
        for (const WriteBatch::Section& section : chunk->sections()) {
            const auto pile = trees_.find(section.tree);
            if (pile == trees_.end()) {
                return invalid(ErrorKind::Misuse, "tree {} is not one of the loader's",
                               static_cast<std::uint64_t>(section.tree));
            }
            spills_.emplace_back(&pile->second,
                                 sorters_.add([held = chunk, &maker = pile->second.maker,
                                               &section] { return maker.sort(section); }));
        }
        sorters_.help(options_.threads > 1 ? trees_.size() : 0);
        return collect(2 * (options_.threads - 1) * (trees_.size() + 1));
    }

    /// Takes the spills in their order, so that entries that come sorted form a single chain.
    Status collect(std::size_t leftOver) {
        for (; spills_.size() > leftOver; spills_.pop_front()) {
            const Chain chain = FB_TRY(spills_.front().second.get());
            addChain(spills_.front().first->chains, chain);
        }
        return {};
    }

    /// A range for each thread, cut where a sample of the chains' blocks end.
    Result<std::vector<KeyRange>> divide(std::span<const Chain> chains) const {
        std::vector<std::string> sample;
        for (const Chain& chain : chains) {
            for (std::size_t i = 0; i < chain.size(); i += chain.size() / 16 + 1) {
                const auto index = FB_TRY(chain[i]->index());
                for (std::size_t block = 0; block < index->size(); block += index->size() / 8 + 1) {
                    sample.emplace_back(index->keys()[block]);
                }
            }
        }
        std::ranges::sort(sample);
        std::vector<KeyRange> ranges(1);
        for (unsigned i = 1; i < options_.threads; ++i) {
            if (const std::string& cut = sample[sample.size() * i / options_.threads];
                cut > ranges.back().from) {
                ranges.back().to = cut;
                ranges.push_back({cut});
            }
        }
        return ranges;
    }

    /// Merges as many chains as the memory allows, or as few as leave one last merge.
    Status mergeSome(Pile& pile, const Progress& progress) {
        const LiveOptions& options = parts_.options;
        const std::uint64_t readerBytes =
            std::min(RunReader::readAheadLimitBytes, options.leafBytes) + 2 * options.blockBytes;
        const std::size_t most =
            std::max<std::size_t>(2, shareBytes_ / options_.threads / readerBytes);
        const std::size_t size = pile.chains.size();
        const auto chains =
            std::span(pile.chains).first(size <= most ? size : std::min(most, size - most + 1));
        for (std::size_t i = 0; size > most && i < chains.size(); ++i) {
            totalBytes_ += rawBytes(chains[i]);
        }

        std::atomic<bool> failed = false;
        const std::vector<KeyRange> ranges = FB_TRY(divide(chains));
        const auto mergeRange = [&](std::size_t i) {
            Result<Chain> part = pile.maker.merge(chains, ranges[i], [&](std::uint64_t bytes) {
                const double done =
                    static_cast<double>(doneBytes_ += bytes) / static_cast<double>(totalBytes_);
                if (i == 0) {
                    shown_ = std::max<double>(shown_, done);
                    return report(progress, shown_);
                }
                return failed ? Status(fail(ErrorCode::Cancelled, "it was cancelled")) : Status();
            });
            failed = failed || (!part && i == 0);
            return part;
        };
        std::vector<std::future<Result<Chain>>> parts;
        parts.reserve(ranges.size());
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            parts.push_back(
                std::async(i == 0 ? std::launch::deferred : std::launch::async, mergeRange, i));
        }
        Chain merged;
        for (auto& part : parts) {
            const Chain runs = FB_TRY(part.get());
            merged.insert(merged.end(), runs.begin(), runs.end());
        }
        pile.chains.erase(pile.chains.begin(), pile.chains.begin() + std::ssize(chains));
        pile.chains.push_back(std::move(merged));
        return {};
    }

    StoreParts& parts_;
    const LoadOptions options_;
    const std::uint64_t shareBytes_;
    ResidentCharge share_;
    std::map<TreeId, Pile> trees_;
    WriteBatch chunk_;
    std::uint64_t totalBytes_ = 0;
    std::atomic<std::uint64_t> doneBytes_ = 0;
    double shown_ = 0;
    std::deque<std::pair<Pile*, std::future<Result<Chain>>>> spills_;
    WorkQueue<Result<Chain>> sorters_; ///< Last, so that its jobs end first.
};

Loader::Loader(std::unique_ptr<Work> work) : work_(std::move(work)) {}
Loader::Loader(Loader&&) noexcept = default;
Loader::~Loader() = default;

Result<Loader> Loader::open(Store& store, const std::vector<TreeId>& trees, LoadOptions options) {
    if (options.threads < 1 || options.threads > 64) {
        return invalid(ErrorKind::BadOption, "a loader takes from 1 to 64 threads, not {}",
                       options.threads);
    }
    auto work = std::make_unique<Work>(store, std::move(options));
    for (const TreeId tree : trees) {
        FB_TRY(work->addTree(tree));
    }
    return Loader(std::move(work));
}

Status Loader::put(TreeId tree, Bytes key, Bytes value) {
    return work_->outcome ? work_->keep(work_->put(tree, key, value)) : work_->outcome;
}

Result<Draft> Loader::finish(const Progress& progress) && {
    const std::unique_ptr<Work> work = std::move(work_);
    FB_TRY(work->outcome ? work->keep(work->finish(progress)) : work->outcome);
    return std::move(work->draft);
}

} // namespace fernbench::ft
