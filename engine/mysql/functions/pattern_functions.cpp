// Regular expressions, by ICU as in MySQL 8.
#include "engine/base/text.h"
#include "engine/mysql/functions/function_tables.h"

#include <unicode/regex.h>

#include <array>

namespace fernbench::mysql::functions {
namespace {

constexpr std::size_t patternLimitBytes = 8192;
/// One of ICU's steps is ten thousand choices. A text may take so many, and one more for each
/// `bytesPerStep` that it has.
constexpr std::int32_t patternSteps = 1000;
constexpr std::size_t bytesPerStep = 1000;

/// A compiled pattern, and the text that it searches. A binary string's bytes are its characters.
class Search {
public:
    explicit Search(const Context& context) : context_(context) {}

    /// The text is the call's first argument, and the pattern its second.
    Status start(const Call& call, std::uint32_t flags) {
        isBinary_ = call.isBinary;
        if (!matcher_ || call.string(1) != pattern_ || flags != flags_) {
            FB_TRY(compile(call.string(1), flags));
        }
        text_ = decoded(call.string(0));
        UErrorCode code = U_ZERO_ERROR;
        matcher_->reset(text_).setTimeLimit(patternSteps + call.string(0).size() / bytesPerStep,
                                            code);
        return {};
    }

    /// Whether there is a further match.
    Result<bool> next() {
        UErrorCode code = U_ZERO_ERROR;
        const bool isFound = matcher_->find(code) != 0;
        if (U_SUCCESS(code) != 0) {
            return isFound;
        }
        FB_TRY(context_.mayGoOn());
        return refuse(Errno::PatternTooSlow,
                      "The regular expression '{}' needs too much time or memory for this text",
                      excerpt(pattern_));
    }

    /// Where a group of the match lies. One that took no part is empty.
    std::pair<std::int32_t, std::int32_t> group(int number) const {
        UErrorCode code = U_ZERO_ERROR;
        return {std::max(matcher_->start(number, code), 0),
                std::max(matcher_->end(number, code), 0)};
    }

    std::int32_t end() const { return text_.length(); }
    std::int32_t charactersBefore(std::int32_t offset) const {
        return text_.countChar32(0, offset);
    }

    void append(std::string& out, std::pair<std::int32_t, std::int32_t> range) const {
        if (!isBinary_) {
            text_.tempSubStringBetween(range.first, range.second).toUTF8String(out);
        }
        for (std::int32_t at = range.first; isBinary_ && at < range.second; ++at) {
            out.push_back(static_cast<char>(text_[at]));
        }
    }

private:
    icu::UnicodeString decoded(std::string_view bytes) const {
        if (!isBinary_) {
            return icu::UnicodeString::fromUTF8(bytes);
        }
        icu::UnicodeString text;
        for (const unsigned char byte : bytes) {
            text.append(char16_t{byte});
        }
        return text;
    }

    Status compile(std::string_view pattern, std::uint32_t flags) {
        matcher_.reset();
        if (pattern.size() > patternLimitBytes) {
            return refuse(Errno::BadPattern, "A regular expression may have at most {} bytes",
                          patternLimitBytes);
        }
        UErrorCode code = U_ZERO_ERROR;
        auto matcher = std::make_shared<icu::RegexMatcher>(decoded(pattern), flags, code);
        matcher->setMatchCallback(mayGoOn<std::int32_t>, &context_, code);
        matcher->setFindProgressCallback(mayGoOn<std::int64_t>, &context_, code);
        if (U_FAILURE(code) != 0) {
            return refuse(Errno::BadPattern, "The regular expression '{}' is wrong: {}",
                          excerpt(pattern), u_errorName(code));
        }
        matcher_ = std::move(matcher);
        pattern_ = pattern;
        flags_ = flags;
        return {};
    }

    template <typename Progress>
    static UBool mayGoOn(const void* context, Progress /*progress*/) {
        return static_cast<UBool>(static_cast<const Context*>(context)->mayGoOn().has_value());
    }

