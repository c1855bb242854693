#include "harness/results/analysis/likeness.h"

#include "harness/results/analysis/class_comparison.h"
#include "harness/results/analysis/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fernbench::results {
namespace {

/// By the fingerprints of the profile's statements. The shares are still counts.
using LikenessByClass = std::map<std::string, ClassLikeness>;

void addLoggedClasses(LikenessByClass& classes, const Reference& reference,
                      const std::vector<Variant>& sides) {
    for (const ReferenceClass& logged : reference.classes) {
        ClassLikeness& one =
            classes[keptFingerprint(logged.sentAs.empty() ? logged.fingerprint : logged.sentAs)];
        const auto count = static_cast<double>(logged.logged.count);
        // Where the profile has one statement for several classes, the latencies are the first's.
        if (one.sides.empty()) {
            one.loggedMeanMs = count > 0 ? 1000 * logged.logged.seconds / count : absent;
            for (const Variant& side : sides) {
                const auto replayed = logged.replayed.find(side.first().target);
                one.sides.push_back(
                    {replayed != logged.replayed.end() ? replayed->second.medianMs : absent});
            }
        }
        one.loggedShare += count;
    }
}

void addCountedClasses(LikenessByClass& classes, const OperationComparison& counted) {
    for (const ComparedOperation& row : counted.rows) {
        if (row.first().kind != OperationFigures::Kind::Class || !row.first().group.empty()) {
            continue;
        }
        ClassLikeness& one = classes[row.first().name];
        one.sides.resize(row.sides.size());
        for (std::size_t side = 0; side < row.sides.size(); ++side) {
            one.share += static_cast<double>(row.sides[side].count());
            one.sides[side].hereMs = row.sides[side].latency.median;
        }
    }
}

/// "94.0% on InnoDB"; empty if the side has no replay to be held against.
std::string shareNearReplay(const Likeness& likeness, std::size_t side) {
    double near = 0;
    bool hasReplay = false;
    for (const ClassLikeness& one : likeness.classes) {
        const double ratio = one.sides[side].hereMs / one.sides[side].replayedMs;
        hasReplay = hasReplay || isKnown(one.sides[side].replayedMs);
        near += ratio >= 0.5 && ratio <= 2 ? one.loggedShare : 0;
    }
    return hasReplay && whyInDoubt(likeness.sides[side], "").empty()
               ? fmt::format("{} on {}", formatFigure(100 * near, Unit::Percent),
                             likeness.sides[side].label())
               : "";
}

} // namespace

double Likeness::mixDistance() const {
    double sum = 0;
    for (const ClassLikeness& one : classes) {
        sum += std::abs(one.share - one.loggedShare);
    }
    return sum / 2;
}

Likeness likenessOf(const Run& run) {
    constexpr std::size_t sideLimit = 3;
    if (run.summary.reference.classes.empty()) {
        return {};
    }
    const OperationComparison counted = compareOperations(variantsOf({&run, 1}), "", sideLimit);
    LikenessByClass classes;
    addLoggedClasses(classes, run.summary.reference, counted.sides);
    addCountedClasses(classes, counted);
    double logged = 0;
    double sent = 0;
    for (const auto& [name, one] : classes) {
        logged += one.loggedShare;
        sent += one.share;
    }
    if (logged == 0 || sent == 0) {
        return {};
    }
    Likeness likeness{counted.sides};
    for (auto& [name, one] : classes) {
        one.fingerprint = name;
        one.loggedShare /= logged;
        one.share /= sent;
        likeness.classes.push_back(std::move(one));
    }
    std::ranges::sort(likeness.classes, [](const ClassLikeness& a, const ClassLikeness& b) {
        return std::tie(b.loggedShare, b.share, a.fingerprint) <
               std::tie(a.loggedShare, a.share, b.fingerprint);
    });
    return likeness;
}

std::string likenessFinding(const Run& run) {
    const Likeness likeness = likenessOf(run);
    if (likeness.classes.empty()) {
        return {};
    }
    const std::string mix =
        fmt::format("The mix of classes differs from the log's in {:.1f}% of the statements.",
                    100 * likeness.mixDistance());
    std::vector<std::string> shares(likeness.sides.size());
    for (std::size_t side = 0; side < shares.size(); ++side) {
        shares[side] = shareNearReplay(likeness, side);
    }
    std::erase(shares, "");
    return shares.empty()
               ? mix
               : fmt::format("{} Those whose class has a median latency within a factor of two of "
                             "the replay's (run {}) are {}.",
                             mix, run.summary.reference.replayRun, withAnd(std::move(shares)));
}

} // namespace fernbench::results
