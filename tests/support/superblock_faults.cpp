#include "tests/support/superblock_faults.h"

#include "engine/ft/storage/superblock.h"

#include <algorithm>

namespace fernbench::test {
namespace {

/// A generation has one extent, which holds its number and takes the place of the last but one.
std::uint64_t extentOf(std::uint64_t generation) {
    return ft::superblockBytes + generation % 2 * ft::pageBytes;
}

Status writeGeneration(ft::File& file, std::uint64_t generation) {
    FB_TRY(file.write(extentOf(generation), fmt::format("{:8}", generation)));
    FB_TRY(file.sync());
    return ft::writeSuperblock(file, {.generation = generation});
}

Status checkGeneration(ft::File& file, std::uint64_t generation, std::uint64_t durable) {
    if (generation < durable) {
        return invalid("generation {} came back after {}", generation, durable);
    }
    std::string held(8, '\0');
    FB_TRY(file.read(extentOf(generation), held));
    if (generation > 0 && held != fmt::format("{:8}", generation)) {
        return invalid("generation {} came back without its extent", generation);
    }
    return {};
}

Result<int> surviveChain(int seed, const SimulatedDisk::OnSync& onSync) {
    std::mt19937_64 random(seed);
    SimulatedDisk disk;
    FB_TRY(ft::startDataFile(*FB_TRY(disk.open("store/data", {.create = true}))));
    FB_TRY(disk.syncDirectory("store"));
    FB_TRY(disk.syncDirectory("store/.."));
    disk.onSync = onSync;
    std::uint64_t durable = 0;
    int losses = 0;
    for (int life = 0; life < 40; ++life) {
        auto file = FB_TRY(disk.open("store/data", {}));
        const ft::FoundSuperblock found = FB_TRY(ft::readSuperblock(*file));
        FB_TRY(checkGeneration(*file, found.newer.generation, durable));
        disk.plan({{random() % 11, false, random() % 4 > 0}});
        if (ft::repairSuperblock(*file, found)) {
            durable = found.newer.generation;
            durable += writeGeneration(*file, durable + 1) ? 1 : 0;
        }
        file.reset();
        disk.plan({});
        if (random() % 2 == 0) {
            disk.losePower(random);
            ++losses;
            if (seed % 2 == 1) {
                turnIntoFormatOne(disk);
            }
            if (random() % 4 == 0) {
                rotASuperblock(disk, random() % 2);
            }
        }
    }
    return losses;
}

} // namespace

void turnIntoFormatOne(SimulatedDisk& disk) {
    if (std::ranges::count(disk.list("store").value_or(std::vector<std::string>()), "data") == 0) {
        return;
    }
    SimulatedDisk::Inode& data = disk.inode("store/data");
    for (std::size_t at = 0; at <= ft::pageBytes && at < data.current.size(); at += ft::pageBytes) {
        const Bytes old = Bytes(data.current).substr(at, ft::pageBytes);
        ByteReader in(old);
        std::string page(in.take(8));
        const auto version = in.fixed<std::uint32_t>();
        const Bytes body = in.sized();
        const Bytes covered = old.substr(0, old.size() - in.rest().size());
        if (version == ft::formatVersion && in.fixed<std::uint64_t>() == checksum(covered)) {
            appendFixed(page, std::uint32_t{1});
            appendSized(page, body.substr(0, body.size() - 1));
            appendFixed(page, checksum(page));
            data.current.replace(at, page.size(), page);
        }
    }
    data.durable = data.current;
}

void rotASuperblock(SimulatedDisk& disk, unsigned copy) {
    const auto file = disk.open("store/data", {});
    if (!file) {
        return;
    }
    if (const auto found = ft::readSuperblock(**file); found && !found->isOtherDamaged) {
        SimulatedDisk::Inode& data = disk.inode("store/data");
        data.current[copy * ft::pageBytes + 14] ^= 1;
        data.durable = data.current;
    }
}

Result<int> surviveSuperblockFaults(int chains, const SimulatedDisk::OnSync& onSync) {
    int losses = 0;
    for (int seed = 0; seed < chains; ++seed) {
        losses += FB_TRY(within(fmt::format("seed {}", seed), surviveChain(seed, onSync)));
    }
    return losses;
}

} // namespace fernbench::test
