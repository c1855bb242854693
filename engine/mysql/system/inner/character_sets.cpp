#include "engine/mysql/system/inner/character_sets.h"

#include "engine/base/text.h"
#include "engine/mysql/system/inner/listing.h"

#include <algorithm>

namespace fernbench::mysql::system {
namespace {

struct KnownCharacters {
    std::string_view name;
    std::string_view description;
    int longestCharacter = 1;
    std::string_view collation; ///< The one that orders as we do.
    int collationId = 0;
};

constexpr auto knownCharacters = std::to_array<KnownCharacters>({
    {"ascii", "US ASCII", 1, "ascii_nopad_bin", 1089},
    {"binary", "Binary pseudo charset", 1, "binary", 63},
    {"latin1", "cp1252 West European", 1, "latin1_nopad_bin", 1071},
    {"utf8mb3", "UTF-8 Unicode", 3, "utf8mb3_nopad_bin", 1107},
    {serverCharacterSet, "UTF-8 Unicode", 4, serverCollation, 1070},
});
/// MySQL's name for `serverCollation`.
constexpr std::string_view sameCollation = "utf8mb4_0900_bin";
constexpr int sameCollationId = 309;

Result<std::string> characterSetNamed(std::string_view text) {
    std::string name = equalIgnoringCase(text, "utf8") ? "utf8mb3" : lowered(text);
    if (std::ranges::count(knownCharacters, name, &KnownCharacters::name) == 0) {
        return unsupported("the character set '{}'", excerpt(text));
    }
    return name;
}

Result<std::string> textFor(std::string_view variable, const Value& value) {
    if (isNull(value)) {
        return badValue(variable, "NULL");
    }
    return std::get<std::string>(value);
}

/// One of the two that say how a client's texts are converted. An empty text stands for NULL.
Variable conversionVariable(std::string_view name, CharacterSet Variables::* field) {
    const auto read = [=](const VariableSource& from) -> Value {
        if (from.variables.*field == CharacterSet::Latin1) {
            return "latin1";
        }
        std::string text = keptText(from.variables, name, serverCharacterSet);
        return text.empty() ? Value() : Value(std::move(text));
    };
    const auto set = [=](const Value& value, VariableDraft& draft) -> Status {
        std::string text;
        if (!isNull(value) || field != &Variables::resultCharacters) {
            text = FB_TRY(characterSetNamed(FB_TRY(textFor(name, value))));
        }
        const bool isLatin1 = text == "latin1";
        draft.variables.*field = isLatin1 ? CharacterSet::Latin1 : CharacterSet::Utf8;
        draft.variables.texts[std::string(name)] = isLatin1 ? serverCharacterSet : text;
        return {};
    };
    return {.name = name, .read = read, .set = set};
}

void warnOfOther(std::string_view asked, VariableDraft& draft) {
    draft.diagnostics.warn(errorOf(Errno::NotSupported,
                                   "Fernbench holds and compares all text as {}, not as {}",
                                   serverCollation, excerpt(asked)));
}

Variable heldCharactersVariable(std::string_view name) {
    return {.name = name,
            .read = [](const VariableSource&) { return Value(std::string(serverCharacterSet)); },
            .set = [=](const Value& value, VariableDraft& draft) -> Status {
                if (const std::string asked =
                        FB_TRY(characterSetNamed(FB_TRY(textFor(name, value))));
                    asked != serverCharacterSet) {
                    warnOfOther(asked, draft);
                }
                return {};
            }};
}

Variable collationVariable(std::string_view name) {
    return {.name = name,
            .read = [](const VariableSource&) { return Value(std::string(serverCollation)); },
            .set = [=](const Value& value, VariableDraft& draft) -> Status {
                const std::string asked = lowered(FB_TRY(textFor(name, value)));
                if (!characterSetNamed(asked.substr(0, asked.find('_')))) {
                    return unsupported("the collation '{}'", excerpt(asked));
                }
                if (asked != serverCollation && asked != sameCollation) {
                    warnOfOther(asked, draft);
                }
                return {};
            }};
}

} // namespace

std::vector<Variable> characterVariables() {
    const Variable client =
        conversionVariable("character_set_client", &Variables::clientCharacters);
    const Variable results =
        conversionVariable("character_set_results", &Variables::resultCharacters);
    return {client,
            results,
            {.name = "names",
             .read = client.read,
             .set = [=](const Value& value, VariableDraft& draft) -> Status {
                 FB_TRY(client.set(value, draft));
                 return results.set(value, draft);
             }},
            heldCharactersVariable("character_set_connection"),
            heldCharactersVariable("character_set_database"),
            heldCharactersVariable("character_set_server"),
            collationVariable("collation_connection"),
            collationVariable("collation_database"),
            collationVariable("collation_server"),
            collationVariable("default_collation_for_utf8mb4")};
}

MemoryTable characterSetsTable() {
    Listing listing("CHARACTER_SET_NAME,DEFAULT_COLLATE_NAME,DESCRIPTION,#MAXLEN");
    for (const KnownCharacters& known : knownCharacters) {
        listing.add(known.name, known.collation, known.description, known.longestCharacter);
    }
    return std::move(listing).table();
}

MemoryTable collationsTable() {
    Listing listing(
        "COLLATION_NAME,CHARACTER_SET_NAME,#ID,IS_DEFAULT,IS_COMPILED,#SORTLEN,PAD_ATTRIBUTE");
    for (const KnownCharacters& known : knownCharacters) {
        listing.add(known.collation, known.name, known.collationId, "Yes", "Yes", 1, "NO PAD");
    }
    listing.add(sameCollation, serverCharacterSet, sameCollationId, "", "Yes", 1, "NO PAD");
    return std::move(listing).table();
}

} // namespace fernbench::mysql::system
