#include "engine/ft/storage/superblock.h"

#include <algorithm>
#include <array>
#include <optional>

namespace fernbench::ft {
namespace {

constexpr Bytes magic = "FernTree";

std::string pageOf(const Superblock& superblock) {
    std::string body;
    appendVarint(body, superblock.generation);
    appendVarint(body, superblock.sequence);
    appendVarint(body, superblock.firstSegment);
    superblock.directory.appendTo(body);
    appendVarint(body, superblock.directory.isDoubled ? 1 : 0);

    std::string page(magic);
    appendFixed(page, formatVersion);
    appendSized(page, body);
    appendFixed(page, checksum(page));
    page.resize(pageBytes);
    return page;
}

Status writeCopy(File& file, Bytes page, std::size_t copy) {
    FB_TRY(file.write(copy * pageBytes, PageBuffer(page).bytes()));
    return file.sync();
}

/// Empty if the copy is damaged.
Result<std::optional<Superblock>> readCopy(Bytes page) {
    ByteReader in(page);
    const bool ours = in.take(magic.size()) == magic;
    const auto version = in.fixed<std::uint32_t>();
    ByteReader body(in.sized());
    const Bytes covered = page.substr(0, page.size() - in.rest().size());
    if (!ours || in.fixed<std::uint64_t>() != checksum(covered) || !in.ok()) {
        return std::nullopt;
    }
    if (version == 0 || version > formatVersion) {
        return fail(ErrorCode::Unsupported, ErrorKind::NewerFormat,
                    "the store has format version {}, and this build reads up to version {}",
                    version, formatVersion);
    }
    // The body may end before the flag, which then reads as zero.
    return Superblock{
        body.varint(), body.varint(), body.varint(), {Location::read(body), body.varint() != 0}};
}

/// If the disk can read only one of the two pages, the other is given as zeros.
Result<std::size_t> readBothPages(File& file, std::span<char> pages) {
    Result<std::size_t> read = file.read(0, pages);
    if (read) {
        return read;
    }
    std::ranges::fill(pages, '\0');
    const bool hasFirst = file.read(0, pages.first(pageBytes)).has_value();
    const bool hasSecond = file.read(pageBytes, pages.last(pageBytes)).has_value();
    return hasFirst != hasSecond ? Result<std::size_t>(pages.size()) : read;
}

} // namespace

Status startDataFile(File& file) {
    FB_TRY(file.write(0, pageOf({}) + pageOf({})));
    return file.sync();
}

Status writeSuperblock(File& file, const Superblock& superblock) {
    const std::string page = pageOf(superblock);
    FB_TRY(writeCopy(file, page, 0));
    return writeCopy(file, page, 1);
}

Result<FoundSuperblock> readSuperblock(File& file) {
    const PageBuffer pages(superblockBytes);
    const Bytes bytes = pages.bytes().substr(0, FB_TRY(readBothPages(file, pages.span())));
    const std::array copies{
        FB_TRY(readCopy(bytes.substr(0, pageBytes))),
        FB_TRY(readCopy(bytes.substr(std::min<std::size_t>(pageBytes, bytes.size()))))};
    if (!copies[0] && !copies[1]) {
        return fail(ErrorCode::Damaged,
                    "the data file has no valid superblock: it is damaged, or not a store");
    }
    // Of two alike, the second was written later, so a repair begins with it.
    const std::size_t newer =
        !copies[0] || (copies[1] && copies[1]->generation >= copies[0]->generation) ? 1 : 0;
    return FoundSuperblock{*copies[newer], std::string(bytes.substr(newer * pageBytes, pageBytes)),
                           1 - newer, !copies[1 - newer]};
}

Status repairSuperblock(File& file, const FoundSuperblock& found) {
    // After a kill or a failed sync, the cache can show either copy though the disk lacks it, so
    // both are written even if they look alike. The first write must put no good copy at risk: it
    // goes to a damaged one, or else gives the newer the very bytes that it shows.
    const std::size_t first = found.isOtherDamaged ? found.otherCopy : 1 - found.otherCopy;
    FB_TRY(found.isOtherDamaged ? file.sync() : Status()); // The good one may be in flight.
    FB_TRY(writeCopy(file, found.page, first));
    return writeCopy(file, found.page, 1 - first);
}

} // namespace fernbench::ft
