#include "harness/import/query_log/reading/other_files.h"

#include "engine/base/text.h"
#include "harness/import/query_log/reading/entry_head.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

constexpr std::string_view changedLog =
    "perhaps one whose line ends were changed; use the file as the server wrote it";

} // namespace

std::string_view kindOfOtherFile(std::string_view start) {
    const auto startsAny = [&](std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks, [&](std::string_view m) { return start.starts_with(m); });
    };
    if (startsAny({"\376bin", "\375bin"})) {
        return "a binary log";
    }
    if (start.size() > 262 && start.substr(257, 5) == "ustar") {
        return "a tar archive; unpack it";
    }
    if (firstLineOf(start).find("\r# Query_time: ") != std::string_view::npos) {
        return changedLog;
    }
    if (startsAny({"-- MySQL dump", "-- MariaDB dump", "/*M!999999", "/*!999999"})) {
        return "an SQL dump";
    }
    return {};
}

std::string_view guessAtOtherFile(std::string_view start) {
    const std::string text = lowered(start.substr(0, std::size_t{16} << 10));
    const auto hasAny = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(
            parts, [&](std::string_view part) { return text.find(part) != std::string::npos; });
    };
    if (trimmed(text).empty()) {
        return "empty";
    }
    if (text.find('\0') != std::string::npos) {
        return "binary data";
    }
    if (hasAny({" query\t"})) {
        return changedLog;
    }
    if (hasAny({"\n# at 4\n", "end_log_pos"})) {
        return "a binary log as mysqlbinlog prints it";
    }
    if (hasAny({" [note] ", " [warning] ", " [error] ", " [system] "})) {
        return "a server's error log";
    }
    if (hasAny({"# profile\n", "# overall: "})) {
        return "a report of pt-query-digest";
    }
    if (hasAny({"create table", "insert into", "select "}) && hasAny({";\n", ";\r"})) {
        return "an SQL dump or script";
    }
    if (std::ranges::count(firstLineOf(text), ',') > 1) {
        return "perhaps a CSV file; a server writes a query log with log_output=FILE";
    }
    return "text with no log entry in its first MiB";
}

} // namespace fernbench::workload
