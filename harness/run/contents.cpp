#include "harness/run/contents.h"

#include "harness/results/analysis/entries.h"
#include "harness/workload/equal_work.h"

#include <fmt/core.h>

#include <algorithm>

namespace fernbench::run {
namespace {

using results::Contents;
using results::TrialSummary;

const results::TableContents* tableOf(const TrialSummary& trial, const std::string& name) {
    const auto found = std::ranges::find(trial.contents, name, &results::TableContents::table);
    return found != trial.contents.end() ? &*found : nullptr;
}

/// Empty if they are equal.
std::string difference(const TrialSummary& a, const TrialSummary& b) {
    // Of the tables that a dump or a log makes, a target may have refused some.
    for (const auto& [has, lacks] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        for (const results::TableContents& one : has->contents) {
            if (tableOf(*lacks, one.table) == nullptr) {
                return fmt::format("table {} is in {} and not in {}", one.table, labelOf(*has),
                                   labelOf(*lacks));
            }
        }
    }
    for (const results::TableContents& ours : a.contents) {
        const results::TableContents& theirs = *tableOf(b, ours.table);
        if (ours.rows != theirs.rows) {
            return fmt::format("table {} has {} in {} and {} in {}", ours.table,
                               results::counted(ours.rows, "row"), labelOf(a),
                               results::counted(theirs.rows, "row"), labelOf(b));
        }
        if (ours.digest != theirs.digest) {
            return fmt::format("table {} has other values in {} than in {}", ours.table, labelOf(a),
                               labelOf(b));
        }
    }
    return {};
}

} // namespace

void compareContents(results::RunSummary& summary, const Peers& trials,
                     const std::string& whyTheyMayDiffer) {
    std::vector<const TrialSummary*> read;
    for (const results::Trial* trial : trials) {
        if (!trial->summary.contents.empty()) {
            read.push_back(&trial->summary);
        }
    }
    if (read.size() < 2 || summary.contents == Contents::Different) {
        return;
    }
    if (!whyTheyMayDiffer.empty()) {
        summary.contents = Contents::NotCompared;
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
    summary.contentsNote = fmt::format("The contents are equal: {} read back from each target{}.",
                                       results::counted(rows, "row"),
                                       read.size() < trials.size() ? " that holds them" : "");
}

void compareAnswers(results::RunSummary& summary, const Peers& trials,
                    const workload::Profile& profile) {
    if (summary.answers == Contents::Different) {
        return;
    }
    std::size_t compared = 0;
    std::string whyNot;
    for (std::size_t index = 0; index < profile.phases.size(); ++index) {
        std::vector<const results::Trial*> answered;
        for (const results::Trial* trial : trials) {
            if (trial->phase(index) != nullptr && !trial->phase(index)->groups.empty() &&
                trial->summary.storesRows) {
                answered.push_back(trial);
            }
        }
        for (std::size_t group = 0;
             answered.size() > 1 && group < profile.phases[index].groups().size(); ++group) {
            const results::GroupSummary& first = answered.front()->phase(index)->groups[group];
            if (!first.answer) {
                continue;
            }
            if (whyNot = whyContentsMayDiffer(profile, index + 1); !whyNot.empty()) {
                break;
            }
            for (const results::Trial* other : answered) {
                if (const results::Answer& answer = *other->phase(index)->groups[group].answer;
                    !areEqual(*first.answer, answer)) {
                    summary.answers = Contents::Different;
                    summary.answersNote =
                        fmt::format("The answers to {} differ: {} in {}, and {} in {}.", first.name,
                                    first.answer->brief(), labelOf(answered.front()->summary),
                                    answer.brief(), labelOf(other->summary));
                    return;
                }
            }
            ++compared;
        }
    }
    if (compared > 0) {
        summary.answers = Contents::Equal;
        summary.answersNote =
            fmt::format("The answers to {} are equal.", results::counted(compared, "statement"));
    }
    if (!whyNot.empty()) {
        summary.answersNote =
            fmt::format("{} were not compared: {}.",
                        compared > 0 ? summary.answersNote + " The others" : "The answers", whyNot);
    }
}

} // namespace fernbench::run
