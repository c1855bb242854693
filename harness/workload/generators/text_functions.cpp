// The functions that make text.

#include "engine/base/text.h"
#include "harness/import/text_file.h"
#include "harness/workload/generators/functions.h"

#include <algorithm>
#include <array>
#include <span>

namespace fernbench::workload {

namespace {

constexpr std::string_view alphabet =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
constexpr std::size_t textLimit = 16 * mebibyte;
constexpr const char* dictionaryPath = "/usr/share/dict/words";

Result<Expression> patternText(const Arguments& arguments) {
    return TextExpression([pattern = asText(arguments[0])](Draw& draw, std::string& out) {
        const std::size_t start = out.size();
        pattern(draw, out);
        for (std::size_t i = start; i < out.size(); ++i) {
            if (out[i] == '#' || out[i] == '*') {
                out[i] = alphabet[draw.random.uniform(out[i] == '#' ? 10 : alphabet.size())];
            } else if (out[i] == '?') {
                out[i] = alphabet[10 + draw.random.uniform(26)];
            }
        }
    });
}

/// Calls `append` with a count that lies between the arguments.
template <typename Append>
Result<Expression> series(const Arguments& arguments, Append append) {
    const WholeExpression length = FB_TRY(
        arguments.size() == 1 ? asWhole(arguments[0]) : uniformBetween(arguments[0], arguments[1]));
    return TextExpression([length, append](Draw& draw, std::string& out) {
        append(draw.random, out,
               static_cast<std::size_t>(std::clamp<Int128>(length(draw), 0, textLimit + 1)));
        draw.error = out.size() > textLimit ? "a text grows beyond 16 MiB" : draw.error;
    });
}

/// Of those from `First` to `Last`.
template <char First, char Last>
Result<Expression> characters(const Arguments& arguments) {
    return series(arguments, [](Random& random, std::string& out, std::size_t count) {
        const std::size_t start = out.size();
        out.resize(std::max(start, std::min(start + count, textLimit + 1)));
        Random own = random; // A local one stays in a register while characters are stored.
        for (char& character : std::span(out).subspan(start)) {
            character = static_cast<char>(First + own.uniform(Last - First + 1));
        }
        random = own;
    });
}

/// The words lie end to end, each after a space, so that they stay in the processor's cache.
struct Dictionary {
    std::string text;
    std::vector<std::uint32_t> starts{0};
};

Result<Dictionary> readDictionary() {
    constexpr std::size_t longestWord = 24;
    Dictionary all;
    for (const std::string& word : split(readTextFile(dictionaryPath).value_or(""), '\n')) {
        if (!word.empty() && word.size() <= longestWord) {
            all.starts.push_back(
                static_cast<std::uint32_t>(all.text.append(" ").append(word).size()));
        }
    }
    if (all.text.empty()) {
        return invalid("it needs the word list {}; on Debian or Ubuntu: sudo apt install wamerican",
                       dictionaryPath);
    }
    return all;
}

Result<Expression> words(const Arguments& arguments) {
    static const Result<Dictionary> dictionary = readDictionary();
    if (!dictionary) {
        return Failure(dictionary.error());
    }
    return series(arguments, [](Random& random, std::string& out, std::size_t count) {
        const auto pick = [](Random& from) {
            return &dictionary->starts[from.uniform(dictionary->starts.size() - 1)];
        };
        for (std::size_t place = 0; place < count && out.size() <= textLimit; ++place) {
            if (constexpr std::size_t fetchedAhead = 10; place % fetchedAhead == 0) {
                Random ahead = random;
                for (std::size_t i = std::min(fetchedAhead, count - place); i > 0; --i) {
                    __builtin_prefetch(&dictionary->text[*pick(ahead)]);
                }
            }
            const std::uint32_t* word = pick(random);
            const std::size_t start = word[0] + (place == 0 ? 1 : 0);
            out.append(&dictionary->text[start], word[1] - start);
        }
    });
}

Result<Expression> uuid(const Arguments& /*arguments*/) {
    return TextExpression([](Draw& draw, std::string& out) {
        const std::size_t start = out.size();
        out.append("xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx");
        Random own = draw.random;
        for (char& place : std::span(out).subspan(start)) {
            place = place == 'x' ? alphabet[own.uniform(16)] : place;
        }
        draw.random = own;
    });
}

Result<Expression> repeated(const Arguments& arguments) {
    const WholeExpression times = FB_TRY(asWhole(arguments[1]));
    return TextExpression([text = asText(arguments[0]), times](Draw& draw, std::string& out) {
        std::string once;
        text(draw, once);
        for (Int128 left = once.empty() ? 0 : times(draw); left > 0 && out.size() <= textLimit;
             --left) {
            out += once;
        }
        draw.error = out.size() > textLimit ? "a text grows beyond 16 MiB" : draw.error;
    });
}

Result<Expression> inLowerCase(const Arguments& arguments) {
    return TextExpression([text = asText(arguments[0])](Draw& draw, std::string& out) {
        std::string given;
        text(draw, given);
        out += lowered(given);
    });
}

std::vector<TextExpression> allAsText(std::span<const Expression> arguments) {
    std::vector<TextExpression> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), asText);
    return texts;
}

