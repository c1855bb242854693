#include "harness/plan/coverage.h"

#include "engine/base/text.h"
#include "harness/replay/dump_restore.h"
#include "harness/replay/file_mark.h"
#include "harness/replay/leading_words.h"
#include "harness/replay/log_survey.h"
#include "harness/replay/statement_effect.h"
#include "harness/targets/ft/statement_judge.h"
#include "harness/targets/target_list.h"
#include "harness/workspace/scratch_folder.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace fernbench::run {
namespace {

void countReason(Coverage::Reasons& reasons, std::string_view reason) {
    constexpr std::size_t reasonLimit = 100;
    auto found = reasons.find(reason);
    if (found == reasons.end()) {
        found = reasons.emplace(reasons.size() < reasonLimit ? reason : "other reasons", 0).first;
    }
    ++found->second;
}

std::uint64_t statementsIn(const Coverage::Reasons& reasons) {
    std::uint64_t all = 0;
    for (const auto& [reason, count] : reasons) {
        all += count;
    }
    return all;
}

/// "12 × “it is on accounts”; 3 × “it is on files”"
std::string commonest(const Coverage::Reasons& reasons) {
    constexpr std::size_t shown = 5;
    using Counted = std::pair<std::string, std::uint64_t>;
    std::vector<Counted> sorted(reasons.begin(), reasons.end());
    std::ranges::sort(sorted, std::greater(), &Counted::second);
    std::vector<std::string> parts;
    for (const auto& [reason, count] : sorted) {
        if (parts.size() == shown) {
            parts.emplace_back("and others");
            break;
        }
        parts.push_back(
            fmt::format("{} × “{}”", results::formatExactly(static_cast<double>(count)), reason));
    }
    return join(parts, "; ");
}

/// The name in "Table 'main.name' doesn't exist", in lower case.
std::string tableIn(const targets::SqlReply& reply) {
    const std::size_t start = reply.message.find('.') + 1;
    return lowered(reply.message.substr(start, reply.message.rfind("' ") - start));
}

/// Asks our engine about a log's statements in turn.
class LogJudge {
public:
    LogJudge(targets::StatementJudge& judge, const std::set<std::string>& refusedTables)
        : judge_(judge) {
        for (const std::string& name : refusedTables) {
            refused_.insert(lowered(excerpt(name)));
        }
    }

    Status add(const replay::SurveyedStatement& statement) {
        constexpr std::uint64_t sampling = 128;
        if (!statement.whyLeftOut.empty()) {
            countReason(leftOut, statement.whyLeftOut);
            return {};
        }
        verdicts_.resize(std::max(verdicts_.size(), statement.classNumber + 1));
        Verdict& verdict = verdicts_[statement.classNumber];
        if (const std::uint64_t seen = verdict.seen++;
            seen < sampling || seen % sampling == 0 || verdict.defines) {
            FB_TRY(judge(statement.text, verdict));
        }
        if (!verdict.reason.empty()) {
            countReason(verdict.isForAll ? leftOut : lacking, verdict.reason);
        }
        return {};
    }

    Coverage::Reasons leftOut;
    Coverage::Reasons lacking;

private:
    /// The latest on a class.
    struct Verdict {
        std::uint64_t seen = 0;
        std::string reason;
        bool isForAll = false;
        bool defines = false;
    };

    Status judge(std::string_view text, Verdict& verdict) {
        constexpr int noSuchTable = 1146;
        const targets::SqlReply reply = FB_TRY(judge_.judge(text));
        replay::LeadingWords words(text);
        const bool makes = words.accept({"create"});
        verdict.defines = makes || replay::effectOf(text) == replay::Effect::Definition;
        verdict.isForAll = reply.errorNumber == noSuchTable && !refused_.contains(tableIn(reply));
        verdict.reason =
            verdict.isForAll ? "it is on a table that is not restored" : reply.reason();
        if (makes && reply.errorNumber != 0) {
            while (!words.isAtEnd() && !words.accept({"table", "view"})) {
                words.advance();
            }
            refused_.insert(lowered(excerpt(words.nameAfter({"if", "not", "exists"}))));
        }
        return {};
    }

