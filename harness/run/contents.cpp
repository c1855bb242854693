#include "harness/run/contents.h"

#include <fmt/core.h>

namespace fernbench::run {
namespace {

using results::Contents;
using results::TrialSummary;

std::string rowsText(std::uint64_t rows) {
    return results::formatExactly(static_cast<double>(rows)) + (rows == 1 ? " row" : " rows");
}

/// Empty if they are equal.
std::string difference(const TrialSummary& a, const TrialSummary& b) {
    for (std::size_t i = 0; i < a.contents.size(); ++i) {
        const results::TableContents& ours = a.contents[i];
        const results::TableContents& theirs = b.contents.at(i);
        if (ours.rows != theirs.rows) {
            return fmt::format("table {} has {} in {} and {} in {}", ours.table,
                               rowsText(ours.rows), a.title, rowsText(theirs.rows), b.title);
        }
        if (ours.digest != theirs.digest) {
            return fmt::format("table {} has other values in {} than in {}", ours.table, a.title,
                               b.title);
        }
    }
    return {};
}

} // namespace

void compareContents(results::Run& run, const std::string& whyTheyMayDiffer) {
    std::vector<const TrialSummary*> read;
    for (const results::Trial& trial : run.trials) {
        if (!trial.summary.contents.empty()) {
            read.push_back(&trial.summary);
        }
    }
    results::RunSummary& summary = run.summary;
    if (read.size() < 2) {
        return;
    }
    if (!whyTheyMayDiffer.empty()) {
        summary.contentsNote = fmt::format("Contents were not compared: {}.", whyTheyMayDiffer);
        return;
    }
    for (const TrialSummary* other : read) {
        if (const std::string found = difference(*read.front(), *other); !found.empty()) {
            summary.contents = Contents::Different;
            summary.contentsNote = fmt::format("The contents differ: {}.", found);
            return;
        }
    }
    std::uint64_t rows = 0;
    for (const results::TableContents& table : read.front()->contents) {
        rows += table.rows;
    }
    summary.contents = Contents::Equal;
    summary.contentsNote =
        fmt::format("The contents are equal: {} read back from each target.", rowsText(rows));
}

} // namespace fernbench::run
