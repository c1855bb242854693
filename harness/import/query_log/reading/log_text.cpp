#include "harness/import/query_log/reading/log_text.h"

#include "harness/import/query_log/reading/other_files.h"
#include "harness/import/query_log/sql_lexer.h"

namespace fernbench::workload {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
/// What must be in memory after an entry to be sure of its end.
constexpr std::size_t lookaheadBytes = std::size_t{64} << 10;
/// A log's first entry must start within this.
constexpr std::size_t preambleLimitBytes = std::size_t{1} << 20;

/// Offsets into a statement, of things outside its quotations and comments.
struct StatementShape {
    std::size_t unclosed = nowhere;
    std::size_t firstEnd = nowhere; ///< A `;` at the end of a line.
    std::size_t junk = nowhere;     ///< A control character.
    bool hasPlaceholder = false;
};

/// Some clients, such as mysqlslap, send the zero that ends their string. Servers take that.
bool isClosingZero(std::string_view rest) {
    return rest.starts_with('\0') &&
           (trimmed(rest.substr(1)).empty() || trimmed(rest.substr(1)) == ";");
}

StatementShape shapeOf(std::string_view text) {
    StatementShape shape;
    SqlLexer lexer(text);
    for (SqlToken token = lexer.next(); token.kind != SqlToken::Kind::End; token = lexer.next()) {
        const auto at = static_cast<std::size_t>(token.start() - text.data());
        if (token.kind == SqlToken::Kind::Unclosed) {
            shape.unclosed = at;
        } else if (token.kind != SqlToken::Kind::Symbol) {
            continue;
        } else if (text[at] == ';' && text.substr(at + 1).starts_with('\n')) {
            shape.firstEnd = std::min(shape.firstEnd, at);
        } else if (text[at] < ' ' && !isClosingZero(text.substr(at))) {
            shape.junk = std::min(shape.junk, at);
        } else if (text[at] == '?') {
            shape.hasPlaceholder = true;
        }
    }
    return shape;
}

/// A routine's body has a `;` at the end of its lines too. What is left of a lost header does not.
bool isRemainsOfEntry(std::string_view text) {
    return text.find("\nSET timestamp=") != nowhere || text.find("Lock_time: ") != nowhere;
}

std::string_view withoutEnding(std::string_view text) {
    const auto without = [](std::string_view whole, char last) {
        return whole.ends_with(last) ? trimmed(whole.substr(0, whole.size() - 1)) : whole;
    };
    text = without(trimmed(text), ';');
    return text.ends_with('\0') ? without(without(text, '\0'), ';') : text;
}

void takeSlowStatement(std::string_view body, bool isLast, const StatementShape& shape,
                       LogPiece& piece) {
    const std::string_view text = trimmed(body);
    const bool isEnded = text.ends_with(';');
    if (shape.firstEnd != nowhere && shape.firstEnd < shape.junk &&
        (!isEnded || shape.junk != nowhere || isRemainsOfEntry(body.substr(shape.firstEnd)))) {
        piece.text = trimmed(body.substr(0, shape.firstEnd));
        piece.isBeforeDamage = true;
        return;
    }
    piece.mayBeCut =
        !isEnded && isLast && body.ends_with('\n') && !text.empty() && shape.unclosed == nowhere;
    piece.text = withoutEnding(text);
    if ((!isEnded && !piece.mayBeCut) || shape.junk != nowhere) {
        piece.kind = LogPiece::Kind::Damaged;
    }
}

void takeGeneralStatement(std::string_view body, const StatementShape& shape, LogPiece& piece) {
    std::size_t sound = shape.junk == nowhere ? body.size() : body.rfind('\n', shape.junk);
    const std::size_t lastLine = body.rfind('\n') + 1;
    if (const std::string_view last = trimmed(body.substr(lastLine));
        lastLine > 0 && lastLine < body.size() && (last.empty() || isDigit(last[0]))) {
        sound = std::min(sound, lastLine - 1); // The file ends in the next entry's time or id.
    }
    if (sound == nowhere || (!body.ends_with('\n') && shape.unclosed < sound)) {
        piece.kind = LogPiece::Kind::Damaged;
        return;
    }
    piece.text = withoutEnding(body.substr(0, sound));
    piece.isBeforeDamage = sound < body.size();
    piece.mayBeCut = !piece.isBeforeDamage && !body.ends_with('\n');
}

} // namespace

