#include "harness/workload/making/ycsb_profile.h"

#include "engine/base/text.h"
#include "engine/schema/table_schema.h"
#include "harness/workload/profile.h"
#include "harness/workload/toml/document.h"

#include <algorithm>
#include <utility>

namespace fernbench::workload {

namespace {

/// A Java property file. Each property is taken out as it is read.
class Properties {
public:
    explicit Properties(std::string_view text) {
        int number = 0;
        std::string begun;
        for (const std::string& part : split(std::string(text) + '\n', '\n')) {
            ++number;
            const bool isComment =
                begun.empty() && (part.starts_with('#') || part.starts_with('!'));
            // An odd number of backslashes at its end continues a line.
            if (!isComment && (part.size() - (part.find_last_not_of('\\') + 1)) % 2 == 1) {
                begun.append(part, 0, part.size() - 1);
                continue;
            }
            const std::string line = std::exchange(begun, {}) + part;
            const std::size_t end = std::min(line.find_first_of("=: \t"), line.size());
            std::string_view value = trimmed(std::string_view(line).substr(end));
            value.remove_prefix(value.starts_with('=') || value.starts_with(':') ? 1 : 0);
            if (end > 0 && !isComment) {
                unread_[line.substr(0, end)] = {std::string(trimmed(value)), number};
            }
        }
    }

    bool has(const std::string& name) const { return unread_.contains(name); }

    template <typename Parse>
    auto take(const std::string& name, const std::string& fallback, Parse parse) {
        const auto found = unread_.extract(name);
        return found ? within(fmt::format("line {}: {}", found.mapped().line, name),
                              parse(found.mapped().value))
                     : parse(fallback);
    }

    /// The first choice is the default.
    Result<std::string> choose(const std::string& name, const std::vector<std::string>& choices) {
        return take(name, choices.front(), [&](const std::string& value) -> Result<std::string> {
            if (std::ranges::count(choices, lowered(value)) == 0) {
                return invalid("'{}' is not supported; choose from {}", excerpt(value),
                               join(choices, ", "));
            }
            return lowered(value);
        });
    }

    /// Without their values, which may be passwords.
    std::vector<std::string> unread() const {
        std::vector<std::string> names;
        names.reserve(unread_.size());
        for (const auto& [name, property] : unread_) {
            names.push_back(fmt::format("{} (line {})", excerpt(name), property.line));
        }
        return names;
    }

private:
    struct Property {
        std::string value;
        int line = 0;
    };

