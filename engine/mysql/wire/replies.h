// The packets that answer a command.
#pragma once

#include "engine/mysql/wire/channel.h"

namespace fernbench::mysql::wire {

/// The payload of an error. One that stands in place of the greeting has no SQLSTATE.
void appendError(std::string& out, const Error& error, CharacterSet characters, bool hasState);

/// As a statement's sink it sends the rows as they come, and `finish` then ends the answer.
class Replies : public ResultSink {
public:
    enum class Rows : std::uint8_t { AsText, AsBinary };

    Replies(Channel& channel, Session& session)
        : channel_(channel), session_(session), context_(session.context()) {}

    void setCapabilities(std::uint32_t capabilities) {
        usesEof_ = (capabilities & capability::deprecateEof) == 0;
    }
    std::uint16_t statusFlags() const;

    /// For a command that is no statement, and so has no warnings.
    void ok() { closing(okMark, {}, 0, statusFlags()); }
    void end() { endOfRows(0, statusFlags()); }
    void error(const Error& error);
    void prepared(const Prepared& statement);
    /// The answer to COM_FIELD_LIST.
    void fieldList(std::span<const ResultColumn> columns);

    ResultSink& begin(Rows rows);
    void finish(const Outcome& outcome, bool hasMore);

private:
    Status columns(std::span<const ResultColumn> columns) override;
    Status row(RowView values) override;

    void definition(const ResultColumn& column);
    void endOfDefinitions();
    void endOfRows(std::uint16_t warnings, std::uint16_t flags);
    void closing(char mark, const Outcome& outcome, std::uint16_t warnings, std::uint16_t flags);
    std::uint16_t warningCount() const;
    CharacterSet characters() const { return context_.variables.resultCharacters; }

    Channel& channel_;
    const Session& session_;
    const Context& context_;
    bool usesEof_ = true;
    Rows rows_ = Rows::AsText;
    std::span<const ResultColumn> columns_; ///< Empty until the statement has a result.
};

} // namespace fernbench::mysql::wire
