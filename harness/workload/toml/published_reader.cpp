// Reads the figures that a run is set beside: [published] and [[logged]].

#include "engine/base/text.h"
#include "harness/workload/toml/profile_parts.h"

#include <cmath>
#include <limits>

namespace fernbench::workload {

namespace {

using Measure = PublishedFigure::Measure;

Result<double> readAmount(const Item& item, Measure measure) {
    if (FB_TRY(item.text()) == "more") {
        return std::numeric_limits<double>::infinity();
    }
    if (measure == Measure::Time) {
        return toSeconds(FB_TRY(item.as(parseDuration)));
    }
    return static_cast<double>(FB_TRY(item.as(measure == Measure::Size ? parseBytes : parseCount)));
}

Result<PublishedFigure> readFigure(const Item& item, const Profile& profile) {
    FB_TRY(item.allowKeys({"title", "phase", "measure", "table", "when", "values"}));
    PublishedFigure figure{FB_TRY(FB_TRY(item.require("title")).text()),
                           FB_TRY(FB_TRY(item.require("phase")).text())};
    figure.measure = static_cast<Measure>(
        FB_TRY(chooseFrom({"rate", "time", "size"}, "measure", FB_TRY(item.require("measure")))));
    if (const auto table = item.find("table")) {
        figure.table =
            profile.tables[FB_TRY(chooseFrom(namesOf(profile.tables), "table", *table))].name;
    }
    const std::vector<Item> conditions = FB_TRY(item.entriesOf("when"));
    for (const Item& condition : conditions) {
        std::string value = FB_TRY(condition.text());
        if (Settings spelled; !profile.parameters.contains(condition.key())) {
            FB_TRY(within(condition.place(), spelled.set(condition.key(), value)));
            value = spelled.text(condition.key());
        }
        figure.conditions[condition.key()] = value;
    }
    const std::vector<Item> values = FB_TRY(item.entriesOf("values"));
    for (const Item& value : values) {
        const std::vector<Item> ends = value.elements();
        if (ends.empty() || ends.size() > 2) {
            return value.error("a value is one amount, or [least, most]");
        }
        const double least = FB_TRY(readAmount(ends.front(), figure.measure));
        const double most = FB_TRY(readAmount(ends.back(), figure.measure));
        figure.values.push_back({value.key(), least, most});
    }
    if (figure.values.size() < 2) {
        return item.error("a figure needs 'values' for two targets or more");
    }
    return figure;
}

} // namespace

Result<Published> readPublished(const Item& item, const Profile& profile) {
    FB_TRY(item.allowKeys({"source", "summary", "figures"}));
    Published published{FB_TRY(FB_TRY(item.require("source")).text())};
    if (const auto summary = item.find("summary")) {
        published.summary = trimmed(FB_TRY(summary->text()));
    }
    for (const Item& entry : item.elementsOf("figures")) {
        PublishedFigure figure = FB_TRY(readFigure(entry, profile));
        published.figures.push_back(std::move(figure));
    }
    return published;
}

Result<std::vector<results::ReferenceClass>> readLogged(const Item& root) {
    std::vector<results::ReferenceClass> classes;
    for (const Item& item : root.elementsOf("logged")) {
        if (classes.size() == results::operationLimit) {
            return item.error(
                fmt::format("a profile can have {} logged classes", results::operationLimit));
        }
        FB_TRY(item.allowKeys({"fingerprint", "count", "seconds", "sent_as"}));
        results::ReferenceClass& added = classes.emplace_back();
        added.fingerprint =
            results::keptFingerprint(FB_TRY(FB_TRY(item.require("fingerprint")).text()));
        added.logged.count = FB_TRY(FB_TRY(item.require("count")).as(parseCount));
        if (const auto seconds = item.find("seconds")) {
            added.logged.seconds = seconds->node().value_or(-1.0);
            if (!std::isfinite(added.logged.seconds) || added.logged.seconds < 0) {
                return seconds->error("'seconds' is a number from 0 up, without quotes");
            }
        }
        if (const auto sent = item.find("sent_as")) {
            added.sentAs = results::keptFingerprint(FB_TRY(sent->text()));
        }
    }
    return classes;
}

} // namespace fernbench::workload
