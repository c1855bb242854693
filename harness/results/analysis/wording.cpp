#include "harness/results/analysis/wording.h"

#include "engine/base/text.h"
#include "harness/settings/setting_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fernbench::results {
namespace {

struct Rewording {
    std::string_view written;
    std::string_view inWindow;
    std::string_view inReport;
};

constexpr auto rewordings = std::to_array<Rewording>({
    {": 'fernbench sweep' runs it", ": type several values into a field to run one", ""},
    {"Run > Find leftovers, or 'fernbench clean' with this --server", "Run > Find leftovers",
     "drop it on the server"},
    {"name its copy on this machine with 'fernbench repeat --data'",
     "open its copy on this machine with File > Load data", "it needs a copy of that file"},
    {"'fernbench run FILE' measures", "File > Open profile measures", "As a profile, it gives"},
    {" or name another with --history", "", ""},
    {" with --set", " in the form", ""},
    {"'fernbench repeat' tunes anew", "repeat it to tune anew", "a repeat tunes anew"},
});

struct FlagControl {
    std::string_view flag;
    std::string_view title;
    std::string_view choices; ///< Between commas: those that a message may name after the flag.
};

constexpr auto flagControls = std::to_array<FlagControl>({
    {"--data", "Data file", ""},
    {"--schema", "Schema", ""},
    {"--log", "Log", ""},
    {"--database", "Database", ""},
    {"--speed", "Speed", "serial,max"},
    {"--table", "Table", ""},
    {"--index", "Indexes", ""},
    {"--rows", "Rows", ""},
    {"--duration", "Duration", ""},
    {"--repeat", "Repeats", ""},
    {"--require", "Limits", ""},
    {"--budget", "Budget", ""},
    {"--maximize", "Goal", ""},
    {"--minimize", "Goal", ""},
    {"--vary", "Settings to search", ""},
    {"--target", "Targets", ""},
    {"--resume", "Resume", ""},
    {"--my-cnf", "Take settings from my.cnf", ""},
    {"--server", "Server", ""},
    {"--encoding", "Encoding", ""},
    {"--separator", "Separator", ""},
    {"--header", "Header: yes", ""},
    {"--no-header", "Header: no", ""},
    {"--skip-lines", "Title lines", ""},
    {"--escapes", "Escapes", "quotes,backslash,none"},
    {"--quotes", "Quotes", ""},
    {"--decimal", "Decimal mark", "point,comma"},
    {"--date-order", "Date order", "dmy,mdy,ymd"},
    {"--na", "NA in text", ""},
    {"--null", "Also NULL", ""},
    {"--text", "Keep as text", ""},
    {"--binary", "Binary cells", ""},
    {"--bits", "BIT columns", ""},
    {"--extra-columns", "Extra columns", "refuse,skip"},
});

std::string_view leadingWord(std::string_view text) {
    const auto end = std::ranges::find_if(
        text, [](char c) { return !isWordCharacter(c) && c != '-' && c != '/'; });
    return {text.begin(), end};
}

const FlagControl* flagStarting(std::string_view text) {
    const auto* found = std::ranges::find(flagControls, leadingWord(text), &FlagControl::flag);
    return found != flagControls.end() ? found : nullptr;
}

/// The length of the quotation that the text starts with. An apostrophe does not end it.
std::size_t quotationLength(std::string_view text) {
    std::size_t end = 0;
    do {
        end = text.find('\'', end + 1);
    } while (end < text.size() - 1 && isWordCharacter(text[end + 1]));
    return end == std::string_view::npos ? text.size() : end + 1;
}

// Each `take` moves what it knows from the start of `rest` to `out`, and tells if it did.

bool takeRewording(std::string_view& rest, std::string& out, Reader reader) {
    const auto* found = std::ranges::find_if(
        rewordings, [&](const Rewording& one) { return rest.starts_with(one.written); });
    if (found == rewordings.end()) {
        return false;
    }
    out += reader == Reader::Window ? found->inWindow : found->inReport;
    rest.remove_prefix(found->written.size());
    return true;
}

bool takeBracketedAdvice(std::string_view& rest) {
    if (!rest.starts_with(" (") || flagStarting(rest.substr(2)) == nullptr) {
        return false;
    }
    rest.remove_prefix(std::min(rest.find(')'), rest.size() - 1) + 1);
    return true;
}

bool takeFlag(std::string_view& rest, std::string& out) {
    const FlagControl* control = rest.starts_with("--") ? flagStarting(rest) : nullptr;
    if (control == nullptr) {
        return false;
    }
    rest.remove_prefix(control->flag.size());
    const std::string_view next = rest.starts_with(' ') ? leadingWord(rest.substr(1)) : "";
    if (!next.empty() && std::ranges::count(split(control->choices, ','), next) > 0) {
        out += fmt::format("“{}: {}”", control->title, next);
        rest.remove_prefix(next.size() + 1);
    } else {
        out += fmt::format("“{}”", control->title);
    }
    return true;
}

/// A message about a setting starts with its name.
void takeSettingName(std::string_view& rest, std::string& out) {
    const std::string_view name = rest.substr(0, rest.find_first_of(": "));
    if (const workload::SettingInfo* info = workload::findSetting(name)) {
        out += fmt::format("“{}”", info->title);
        rest.remove_prefix(name.size());
    }
}

} // namespace

std::string worded(std::string_view message, Reader reader) {
    if (reader == Reader::Terminal) {
        return std::string(message);
    }
    std::string out;
    std::string_view rest = message;
    if (reader == Reader::Window) {
        takeSettingName(rest, out);
    }
    while (!rest.empty()) {
        const bool startsWord = out.empty() || isSpace(out.back()) || out.back() == '(';
        if (takeRewording(rest, out, reader) ||
            (reader == Reader::Report && takeBracketedAdvice(rest)) ||
            (startsWord && takeFlag(rest, out))) {
            continue;
        }
        const std::size_t length = startsWord && rest.front() == '\'' ? quotationLength(rest) : 1;
        out += rest.substr(0, length);
        rest.remove_prefix(length);
    }
    return out;
}

} // namespace fernbench::results
