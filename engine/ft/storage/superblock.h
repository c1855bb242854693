// The start of the data file: two copies of a record that names the latest checkpoint.
//
// Both copies are rewritten at each checkpoint, one after the other with a sync between. A torn
// write therefore leaves the other copy whole, and damage to either never brings back old data.
#pragma once

#include "engine/ft/options.h"
#include "engine/ft/storage/data_file.h"

namespace fernbench::ft {

constexpr std::uint64_t superblockBytes = 2 * pageBytes;

/// Where the list of trees lies. Its length is zero in a new store.
struct DirectoryLocation : Location {
    /// Whether it and every node have a second copy.
    bool isDoubled = false;
};

struct Superblock {
    std::uint64_t generation = 0;
    std::uint64_t sequence = 0;     ///< The last commit in the checkpoint.
    std::uint64_t firstSegment = 0; ///< Where later commits begin; zero in a new store.
    DirectoryLocation directory;
};

/// Writes the superblock of an empty store.
Status startDataFile(File& file);
Status writeSuperblock(File& file, const Superblock& superblock);

struct FoundSuperblock {
    Superblock newer;
    std::string page; ///< That of `newer`, as it lies in the file, in whichever format.
    std::size_t otherCopy = 0;
    bool isOtherDamaged = false;
};

Result<FoundSuperblock> readSuperblock(File& file);
/// Writes the newer copy durably over both.
Status repairSuperblock(File& file, const FoundSuperblock& found);

} // namespace fernbench::ft
