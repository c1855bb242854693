// `fernbench digest`: the classes of statement in a slow or general log.
#include "harness/import/query_log/digest.h"

#include "app/options/command_line.h"
#include "app/terminal/percentage.h"
#include "app/terminal/text_layout.h"
#include "harness/results/format.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace fernbench::app {
namespace {

struct DigestOptions {
    std::string log;
    std::size_t limit = 50;
    bool json = false;
};

bool isSlowLog(const workload::LogDigest& digest) {
    return digest.facts.format == workload::LogFacts::Format::Slow;
}

/// What the log does not give is null.
std::string digestJson(const workload::LogDigest& digest) {
    using Object = nlohmann::ordered_json;
    const auto known = [](const std::optional<std::uint64_t>& count) {
        return count ? Object(*count) : Object();
    };
    const auto seconds = [](double figure) { return std::round(figure * 1e6) / 1e6; };
    Object out{{"statements", digest.statements},
               {"damaged", digest.facts.damaged},
               {"too_long", digest.facts.tooLong},
               {"format", isSlowLog(digest) ? "slow" : "general"},
               {"server", digest.facts.server.empty() ? Object() : Object(digest.facts.server)},
               {"span_seconds", seconds(digest.spanSeconds)},
               {"is_sample", digest.facts.isSample()},
               {"notes", digest.notes()},
               {"classes", Object::array()}};
    Object& classes = out["classes"];
    for (const workload::LogClass& each : digest.classes) {
        classes.push_back(Object{{"fingerprint", each.fingerprint},
                                 {"count", each.count},
                                 {"seconds", seconds(each.seconds)},
                                 {"max_seconds", each.longestSeconds},
                                 {"rows_sent", known(each.rowsSent)},
                                 {"errors", known(each.errors)}});
    }
    return out.dump(2) + "\n";
}

std::string digestHeading(const workload::LogDigest& digest) {
    std::string heading =
        fmt::format("{} in {}, from a {} log", results::counted(digest.statements, "statement"),
                    results::counted(digest.classes.size(), "class", "classes"),
                    isSlowLog(digest) ? "slow" : "general");
    if (digest.spanSeconds > 0) {
        heading += " of " + results::formatFigure(digest.spanSeconds, results::Unit::Seconds);
    }
    if (!digest.facts.server.empty()) {
        heading += " by server " + digest.facts.server;
    }
    return wrapped(heading + ".");
}

/// The fingerprints come last, unaligned, because some are very long.
std::string digestTable(const workload::LogDigest& digest, std::size_t shown) {
    using results::formatFigure;
    using enum results::Unit;
    double total = 0;
    for (const workload::LogClass& each : digest.classes) {
        total += each.timed > 0 ? each.seconds : 0;
    }
    std::vector<Line> lines{isSlowLog(digest) ? Line{"Count", "Time", "Share", "Mean", "Longest"}
                                              : Line{"Count", "Share"}};
    for (const workload::LogClass& each : std::span(digest.classes).first(shown)) {
        const auto count = static_cast<double>(each.count);
        lines.push_back(
            isSlowLog(digest)
                ? Line{results::formatExactly(count), formatFigure(each.seconds, Seconds),
                       formatFigure(100 * each.seconds / total, Percent),
                       formatFigure(each.seconds / static_cast<double>(each.timed), Seconds),
                       formatFigure(each.longestSeconds, Seconds)}
                : Line{
                      results::formatExactly(count),
                      formatFigure(100 * count / static_cast<double>(digest.statements), Percent)});
    }
    const std::string figures = aligned(std::move(lines), 0);
    std::string out;
    for (std::size_t row = 0, start = 0; row <= shown; ++row) {
        const std::size_t end = figures.find('\n', start);
        out.append(figures, start, end - start).append("   ");
        out.append(row == 0 ? "Fingerprint" : digest.classes[row - 1].fingerprint).append("\n");
        start = end + 1;
    }
    return out;
}

Result<ExitStatus> showDigest(const DigestOptions& options, const Invocation& /*invocation*/) {
    const workload::LogDigest digest =
        FB_TRY(withProgress("Reading", [&](const Progress& progress) {
            return workload::digestLog(options.log, progress);
        }));
    if (options.json) {
        for (const std::string& note : digest.notes()) {
            say(note);
        }
        return print(digestJson(digest));
    }
    const std::size_t all = digest.classes.size();
    const std::size_t shown = options.limit == 0 ? all : std::min(options.limit, all);
    std::string out = digestHeading(digest);
    for (const std::string& note : digest.notes()) {
        out += wrapped(note);
    }
    if (shown > 0) {
        out += "\n" + digestTable(digest, shown);
    }
    if (shown < all) {
        out += fmt::format("\n--limit 0 lists the other {}.\n",
                           results::counted(all - shown, "class", "classes"));
    }
    return print(out);
}

} // namespace

void addDigestCommand(CommandLine& line) {
    auto [command, options] =
        line.add("digest", "Group the statements of a slow or general log", showDigest);
    command.add_option("LOG", options.log, "A query log, plain or packed with gzip or zstd")
        ->required();
    command.add_option("--limit", options.limit, "The table's rows; 0 for all (default 50)")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber);
    command.add_flag("--json", options.json, "Print every class as JSON");
}

} // namespace fernbench::app
