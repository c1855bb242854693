// What had to be left out of a schema or changed in it, and how much of that the caller accepts.

#pragma once

#include "engine/base/result.h"

#include <map>
#include <vector>

namespace fernbench::schema {

/// What may be left out with a notice. Anything more is an error.
enum class Tolerance {
    None,
    Features, ///< What a table can do without.
    Tables,   ///< Also whole tables and statements.
};

/// Something that is not supported. It becomes a notice only if the final table still has it.
struct Loss {
    int line = 0;
    std::string what;
    std::string instead = "it is left out";
};

template <typename T>
Result<T> onLine(int line, Result<T> result) {
    return result ? std::move(result) : within(fmt::format("line {}", line), std::move(result));
}

class Notices {
public:
    explicit Notices(Tolerance tolerance) : tolerance_(tolerance) {}

    Tolerance tolerance() const { return tolerance_; }
    bool isStrict() const { return tolerance_ == Tolerance::None; }

    /// A text that has been noted before is not noted again.
    void note(int line, const std::string& text) { lineOfNote_.emplace(text, line); }
    void take(Notices other) { lineOfNote_.merge(other.lineOfNote_); }

    /// An error has no line. `owner` follows the words for what is lost.
    Status leaveOut(const Loss& loss, std::string_view owner = {}) {
        if (isStrict()) {
            return invalid(ErrorKind::NotSupported, "{}{} is not supported", loss.what, owner);
        }
        note(loss.line, fmt::format("{}{} is not supported; {}", loss.what, owner, loss.instead));
        return {};
    }

    /// In the order of their lines.
    std::vector<std::string> all() const {
        std::multimap<int, std::string> byLine;
        for (const auto& [text, number] : lineOfNote_) {
            byLine.emplace(number, text);
        }
        std::vector<std::string> texts;
        texts.reserve(byLine.size());
        for (const auto& [number, text] : byLine) {
            texts.push_back(fmt::format("line {}: {}", number, text));
        }
        return texts;
    }

private:
    Tolerance tolerance_;
    std::map<std::string, int> lineOfNote_;
};

} // namespace fernbench::schema
