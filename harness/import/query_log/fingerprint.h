// A statement without its literals: as the name of its class, and as a template that can be run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::workload {

/// A longer fingerprint is cut to this, and ends in a hash of the whole.
constexpr std::size_t fingerprintLimitBytes = std::size_t{16} << 10;

/// Groups as pt-query-digest does, so digits in names are `?` too: "select c from sbtest? where
/// id in(?+)". It keeps no literal and no comment, whatever the text, and is valid UTF-8.
std::string fingerprintOf(std::string_view statement);
/// The same into `out`, whose memory is used again.
void fingerprintInto(std::string_view statement, std::string& out);

struct StatementLiteral {
    enum class Kind { Integer, Decimal, Float, Text, Binary, Null };

    Kind kind = Kind::Integer;
    /// A number as it is written, with its sign; or the bytes that a quotation or `0x` stands for.
    std::string value;
    /// Not if the grammar wants it written out: `ORDER BY 1`, `DECIMAL(10, 2)`, `SEPARATOR ','`,
    /// `AS 'name'`, `->'$.path'`.
    bool isBindable = true;
};

/// The statement is `pieces[0]`, `literals[0]`, `pieces[1]` and so on. Names keep their case and
/// digits, comments are dropped, spaces are single, and lists keep their length.
struct StatementTemplate {
    std::vector<std::string> pieces; ///< One more than `literals`.
    std::vector<StatementLiteral> literals;

    /// With `?` for each literal.
    std::string text() const;
};

/// Empty if a quotation or a comment is not closed.
std::optional<StatementTemplate> templateOf(std::string_view statement);

} // namespace fernbench::workload