    const Context& context_;
    std::string pattern_;
    std::uint32_t flags_ = 0;
    bool isBinary_ = false;
    icu::UnicodeString text_;
    std::shared_ptr<icu::RegexMatcher> matcher_;
};

/// By the third argument of REGEXP_LIKE.
Result<std::uint32_t> flagsOf(std::string_view letters, std::uint32_t flags) {
    for (const char letter : letters) {
        switch (letter) {
        case 'c':
            flags &= ~UREGEX_CASE_INSENSITIVE;
            break;
        case 'i':
            flags |= UREGEX_CASE_INSENSITIVE;
            break;
        case 'm':
            flags |= UREGEX_MULTILINE;
            break;
        case 'n':
            flags |= UREGEX_DOTALL;
            break;
        case 'u':
            break;
        default:
            return refuse(Errno::WrongArguments, "Incorrect arguments to regexp_like");
        }
    }
    return flags;
}

Result<Search*> startSearch(Call& call, std::string_view options = {}) {
    const std::uint32_t usual =
        UREGEX_UNIX_LINES | (call.typeAt(0).ignoresCase ? UREGEX_CASE_INSENSITIVE : 0);
    auto& search = call.state.has_value() ? *std::any_cast<Search>(&call.state)
                                          : call.state.emplace<Search>(call.context);
    FB_TRY(search.start(call, FB_TRY(flagsOf(options, usual))));
    return &search;
}

Status testPattern(Call& call) {
    Search* search = FB_TRY(startSearch(call, call.size() == 3 ? call.string(2) : ""));
    call.giveExact(int{FB_TRY(search->next())});
    return {};
}

Status locatePattern(Call& call) {
    Search* search = FB_TRY(startSearch(call));
    const bool isFound = FB_TRY(search->next());
    call.giveExact(isFound ? search->charactersBefore(search->group(0).first) + 1 : 0);
    return {};
}

Status extractPattern(Call& call) {
    Search* search = FB_TRY(startSearch(call));
    std::string& out = call.newString();
    if (FB_TRY(search->next())) {
        search->append(out, search->group(0));
    }
    return {};
}

/// `\1` stands for a group. It stops once the result is too large.
void appendReplacement(std::string& out, std::string_view replacement, const Search& search) {
    for (std::size_t at = 0; at < replacement.size() && out.size() <= packetLimitBytes; ++at) {
        if (replacement[at] != '\\') {
            out.push_back(replacement[at]);
            continue;
        }
        const std::string_view escaped = replacement.substr(++at, 1);
        if (const auto number = numberIn<int>(escaped)) {
            search.append(out, search.group(*number));
        } else {
            out.append(escaped);
        }
    }
}

Status replacePattern(Call& call) {
    Search* search = FB_TRY(startSearch(call));
    std::string& out = call.newString();
    std::int32_t done = 0;
    while (out.size() <= packetLimitBytes && FB_TRY(search->next())) {
        FB_TRY(call.context.mayGoOn());
        const auto [start, end] = search->group(0);
        if (start == end) {
            return unsupported("a pattern that matches an empty text, in '{}'", call.source);
        }
        search->append(out, {std::exchange(done, end), start});
        appendReplacement(out, call.string(2), *search);
    }
    search->append(out, {done, search->end()});
    if (!call.fits(out.size())) {
        call.result = nullValue;
    }
    return {};
}

template <Status (*Find)(Call&)>
const Value& searched(Call& call) {
    Status status = Find(call);
    return status ? call.result : call.fail(Failure(std::move(status.error())));
}

/// MySQL 8 has further ones.
template <std::size_t Most>
Status limitArguments(Call& call) {
    if (call.size() > Most) {
        return unsupported("more than {} arguments of {}", Most, call.name);
    }
    return {};
}

} // namespace

Functions patternFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"regexp_like", "ss|b", integerType, searched<testPattern>},
        {"regexp_instr", "ss|aaaa", integerType, searched<locatePattern>, limitArguments<2>},
        {"regexp_substr", "ss|aaa", textType, searched<extractPattern>, limitArguments<2>},
        {"regexp_replace", "sss|aaa", textType, searched<replacePattern>, limitArguments<3>},
    });
    return table;
}

} // namespace fernbench::mysql::functions