Result<LogText> LogText::open(const std::string& path) {
    LogText log(FB_TRY(TextFile::open(path, {.keepsBytes = true, .zerosAreValues = true})));
    FB_TRY(log.recognise());
    return log;
}

Status LogText::recognise() {
    // A log that was emptied under a running server starts with a hole.
    do {
        FB_TRY(fill(1));
        taken_ = std::min(buffer_.find_first_not_of('\0', taken_), buffer_.size());
    } while (unread().empty() && !isAllRead_);
    FB_TRY(fill(preambleLimitBytes));
    const std::string_view start = unread().substr(0, preambleLimitBytes);
    if (const std::string_view other = kindOfOtherFile(start); !other.empty()) {
        return invalid("it is not a slow or general query log, but {}", other);
    }
    bool hasBanner = false;
    for (std::string_view rest = start; !rest.empty();) {
        const std::string_view line = firstLineOf(rest);
        const bool isGeneral = generalHeadAt(rest).command != nullptr;
        if (isGeneral || (startsSlowEntry(rest, true) && slowHeadAt(rest).isWhole) ||
            (line.starts_with("# Time: ") && logTimeAt(line.substr(8)).length > 0)) {
            format_ = isGeneral ? LogFacts::Format::General : LogFacts::Format::Slow;
            const auto isBareEnd = [](char a, char b) { return a != '\r' && b == '\n'; };
            hasCarriageReturns_ = std::ranges::adjacent_find(rest, isBareEnd) == rest.end();
            dropCarriageReturns(taken_);
            return {};
        }
        hasBanner = hasBanner || logBannerAt(rest);
        rest.remove_prefix(line.size());
    }
    if (hasBanner) {
        return {};
    }
    return invalid("it is not a slow or general query log, but {}", guessAtOtherFile(start));
}

/// If all of a log's lines end in CRLF, its statements' line ends were changed too.
void LogText::dropCarriageReturns(std::size_t from) {
    if (!hasCarriageReturns_) {
        return;
    }
    std::size_t kept = from;
    for (std::size_t at = from; at < buffer_.size(); ++at) {
        if (buffer_[at] != '\r' || buffer_[at + 1] != '\n') {
            buffer_[kept++] = buffer_[at];
        }
    }
    buffer_.resize(kept);
}

Status LogText::fill(std::size_t bytes) {
    if (unread().size() >= bytes || isAllRead_) {
        return {};
    }
    buffer_.erase(0, taken_);
    dropped_ += std::exchange(taken_, 0);
    while (buffer_.size() < bytes && !isAllRead_) {
        const std::size_t last = buffer_.empty() ? 0 : buffer_.size() - 1;
        isAllRead_ = !FB_TRY(file_.read(buffer_));
        dropCarriageReturns(last);
    }
    return {};
}

bool LogText::startsPiece(std::string_view text, bool followsEnd) const {
    return (isSlow() ? startsSlowEntry(text, followsEnd) : generalHeadAt(text).length > 0) ||
           logBannerAt(text);
}

/// The first line that starts at `from` or later, and starts a piece; or else the text's end.
std::size_t LogText::nextStart(std::string_view text, std::size_t from) const {
    bool followsEnd = false;
    for (std::size_t at = from; at < text.size();) {
        const std::string_view line = firstLineOf(text.substr(at));
        if (at > 0 && text[at - 1] == '\n' && startsPiece(text.substr(at), followsEnd)) {
            return at;
        }
        const std::string_view content = trimmed(line);
        followsEnd = content.empty() ? followsEnd : content.ends_with(';');
        at += line.size();
    }
    return text.size();
}

