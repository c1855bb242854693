#include "engine/base/text.h"
#include "harness/import/query_log/reading/entry_head.h"

#include <algorithm>

namespace fernbench::workload {

// "TIME\t   ID COMMAND\tARGUMENT", where the time may be left out.
EntryHead generalHeadAt(std::string_view text) {
    const LogTime time = !text.empty() && isDigit(text[0]) ? logTimeAt(text) : LogTime();
    const bool isTimed = time.length > 0 && text.substr(time.length).starts_with('\t');
    const EntryHead other{.length = isTimed ? time.length : 0, .isWhole = false};
    const std::size_t id = text.find_first_not_of(" \t", time.length);
    if (id < 2 || id == std::string_view::npos || !isDigit(text[id])) {
        return other;
    }
    const std::size_t space = text.find_first_not_of("0123456789", id);
    if (space == std::string_view::npos || text[space] != ' ') {
        return other;
    }
    const LogCommand* command = logCommandAt(text.substr(space + 1));
    if (command == nullptr) {
        return other;
    }
    const std::size_t end = space + 1 + command->name().size();
    const std::string_view after = firstLineOf(text.substr(end));
    if (time.length == 0 && !after.starts_with('\t') && !after.starts_with("  ") &&
        !trimmed(after).empty()) {
        return other;
    }
    return {.length = end,
            .command = command,
            .connection = numberIn<std::uint64_t>(text.substr(id, space - id)),
            .time = time};
}

// "user@host on schema using Socket"
std::string_view schemaOfConnect(std::string_view argument) {
    const std::size_t on = argument.find(" on ");
    if (on == std::string_view::npos) {
        return {};
    }
    const std::string_view rest = argument.substr(on + 3);
    return trimmed(rest.substr(0, rest.rfind(" using ")));
}

std::optional<LogBanner> logBannerAt(std::string_view text) {
    constexpr std::string_view mark = ", Version: ";
    const std::string_view line = firstLineOf(text);
    if (!trimmed(line).ends_with("started with:") || line.rfind(mark) == std::string_view::npos ||
        !equalIgnoringCase(text.substr(line.size(), 8), "tcp port")) {
        return std::nullopt;
    }
    std::string_view version = line.substr(line.rfind(mark) + mark.size()).substr(0, 60);
    version = {version.begin(), std::ranges::find_if_not(version, [](char c) {
                   return isDigit(c) || isLetter(c) || c == '.' || c == '-' || c == '+' || c == '~';
               })};
    std::size_t length = line.size() + firstLineOf(text.substr(line.size())).size();
    if (text.substr(length).starts_with("Time")) {
        length += firstLineOf(text.substr(length)).size();
    }
    return LogBanner{length, version};
}

} // namespace fernbench::workload
