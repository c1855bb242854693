#include "harness/trial/expected_rows.h"

#include "harness/trial/logical_size.h"
#include "harness/trial/read_back.h"

#include <fstream>
#include <iterator>

namespace fernbench::run {
namespace {

std::string expectedRowsFile(const std::string& scratch) {
    return scratch + "/expected-rows";
}

struct FoundRows {
    std::uint64_t digest = 0;
    std::uint64_t count = 0;
};

Result<std::uint64_t> compareTable(const ExpectedTable& expected,
                                   std::unordered_map<std::uint64_t, FoundRows> found) {
    std::uint64_t right = 0;
    std::uint64_t missing = 0;
    std::uint64_t different = 0;
    std::uint64_t surplus = 0;
    for (const auto& [identity, digest] : expected.digests) {
        const FoundRows rows = found[identity];
        found.erase(identity);
        if (!digest) {
            continue;
        }
        if (rows.digest == *digest) {
            right += rows.count;
        } else if (rows.count == 0) {
            ++missing;
        } else {
            ++(*digest == 0 ? surplus : different);
        }
    }
    surplus += expected.hasUnlistedRows ? 0 : found.size();
    if (missing + different + surplus > 0) {
        return fail(ErrorCode::Damaged,
                    "of the rows checked, {} are right, {} missing, {} different and {} not "
                    "meant to be there",
                    right, missing, different, surplus);
    }
    return right;
}

} // namespace

std::uint64_t identityOf(const schema::TableSchema& table, const schema::Row& row) {
    return table.primaryKey.empty() ? digestOf(table, row) : keyHash(table, row);
}

Status saveExpectedRows(const ExpectedRows& expected, const std::string& scratch) {
    std::string bytes;
    for (const ExpectedTable& table : expected) {
        appendVarint(bytes, table.mask);
        appendFixed(bytes, table.hasUnlistedRows);
        appendVarint(bytes, table.digests.size());
        for (const auto& [identity, digest] : table.digests) {
            appendFixed(bytes, identity);
            appendFixed(bytes, digest.has_value());
            appendFixed(bytes, digest.value_or(0));
        }
    }
    std::ofstream file(expectedRowsFile(scratch), std::ios::binary);
    return file << bytes << std::flush
               ? Status()
               : fail(ErrorCode::Io, "cannot write {}", expectedRowsFile(scratch));
}

Result<ExpectedRows> loadExpectedRows(const std::string& scratch) {
    std::ifstream file(expectedRowsFile(scratch), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    ByteReader reader(bytes);
    ExpectedRows expected;
    while (!reader.atEnd()) {
        ExpectedTable& table = expected.emplace_back();
        table.mask = reader.varint();
        table.hasUnlistedRows = reader.fixed<bool>();
        for (std::uint64_t left = reader.varint(); left > 0 && reader.ok(); --left) {
            std::optional<std::uint64_t>& entry = table.digests[reader.fixed<std::uint64_t>()];
            const bool isCertain = reader.fixed<bool>();
            const auto digest = reader.fixed<std::uint64_t>();
            entry = isCertain ? std::optional(digest) : std::nullopt;
        }
    }
    if (expected.empty() || !reader.ok()) {
        return fail(ErrorCode::Io, "cannot read {}", expectedRowsFile(scratch));
    }
    return expected;
}

Result<std::uint64_t> checkRows(const ExpectedRows& expected, targets::Client& client,
                                const std::vector<schema::TableSchema>& tables,
                                const Control& control) {
    FB_CHECK(expected.size() == tables.size());
    std::uint64_t right = 0;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        std::unordered_map<std::uint64_t, FoundRows> found;
        FB_TRY(scanUnlessStopped(client, i, control, [&](const schema::Row& row) {
            if (const std::uint64_t identity = identityOf(tables[i], row);
                (identity & expected[i].mask) == 0) {
                found[identity].digest += digestOf(tables[i], row);
                ++found[identity].count;
            }
        }));
        right += FB_TRY(within(fmt::format("table {} is wrong after the recovery", tables[i].name),
                               compareTable(expected[i], std::move(found))));
    }
    return right;
}

} // namespace fernbench::run