/// An entry that seems to end inside a string is cut, or its string holds lines of a log. If they
/// are its own, the string closes as a value does, and the statement then ends with all closed.
std::size_t LogText::endBeyondQuotation(std::string_view text, std::size_t quote, std::size_t end) {
    const std::uint64_t offset = dropped_ + taken_;
    if (offset + end < searchedUntil_) {
        return end;
    }
    std::size_t reached = end;
    while (quote < reached && (text[quote] == '\'' || text[quote] == '"')) {
        const std::size_t window = reached - quote + lookaheadBytes / 2;
        const SqlToken string = SqlLexer(text.substr(quote, window)).next();
        reached = quote + string.text.size();
        if (string.kind != SqlToken::Kind::String || reached == text.size() ||
            std::string_view(" \t\n),;").find(text[reached]) == nowhere) {
            break;
        }
        const std::size_t close = std::exchange(reached, nextStart(text, reached));
        const std::string_view rest = text.substr(close, reached - close);
        const std::size_t unclosed = shapeOf(rest).unclosed;
        if (unclosed == nowhere) {
            if (!isSlow() || trimmed(rest).ends_with(';')) {
                return reached;
            }
            break;
        }
        quote = close + unclosed;
    }
    if (!isAllRead_ && reached + lookaheadBytes > text.size()) {
        return text.size(); // More must be read first.
    }
    searchedUntil_ = offset + reached;
    return end;
}

/// Returns the length of the piece that the text starts with.
std::size_t LogText::cut(std::string_view text, LogPiece& piece) {
    if (const std::optional<LogBanner> banner = logBannerAt(text)) {
        piece = {.kind = LogPiece::Kind::Banner, .text = banner->version};
        return banner->length;
    }
    piece = {.kind = LogPiece::Kind::Entry,
             .head = isSlow() ? slowHeadAt(text) : generalHeadAt(text)};
    const std::size_t start = piece.head.length;
    if (!piece.head.isWhole || (isSlow() && piece.head.command != nullptr)) {
        piece.kind = piece.head.isWhole ? LogPiece::Kind::Entry : LogPiece::Kind::Damaged;
        return piece.head.isWhole ? start : nextStart(text, start);
    }
    std::size_t end = nextStart(text, start);
    std::string_view body = text.substr(start, end - start);
    StatementShape shape = shapeOf(body);
    if (shape.unclosed != nowhere && shape.junk == nowhere && end < text.size()) {
        end = endBeyondQuotation(text, start + shape.unclosed, end);
        body = text.substr(start, end - start);
        shape = shapeOf(body);
    }
    piece.hasPlaceholder = shape.hasPlaceholder && shape.unclosed == nowhere;
    if (isSlow()) {
        takeSlowStatement(body, end == text.size(), shape, piece);
    } else {
        takeGeneralStatement(body, shape, piece);
    }
    return end;
}

/// The text that is dropped here may be of any length.
Status LogText::skipToStart() {
    while (true) {
        FB_TRY(fill(2 * lookaheadBytes));
        const std::size_t start = nextStart(unread(), 1);
        if (isAllRead_ || start + lookaheadBytes <= unread().size()) {
            taken_ += std::min(start, unread().size());
            return {};
        }
        taken_ += unread().size() - lookaheadBytes - 1;
    }
}

Result<LogPiece> LogText::next() {
    FB_TRY(fill(2 * lookaheadBytes));
    while (!unread().empty() && trimmed(firstLineOf(unread())).empty()) {
        taken_ += firstLineOf(unread()).size();
        FB_TRY(fill(2 * lookaheadBytes));
    }
    LogPiece piece;
    if (unread().empty()) {
        return piece;
    }
    if (!startsPiece(unread(), true)) {
        FB_TRY(skipToStart());
        return LogPiece{.kind = LogPiece::Kind::Damaged};
    }
    while (true) {
        const std::size_t length = cut(unread(), piece);
        const bool isSure = isAllRead_ || length + lookaheadBytes <= unread().size();
        if (isSure) {
            taken_ += length;
            return length > logEntryLimitBytes ? LogPiece{.kind = LogPiece::Kind::TooLong} : piece;
        }
        if (length > logEntryLimitBytes) {
            taken_ += logEntryLimitBytes - lookaheadBytes;
            FB_TRY(skipToStart());
            return LogPiece{.kind = LogPiece::Kind::TooLong};
        }
        FB_TRY(fill(std::min(2 * unread().size(), logEntryLimitBytes + lookaheadBytes)));
    }
}

} // namespace fernbench::workload