Result<Expression> concat(const Arguments& arguments) {
    return TextExpression([parts = allAsText(arguments)](Draw& draw, std::string& out) {
        for (const TextExpression& part : parts) {
            part(draw, out);
        }
    });
}

/// The value at a place, counted from 0 and around again. It is a number if all are whole ones.
Expression valueAt(const WholeExpression& place, const Arguments& values) {
    const auto chosen = [place, count = Int128{values.size()}](Draw& draw) {
        return static_cast<std::size_t>((place(draw) % count + count) % count);
    };
    if (std::ranges::all_of(values,
                            [](const Expression& one) { return asWhole(one).has_value(); })) {
        return WholeExpression([chosen, values](Draw& draw) {
            return std::get<WholeExpression>(values[chosen(draw)])(draw);
        });
    }
    return TextExpression([chosen, texts = allAsText(values)](Draw& draw, std::string& out) {
        texts[chosen(draw)](draw, out);
    });
}

Result<Expression> choice(const Arguments& arguments) {
    return valueAt([count = arguments.size()](Draw& draw) { return draw.random.uniform(count); },
                   arguments);
}

Result<Expression> weighted(const Arguments& arguments) {
    if (arguments.size() % 2 != 0) {
        return invalid("it needs a value after each weight");
    }
    std::vector<double> sums;
    Arguments values;
    for (std::size_t i = 0; i < arguments.size(); i += 2) {
        Draw unused;
        const double weight = FB_TRY(asReal(arguments[i]))(unused);
        if (!(weight > 0)) {
            return invalid("a weight must be above zero");
        }
        sums.push_back(weight + (sums.empty() ? 0 : sums.back()));
        values.push_back(arguments[i + 1]);
    }
    return valueAt(
        [sums](Draw& draw) {
            const double point = draw.random.fraction() * sums.back();
            return std::upper_bound(sums.begin(), sums.end() - 1, point) - sums.begin();
        },
        values);
}

Result<Expression> codeText(const Arguments& arguments) {
    const WholeExpression number = FB_TRY(asWhole(arguments[0]));
    const WholeExpression length = FB_TRY(asWhole(arguments[1]));
    return TextExpression([number, length](Draw& draw, std::string& out) {
        constexpr unsigned base = 62;
        auto rest = static_cast<UInt128>(number(draw));
        const auto places = static_cast<std::size_t>(std::clamp<Int128>(length(draw), 0, 255));
        out.append(places, '0');
        for (std::size_t place = 1; place <= places; ++place, rest /= base) {
            out[out.size() - place] = alphabet[static_cast<std::size_t>(rest % base)];
        }
    });
}

Result<Expression> leftPart(const Arguments& arguments) {
    const WholeExpression length = FB_TRY(asWhole(arguments[1]));
    return TextExpression([text = asText(arguments[0]), length](Draw& draw, std::string& out) {
        std::string given;
        text(draw, given);
        out.append(given, 0,
                   static_cast<std::size_t>(std::clamp<Int128>(length(draw), 0, textLimit)));
    });
}

Result<Expression> nth(const Arguments& arguments) {
    const WholeExpression place = FB_TRY(asWhole(arguments[0]));
    return valueAt(place, {arguments.begin() + 1, arguments.end()});
}

} // namespace

std::span<const Function> textFunctions() {
    static constexpr auto all = std::to_array<Function>({
        {"text", "'pattern'", 1, 1, patternText},
        {"letters", "least[, most]", 1, 2, characters<'a', 'z'>},
        {"ascii", "least[, most]", 1, 2, characters<'!', '~'>},
        {"words", "least[, most]", 1, 2, words},
        {"uuid", "", 0, 0, uuid},
        {"repeat", "text, times", 2, 2, repeated},
        {"lower", "text", 1, 1, inLowerCase},
        {"concat", "part, ...", 1, SIZE_MAX, concat},
        {"choice", "value, ...", 1, SIZE_MAX, choice},
        {"weighted", "weight, value, ...", 2, SIZE_MAX, weighted},
        {"code", "number, length", 2, 2, codeText},
        {"left", "text, length", 2, 2, leftPart},
        {"nth", "place, value, ...", 2, SIZE_MAX, nth},
    });
    return all;
}

} // namespace fernbench::workload
