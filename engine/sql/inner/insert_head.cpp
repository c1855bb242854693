#include "engine/sql/inner/insert_head.h"

#include "engine/base/text.h"

#include <algorithm>
#include <utility>

namespace fernbench::sql {
namespace {

/// The words of SQLite's dialect, whose quoting differs from MySQL's.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) { advance(); }

    bool atEnd() const { return atEnd_; }
    bool at(std::string_view word) const { return !quoted_ && equalIgnoringCase(word_, word); }
    std::string take() {
        std::string word = std::exchange(word_, {});
        advance();
        return word;
    }
    bool accept(std::string_view word) { return at(word) && (take(), true); }

private:
    void skipPast(std::string_view end, std::size_t from) {
        const std::size_t found = rest_.find(end, from);
        rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + end.size());
    }

    void advance() {
        for (rest_ = trimmed(rest_); rest_.starts_with("--") || rest_.starts_with("/*");
             rest_ = trimmed(rest_)) {
            skipPast(rest_[0] == '-' ? "\n" : "*/", 2);
        }
        atEnd_ = rest_.empty();
        quoted_ = rest_.find_first_of("'\"`[") == 0;
        if (quoted_) {
            const char close = rest_[0] == '[' ? ']' : rest_[0];
            for (bool more = true; more;) {
                word_ += rest_.substr(1, rest_.find(close, 1) - 1);
                skipPast({&close, 1}, 1);
                more = close != ']' && rest_.starts_with(close);
                word_.append(more ? 1 : 0, close);
            }
        } else if (!atEnd_) {
            word_ = rest_.substr(
                0, std::max<std::size_t>(1, std::ranges::find_if_not(rest_, isWordCharacter) -
                                                rest_.begin()));
            rest_.remove_prefix(word_.size());
        }
    }

    std::string_view rest_;
    std::string word_;
    bool quoted_ = false;
    bool atEnd_ = false;
};

} // namespace

std::string firstWordOf(std::string_view statement) {
    return lowered(Words(statement).take());
}

InsertHead readInsertHead(std::string_view statement) {
    InsertHead head;
    Words words(statement);
    for (; !words.atEnd() && !words.accept("INTO"); words.take()) {
        head.replaces = words.at("REPLACE");
    }
    do {
        words.take();
    } while (words.accept(".") || words.accept("AS"));
    while (words.accept(head.columns.empty() ? "(" : ",")) {
        head.columns.push_back(words.take());
    }
    if (words.at("DEFAULT")) {
        head.columns.emplace_back();
    }
    return head;
}

} // namespace fernbench::sql