    std::map<std::string, Property> unread_;
};

Result<std::string> asItIs(const std::string& text) {
    return text;
}

auto countUpTo(std::uint64_t most) {
    return [most](const std::string& text) -> Result<std::uint64_t> {
        const std::uint64_t count = FB_TRY(parseCount(text));
        return count >= 1 && count <= most ? Result<std::uint64_t>(count)
                                           : invalid("it must be from 1 to {}", most);
    };
}

/// Returns the names of the fields.
Result<std::vector<std::string>> addUserTable(Properties& in, Document& profile) {
    const std::uint64_t count =
        FB_TRY(in.take("fieldcount", "10", countUpTo(schema::columnLimit - 1)));
    const std::uint64_t length = FB_TRY(in.take("fieldlength", "100", countUpTo(0xffffff)));
    const std::uint64_t shortest = FB_TRY(in.take("minfieldlength", "1", countUpTo(length)));
    const std::string lengths =
        FB_TRY(in.choose("fieldlengthdistribution", {"constant", "uniform", "zipfian"}));
    const std::string prefix = FB_TRY(in.take("fieldnameprefix", "field", asItIs));
    schema::TableSchema table{FB_TRY(in.take("table", "usertable", asItIs)),
                              {{"ycsb_key", {schema::TypeKind::Varchar, 32}, false}},
                              {0}};
    Document generators{
        {"ycsb_key", FB_TRY(in.choose("insertorder", {"hashed", "ordered"})) == "hashed"
                         ? "concat('user', fnv(row))"
                         : "concat('user', row)"}};
    const bool fitsInRow = count * length < 8000;
    std::vector<std::string> fields;
    while (fields.size() < count) {
        fields.push_back(prefix + std::to_string(fields.size()));
        table.columns.push_back(
            {fields.back(),
             {fitsInRow ? schema::TypeKind::Varchar : schema::TypeKind::Text,
              static_cast<std::uint32_t>(fitsInRow ? length
                                                   : std::max<std::uint64_t>(length, 0xffff))},
             false});
        generators[fields.back()] =
            lengths == "constant" ? fmt::format("ascii({})", length)
                                  : fmt::format("ascii({}({}, {}))", lengths, shortest, length);
    }
    FB_TRY(table.validate());
    profile["schema"] = table.toSql() + ";\n";
    profile["columns"][table.name] = generators;
    return fields;
}

Result<double> asPercentile(const std::string& text) {
    const double percent = FB_TRY(parseWeight(text));
    return percent > 0 && percent < 100 ? Result<double>(percent / 100)
                                        : invalid("it must be above 0 and below 100");
}

Result<double> asFraction(const std::string& text) {
    const double fraction = FB_TRY(parseWeight(text));
    return fraction > 0 ? Result<double>(fraction) : invalid("it must be above 0");
}

Result<Document> ycsbPick(Properties& in) {
    Document pick{
        {"pick", FB_TRY(in.choose("requestdistribution", {"uniform", "zipfian", "latest", "hotspot",
                                                          "sequential", "exponential"}))}};
    if (pick["pick"] == "hotspot") {
        pick["hot_rows"] = FB_TRY(in.take("hotspotdatafraction", "0.2", parseWeight));
        pick["hot_picks"] = FB_TRY(in.take("hotspotopnfraction", "0.8", parseWeight));
    } else if (pick["pick"] == "exponential") {
        pick["hot_rows"] = FB_TRY(in.take("exponential.frac", "0.8571428571", asFraction));
        pick["hot_picks"] = FB_TRY(in.take("exponential.percentile", "95", asPercentile));
    }
    return pick;
}

Status addYcsbOperations(Properties& in, const std::vector<std::string>& fields,
                         Document& operations) {
    const Document pick = FB_TRY(ycsbPick(in));
    const auto picking = [&](Document step) {
        step.update(pick);
        return step;
    };
    const bool readsAll = FB_TRY(in.take("readallfields", "true", parseSwitch));
    const auto reading = [&](Document step) {
        if (!readsAll) {
            step["select"] = fields.front();
        }
        return picking(std::move(step));
    };
    Document update{
        {"type", "update"},
        {FB_TRY(in.take("writeallfields", "false", parseSwitch)) ? "set" : "set_one", fields}};
    const std::uint64_t longest =
        FB_TRY(in.take("maxscanlength", "1000", countUpTo(1'000'000'000)));
    const std::uint64_t shortest = FB_TRY(in.take("minscanlength", "1", countUpTo(longest)));
    operations["read"] = reading({{"type", "get"}});
    operations["update"] = picking(update);
    operations["insert"]["type"] = "insert";
    operations["scan"] =
        reading({{"type", "range"}, {"limit", Document::array({shortest, longest})}});
    if (FB_TRY(in.choose("scanlengthdistribution", {"uniform", "zipfian"})) == "zipfian") {
        operations["scan"]["lengths"] = "zipfian";
    }
    update["pick"] = "same";
    const Document read = operations["read"];
    operations["readmodifywrite"]["steps"] = Document::array({read, update});
    return {};
}

} // namespace

bool isYcsbFile(std::string_view text) {
    const Properties in(text);
    return !in.has("schema") && std::ranges::any_of(std::array{"recordcount", "operationcount",
                                                               "workload", "readproportion"},
                                                    [&](const char* name) { return in.has(name); });
}

Result<std::string> profileForYcsb(std::string_view text, const std::string& name) {
    Properties in(text);
    FB_TRY(in.take("workload", "CoreWorkload", [](const std::string& type) {
        return type.ends_with("CoreWorkload") || lowered(type) == "core"
                   ? Status()
                   : invalid("only CoreWorkload is supported");
    }));
    Document profile{{"format", profileFormatVersion}, {"title", "YCSB workload " + name}};
    const std::vector<std::string> fields = FB_TRY(addUserTable(in, profile));
    const std::uint64_t threads = FB_TRY(in.take("threadcount", "1", countUpTo(256)));
    const std::uint64_t rate = FB_TRY(in.take("target", "0", parseCount));
    profile["settings"] = {{"batch", 1}, {"threads", threads}, {"rate", rate}};
    FB_TRY(addYcsbOperations(in, fields, profile["operations"]));

    Document run{{"name", "run"}, {"main", true}};
    const std::uint64_t operations = FB_TRY(in.take("operationcount", "0", parseCount));
    const std::uint64_t seconds = FB_TRY(in.take("maxexecutiontime", "0", parseCount));
    if (!in.has("recordcount") || operations + seconds == 0) {
        return invalid("it needs recordcount, and operationcount or maxexecutiontime");
    }
    if (operations > 0) {
        run["rows"] = operations;
    }
    if (seconds > 0) {
        run[operations > 0 ? "time_limit" : "duration"] = fmt::format("{}s", seconds);
    }
    for (const auto& [operation, usual] : {std::pair<std::string, std::string>("read", "0.95"),
                                           {"update", "0.05"},
                                           {"insert", "0"},
                                           {"scan", "0"},
                                           {"readmodifywrite", "0"}}) {
        run["mix"][operation] = FB_TRY(in.take(operation + "proportion", usual, parseWeight));
    }
    const std::uint64_t records = FB_TRY(in.take("recordcount", "", countUpTo(INT64_MAX)));
    Document load{
        {"name", "load"}, {"rows", records}, {"bulk", true}, {"threads", 1}, {"batch", 1000}};
    load["mix"]["insert"] = 1;
    profile["phases"] = Document::array({load, run});
    if (const std::vector<std::string> unread = in.unread(); !unread.empty()) {
        profile["notes"].push_back("These properties are ignored: " + join(unread, ", ") + ".");
    }
    return tomlOf(profile);
}

} // namespace fernbench::workload
