#include "harness/import/option_lines.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

/// As MySQL has it: a comment starts outside quotes, a pair of quotes around all is dropped, and a
/// backslash before any other character than these stays.
std::string optionValue(std::string_view text) {
    char quote = 0;
    std::size_t end = 0;
    for (; end < text.size() && (text[end] != '#' || quote != 0); ++end) {
        if (text[end] == '\\' && quote != 0) {
            ++end;
        } else if (text[end] == '"' || text[end] == '\'') {
            quote = quote == 0 ? text[end] : (quote == text[end] ? '\0' : quote);
        }
    }
    text = trimmed(text.substr(0, end));
    if (text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
        text = text.substr(1, text.size() - 2);
    }
    std::string value;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t known = text[i] == '\\' && i + 1 < text.size()
                                      ? std::string_view("ntrbs\"'\\").find(text[i + 1])
                                      : std::string_view::npos;
        value += known != std::string_view::npos ? "\n\t\r\b \"'\\"[known] : text[i];
        i += known != std::string_view::npos ? 1 : 0;
    }
    return value;
}

} // namespace

Result<std::vector<OptionLine>> optionLinesOf(std::string_view text, bool withHeadings) {
    std::vector<OptionLine> options;
    std::string group;
    int number = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        if (line.starts_with('[')) {
            if (line.find(']') == std::string::npos) {
                return invalid("line {}: the group's name has no closing bracket", number);
            }
            group = excerpt(lowered(trimmed(line.substr(1, line.find(']') - 1))));
            if (withHeadings) {
                options.push_back({number, group, "["});
            }
        } else if (line.starts_with('!')) {
            const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
            options.push_back({number, group, lowered(line.substr(0, end)),
                               std::string(trimmed(std::string_view(line).substr(end)))});
        } else if (!line.empty() && line[0] != '#' && line[0] != ';') {
            const std::size_t end = std::min(line.find_first_of("=# \t"), line.size());
            std::string name = lowered(line.substr(0, end));
            std::ranges::replace(name, '-', '_');
            name.erase(0, name.starts_with("loose_") ? 6 : 0);
            const std::string_view rest = trimmed(std::string_view(line).substr(end));
            options.push_back({number, group, std::move(name),
                               rest.starts_with('=') ? std::optional(optionValue(rest.substr(1)))
                                                     : std::nullopt});
        }
    }
    return options;
}

} // namespace fernbench::workload
