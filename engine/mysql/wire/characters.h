// A client's character set. Inside the server all text is in UTF-8.
#pragma once

#include "engine/base/result.h"
#include "engine/mysql/expression/variables.h"

#include <optional>

namespace fernbench::mysql::wire {

/// That of the collation that a client names as it logs in. Error 1235 for any other.
Result<CharacterSet> characterSetOf(unsigned collationNumber);

/// Appends a client's text in UTF-8.
void appendDecoded(std::string& out, CharacterSet from, std::string_view text);
std::string decoded(CharacterSet from, std::string_view text);
/// Appends a text for a client, with `?` for each character that its set lacks.
void appendEncoded(std::string& out, CharacterSet to, std::string_view text);

/// The statements of one command, any of which may change the character set of those after it.
class StatementText {
public:
    /// Some clients send the zero byte that ends a text in C.
    explicit StatementText(std::string_view sent)
        : sent_(sent.substr(0, sent.size() - (sent.ends_with('\0') ? 1 : 0))) {}

    /// What is left, in UTF-8.
    Result<std::string_view> rest(CharacterSet characters);
    /// Takes this many bytes off what `rest` last gave.
    void drop(std::size_t size);

private:
    std::string_view sent_;
    /// Made when it is first needed. From `decodedStart_` on, it is `sent_` read as latin1.
    std::optional<std::string> decoded_;
    std::size_t decodedStart_ = 0;
    bool gaveDecoded_ = false;
};

} // namespace fernbench::mysql::wire
