#include "engine/ft/store_writer.h"

#include "engine/ft/storage/store_folder.h"
#include "engine/ft/storage/superblock.h"
#include "engine/ft/tree/chain.h"
#include "engine/ft/tree/version_file.h"

#include <algorithm>
#include <map>

namespace fernbench::ft {

class StoreWriter::Work {
public:
    Work(const std::string& folder, const Options& options)
        : copy_(folder, options), options_(options), shareBytes_(options.memoryBytes / 8) {
        options_.memoryBytes = shareBytes_; // For the cache, which only the merges use.
    }

    Status begin() {
        data_.emplace(FB_TRY(copy_.create()), superblockBytes, 0);
        pool_.emplace(*data_, options_);
        return {};
    }

    Status add(const std::vector<NewTree>& trees, const Fill& fill, const Progress& merging) {
        duplicate.reset();
        Piles piles;
        for (const NewTree& tree : trees) {
            const auto refuse = [this, id = tree.id](Bytes key) {
                duplicate = Duplicate{id, std::string(key)};
                return fail(ErrorCode::DuplicateKey, "a key is given twice");
            };
            piles.emplace(tree.id, Pile{{*pool_, tree.layout, refuse}});
        }
        const std::uint64_t chunkBytes =
            std::min<std::uint64_t>(std::max(shareBytes_, options_.leafBytes), batchLimitBytes / 4);
        WriteBatch chunk;
        FB_TRY(fill([&](TreeId tree, Bytes key, Bytes value) {
            chunk.put(tree, key, value);
            return chunk.memoryBytes() >= chunkBytes ? spill(std::exchange(chunk, {}), piles)
                                                     : Status();
        }));
        FB_TRY(spill(std::exchange(chunk, {}), piles));

        const double step = 1 / static_cast<double>(piles.size() + 1);
        double done = 0;
        for (auto& [id, pile] : piles) {
            FB_TRY(merge(pile, partOf(merging, done, done + step)));
            done += step;
        }
        for (const auto& [id, pile] : piles) {
            NodePtr root =
                FB_TRY(buildTree(pile.chains.empty() ? Chain() : pile.chains.front(), *pool_));
            version_.set(id,
                         {pile.maker.layout, std::make_shared<Arena>(*pool_), {}, std::move(root)});
        }
        return {};
    }

    Result<std::uint64_t> finish() {
        const StoredVersion stored = FB_TRY(writeVersion(version_, *pool_));
        FB_TRY(data_->discardFree(pageBytes));
        FB_TRY(writeSuperblock(data_->file(), {.generation = 1, .directory = stored.directory}));
        const std::uint64_t bytes = FB_TRY(data_->file().allocatedBytes());
        FB_TRY(copy_.finish());
        return bytes;
    }

    std::optional<Duplicate> duplicate;

private:
    struct Pile {
        ChainMaker maker;
        std::vector<Chain> chains;
    };
    using Piles = std::map<TreeId, Pile>;

    static Status spill(const WriteBatch& chunk, Piles& piles) {
        FB_TRY(chunk.validate());
        for (const WriteBatch::Section& section : chunk.sections()) {
            const auto pile = piles.find(section.tree);
            if (pile == piles.end()) {
                return invalid(ErrorKind::Misuse, "tree {} is not being added",
                               static_cast<std::uint64_t>(section.tree));
            }
            const Chain chain = FB_TRY(pile->second.maker.sort(section));
            addChain(pile->second.chains, chain);
        }
        return {};
    }

    /// Merges as many chains at once as the memory allows, until one is left.
    Status merge(Pile& pile, const Progress& progress) const {
        const std::uint64_t readerBytes =
            std::min(RunReader::readAheadLimitBytes, options_.leafBytes) + 2 * options_.blockBytes;
        const std::size_t most = std::max<std::size_t>(2, 2 * shareBytes_ / readerBytes);
        std::vector<Chain>& chains = pile.chains;
        double total = 0;
        for (const Chain& chain : chains) {
            total += static_cast<double>(rawBytes(chain));
        }
        double done = 0;
        const auto afterRun = [&](std::uint64_t bytes) {
            return report(progress, done += static_cast<double>(bytes), total);
        };
        while (chains.size() > 1) {
            const auto some = std::span(chains).first(std::min(most, chains.size()));
            Chain merged = FB_TRY(pile.maker.merge(some, {}, afterRun));
            chains.erase(chains.begin(), chains.begin() + std::ssize(some));
            chains.push_back(std::move(merged));
        }
        return {};
    }

    UnfinishedCopy copy_;
    LiveOptions options_;
    const std::uint64_t shareBytes_;
    std::optional<DataFile> data_;
    std::optional<RunPool> pool_;
    Version version_;
};

StoreWriter::StoreWriter(std::unique_ptr<Work> work) : work_(std::move(work)) {}
StoreWriter::StoreWriter(StoreWriter&&) noexcept = default;
StoreWriter::~StoreWriter() = default;

Result<StoreWriter> StoreWriter::begin(const std::string& folder, const Options& options) {
    FB_TRY(validate(options));
    auto work = std::make_unique<Work>(folder, options);
    FB_TRY(work->begin());
    return StoreWriter(std::move(work));
}

Status StoreWriter::add(const std::vector<NewTree>& trees, const Fill& fill,
                        const Progress& merging) {
    return work_->add(trees, fill, merging);
}

const std::optional<StoreWriter::Duplicate>& StoreWriter::duplicate() const {
    return work_->duplicate;
}

Result<std::uint64_t> StoreWriter::finish() && {
    return std::exchange(work_, nullptr)->finish();
}

} // namespace fernbench::ft
