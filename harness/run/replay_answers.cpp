#include "harness/run/replay_answers.h"

#include "engine/base/text.h"
#include "harness/import/query_log/fingerprint.h"
#include "harness/replay/statement_effect.h"
#include "harness/results/analysis/class_comparison.h"

#include <algorithm>
#include <set>

namespace fernbench::run {
namespace {

/// Those that played all of the log, and so have the same classes.
Peers thoseThatAnswered(Peers trials, std::size_t phase) {
    std::erase_if(trials, [&](const results::Trial* trial) {
        const auto classes = trial->operationsOf(phase);
        return !trial->summary.storesRows || classes.empty() || !classes.front().answerDigest;
    });
    return trials;
}

/// Whether two of the trials differ so in a class.
template <typename Differ>
bool anyDiffer(const Peers& trials, std::size_t phase, std::size_t place, const Differ& differ) {
    return std::ranges::any_of(trials, [&](const results::Trial* other) {
        const auto theirs = other->operationsOf(phase);
        return place < theirs.size() &&
               differ(trials.front()->operationsOf(phase)[place], theirs[place]);
    });
}

/// Empty unless a statement had to wait for a lock on some target.
std::string whyOrderMayDiffer(const Peers& trials, std::size_t phase) {
    const bool waited = std::ranges::any_of(trials, [&](const results::Trial* trial) {
        return std::ranges::any_of(trial->operationsOf(phase),
                                   [](const auto& one) { return one.retries > 0; });
    });
    return waited ? "the log's transactions overlap, and each target's locks order them" : "";
}

/// Their names, as a fingerprint spells them.
std::set<std::string> tablesThatDiffer(Peers trials) {
    std::erase_if(trials,
                  [](const results::Trial* trial) { return trial->summary.contents.empty(); });
    std::set<std::string> names;
    for (const results::Trial* trial : trials) {
        for (const results::TableContents& table : trial->summary.contents) {
            const auto lacksIt = [&](const results::Trial* other) {
                return std::ranges::count(other->summary.contents, table) == 0;
            };
            if (std::ranges::any_of(trials, lacksIt)) {
                std::string name = workload::fingerprintOf(enclosed(table.table, '`'));
                std::erase(name, '`');
                names.insert(std::move(name));
            }
        }
    }
    return names;
}

bool namesAnyTable(std::string_view fingerprint, const std::set<std::string>& tables) {
    const auto isInName = [&](std::size_t at) {
        return at < fingerprint.size() &&
               (isWordCharacter(fingerprint[at]) || fingerprint[at] == '?');
    };
    for (const std::string& table : tables) {
        for (std::size_t at = fingerprint.find(table); at != std::string_view::npos;
             at = fingerprint.find(table, at + 1)) {
            if ((at == 0 || !isInName(at - 1)) && !isInName(at + table.size())) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

void compareReplayedAnswers(results::RunSummary& summary, const Peers& trials,
                            const std::string& whyTheyMayDiffer) {
    const std::size_t phase = summary.mainPhase;
    if (summary.answers == results::Contents::Different || trials.size() < 2) {
        return;
    }
    if (!whyTheyMayDiffer.empty()) {
        summary.answersNote = fmt::format("The answers were not compared: {}.", whyTheyMayDiffer);
        return;
    }
    const Peers answered = thoseThatAnswered(trials, phase);
    if (answered.size() < 2) {
        return;
    }
    const auto classes = answered.front()->operationsOf(phase);
    std::uint64_t compared = 0;
    std::uint64_t differing = 0;
    std::uint64_t uneven = 0;
    for (std::size_t place = 0; place < classes.size(); ++place) {
        const results::OperationFigures& one = classes[place];
        if (anyDiffer(answered, phase, place, results::answersDiffer)) {
            ++differing;
            ++compared;
        } else if (anyDiffer(answered, phase, place, results::ranOtherStatements)) {
            ++uneven;
        } else if (one.whyAnswersMayDiffer.empty() && one.leftOut() < one.count()) {
            ++compared;
        }
    }
    const std::string all = results::counted(compared, "class", "classes");
    if (differing > 0) {
        summary.answers = results::Contents::Different;
        summary.answersNote = fmt::format("The answers differ in {} of {}.", differing, all);
        if (const std::string why = whyOrderMayDiffer(answered, phase); !why.empty()) {
            summary.answersNote += fmt::format(" A likely cause: {}.", why);
        }
    } else if (compared > 0) {
        summary.answers = results::Contents::Equal;
        summary.answersNote = fmt::format(
            "The answers are equal in {} of statement, apart from the order of rows.", all);
    }
    if (uneven > 0) {
        summary.answersNote = fmt::format(
            "{}They were not compared in {}, of which the targets ran different statements.",
            compared > 0 ? summary.answersNote + " " : std::string("The answers are unknown. "),
            results::counted(uneven, "class", "classes"));
    }
}

std::string whyReplayedRowsDiffer(const Peers& trials, std::size_t mainPhase) {
    using results::OperationFigures;
    const Peers answered = thoseThatAnswered(trials, mainPhase);
    for (const results::Trial* trial : answered) {
        if (trial->summary.phases.front().errors > 0) {
            return labelOf(trial->summary) + " refused a part of the dump";
        }
    }
    const auto classes = answered.empty() ? std::span<const OperationFigures>()
                                          : answered.front()->operationsOf(mainPhase);
    const auto failOtherwise = [](const OperationFigures& a, const OperationFigures& b) {
        return a.succeeded != b.succeeded;
    };
    const std::set<std::string> tables = tablesThatDiffer(trials);
    std::string weakerCause = whyOrderMayDiffer(answered, mainPhase);
    for (std::size_t place = 0; place < classes.size(); ++place) {
        const OperationFigures& one = classes[place];
        const replay::Effect effect = replay::effectOf(one.name);
        if ((effect == replay::Effect::Read && one.name != results::otherClasses) ||
            effect == replay::Effect::Inquiry) {
            continue;
        }
        // A failed SET or ROLLBACK names no table, and may bear on any.
        if ((effect == replay::Effect::Write || effect == replay::Effect::Definition) &&
            !namesAnyTable(one.name, tables)) {
            continue;
        }
        const std::string shown = results::withoutMiddle(one.name, 80);
        if (anyDiffer(answered, mainPhase, place, failOtherwise)) {
            return fmt::format("“{}” failed on some targets only", shown);
        }
        if (effect == replay::Effect::Write && !one.whyAnswersMayDiffer.empty() &&
            one.succeeded > 0) {
            return fmt::format("the log has “{}”, and {}", shown, one.whyAnswersMayDiffer);
        }
        if (weakerCause.empty() && one.maySkipNumbers && one.succeeded > 0) {
            weakerCause =
                fmt::format("in “{}” each engine skips other AUTO_INCREMENT numbers", shown);
        }
    }
    return weakerCause;
}

} // namespace fernbench::run
