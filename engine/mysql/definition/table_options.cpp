#include "engine/mysql/definition/table_options.h"

#include "engine/base/text.h"

#include <algorithm>
#include <set>

namespace fernbench::mysql {
namespace {

/// `words` has a space before and after each.
bool isAmongWords(std::string_view word, std::string_view words) {
    return word.find(' ') == std::string_view::npos &&
           words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool isKnownCharacterSet(std::string_view name) {
    return isAmongWords(
        name,
        " armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 "
        "eucjpms euckr gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 "
        "latin2 latin5 latin7 macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 "
        "utf8 utf8mb3 utf8mb4 default ");
}

bool onlyTunes(std::string_view option) {
    return isAmongWords(
        option,
        " autoextend_size avg_row_length checksum compression delay_key_write insert_method "
        "key_block_size max_rows min_rows pack_keys page_checksum page_compressed "
        "page_compression_level row_format stats_auto_recalc stats_persistent "
        "stats_sample_pages tablespace transactional ");
}

Status settleOption(const std::string& name, const schema::Token& token, TableOptions& settled,
                    Diagnostics& diagnostics) {
    const std::string value = lowered(token.text);
    if (name == "engine") {
        if (value != "fernbench") {
            diagnostics.warn(errorOf(Errno::OtherEngineUsed,
                                     "Using storage engine Fernbench in place of '{}'",
                                     excerpt(token.text)));
        }
    } else if (name == "auto_increment") {
        const auto next = numberIn<std::uint64_t>(value);
        if (!next) {
            return invalid(ErrorKind::Syntax, "AUTO_INCREMENT needs a whole number, not '{}'",
                           excerpt(value));
        }
        settled.lastNumber = std::max<std::uint64_t>(*next, 1) - 1;
    } else if (name == "comment" && token.kind == schema::Token::Kind::String) {
        constexpr std::size_t limit = 2048;
        FB_TRY(checkComment(token.text, limit, Errno::TableCommentTooLong));
        settled.comment = token.text;
    } else if (name == "algorithm" &&
               isAmongWords(value, " default copy inplace nocopy instant ")) {
        settled.algorithm = value;
    } else if (name == "lock" && isAmongWords(value, " default none shared exclusive ")) {
        settled.lock = value;
    } else if (isAmongWords(name, " encryption encrypted ") && isAmongWords(value, " n no ")) {
        return {};
    } else if (isAmongWords(name, " connection data discard encrypted encryption engine_attribute "
                                  "import index password read secondary_engine sequence storage "
                                  "union ")) {
        return unsupported("the option '{}'", name);
    } else if (!onlyTunes(name) && !(isAmongWords(name, " disable enable ") && value == "keys")) {
        return invalid(ErrorKind::Syntax, "'{} {}' is no option or clause", excerpt(name),
                       excerpt(token.text));
    }
    return {};
}

} // namespace

Result<TableOptions> settleOptions(const std::vector<schema::TableOption>& options,
                                   Diagnostics& diagnostics) {
    TableOptions settled;
    for (const auto& [name, value] : options) {
        if (value) {
            FB_TRY(settleOption(name, *value, settled, diagnostics));
        } else if (name == "force") {
            settled.forcesRebuild = true;
        } else {
            return invalid(ErrorKind::Syntax, "'{}' is no option or clause", excerpt(name));
        }
    }
    return settled;
}

Status judgeCharacterSets(const schema::ServerReading& reading, Diagnostics& diagnostics) {
    for (const std::string& name :
         std::set(reading.characterSets.begin(), reading.characterSets.end())) {
        if (!isKnownCharacterSet(name)) {
            return refuse(Errno::UnknownCharacterSet, "Unknown character set: '{}'", excerpt(name));
        }
        if (!isAmongWords(name, " utf8mb4 binary default ")) {
            diagnostics.warn(errorOf(Errno::NotSupported,
                                     "The character set '{}' is not kept: all text is utf8mb4, and "
                                     "compares as utf8mb4_nopad_bin",
                                     name));
        }
    }
    for (const std::string& name : std::set(reading.collations.begin(), reading.collations.end())) {
        if (isAmongWords(name, " utf8mb4_nopad_bin utf8mb4_0900_bin binary default ")) {
            continue;
        }
        const std::string family = name.substr(0, name.find('_'));
        if (family == name || (!isKnownCharacterSet(family) && family != "uca1400")) {
            return refuse(Errno::UnknownCollation, "Unknown collation: '{}'", excerpt(name));
        }
        diagnostics.warn(
            errorOf(Errno::NotSupported,
                    "The collation '{}' is not kept: all text compares as utf8mb4_nopad_bin",
                    excerpt(name)));
    }
    return {};
}

Status checkComment(const std::string& comment, std::size_t limit, Errno number) {
    const std::optional<std::size_t> length = utf8Length(comment);
    if (!length) {
        return refuse(Errno::InvalidString, "A comment is not valid UTF-8");
    }
    return *length > limit ? refuse(number, "A comment is too long (max = {})", limit) : Status();
}

} // namespace fernbench::mysql
