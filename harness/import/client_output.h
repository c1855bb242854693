// Takes the SQL out of what a MySQL client printed. Other text passes as it is.

#pragma once

#include <string>
#include <string_view>

namespace fernbench::workload {

/// Empty for a prompt, a frame or a heading.
std::string withoutDecoration(std::string_view line);

/// The same for a text that arrives in pieces. Its lines keep their numbers, and end in LF.
class ClientOutputFilter {
public:
    void add(std::string_view piece, std::string& out);
    void finish(std::string& out) { endLine(out); }

private:
    void endLine(std::string& out);

    std::string line_;
    /// The line's start has been passed on.
    bool isLong_ = false;
    bool followsReturn_ = false;
};

} // namespace fernbench::workload