    targets::StatementJudge& judge_;
    /// The tables that a server may have, though it lacks them; as `tableIn` spells them.
    std::set<std::string> refused_;
    std::vector<Verdict> verdicts_;
};

Status addLog(Coverage& coverage, const workload::Profile& profile, LogJudge& judge,
              const std::vector<std::string>& targetNames, const Progress& progress) {
    const replay::PlayOptions options = FB_TRY(replay::PlayOptions::of(profile));
    const replay::LogSurvey survey = FB_TRY(replay::surveyLog(
        *profile.log(), options.statementLimit, progress, std::bind_front(&LogJudge::add, &judge)));
    FB_TRY(replay::checkSpeed(options.speed, survey));
    coverage.statements = survey.statements();
    coverage.unreadEntries = survey.unreadEntries;
    coverage.leftOut = judge.leftOut;
    coverage.notes.insert(coverage.notes.begin(), survey.notes.begin(), survey.notes.end());
    const std::uint64_t sent = coverage.statements - statementsIn(coverage.leftOut);
    for (const std::string& name : targetNames) {
        const targets::TargetInfo target = FB_TRY(targets::findTarget(name));
        Coverage::Reasons lacking = target.hasOurDialect ? judge.lacking : Coverage::Reasons();
        if (!target.runsSql) {
            lacking = {{"it has no SQL", sent}};
        }
        coverage.targets.push_back({name, target.title, sent - statementsIn(lacking), lacking});
    }
    return {};
}

} // namespace

std::vector<std::string> Coverage::lines() const {
    std::vector<std::string> all;
    const std::string unread =
        unreadEntries == 0 ? ""
                           : fmt::format(", apart from {} that could not be read",
                                         results::counted(unreadEntries, "entry", "entries"));
    for (const OfTarget& target : targets) {
        // Rounded down, so that only all of it is 100%.
        const double percent =
            std::floor(1000 * static_cast<double>(target.runnable) /
                       static_cast<double>(std::max<std::uint64_t>(statements, 1))) /
            10;
        all.push_back(fmt::format(
            "{} can run {}% of the log's {}{}.{}", target.title, percent,
            results::counted(statements, "statement"), unread,
            target.lacking.empty() ? "" : " These fail on it: " + commonest(target.lacking) + "."));
    }
    if (!leftOut.empty()) {
        all.push_back("On every target, these are left out or fail: " + commonest(leftOut) + ".");
    }
    return all;
}

results::ReplayFacts Coverage::facts() const {
    results::ReplayFacts known{.statements = statements};
    for (const OfTarget& target : targets) {
        known.coverage[target.name] = static_cast<double>(target.runnable) /
                                      static_cast<double>(std::max<std::uint64_t>(statements, 1));
    }
    return known;
}

Result<Coverage> coverageOf(const workload::Profile& profile,
                            const std::vector<std::string>& targetNames,
                            const std::string& scratchRoot, const Progress& progress) {
    const workload::NamedFile* log = profile.log();
    FB_TRY(replay::checkMark(*profile.dump(), partOf(progress, 0, 0.05)));
    FB_TRY(log != nullptr ? replay::checkMark(*log, partOf(progress, 0.05, 0.1)) : Status());

    const ScratchFolder scratch = FB_TRY(ScratchFolder::create(scratchRoot));
    const auto engine = FB_TRY(targets::StatementJudge::open(scratch.path()));
    const replay::RestoreReport restored = FB_TRY(replay::restoreDump(
        *profile.dump(), {.send = [&](std::string_view text) { return engine->judge(text); }},
        partOf(progress, 0.1, 0.4)));
    Coverage coverage{.notes = restored.dumpNotes};
    if (log != nullptr) {
        LogJudge judge(*engine, restored.refusedTables);
        FB_TRY(addLog(coverage, profile, judge, targetNames, partOf(progress, 0.4, 1)));
    }
    return coverage;
}

} // namespace fernbench::run
