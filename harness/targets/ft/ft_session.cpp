#include "harness/targets/ft/ft_session.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/wire/characters.h"

namespace fernbench::targets {
namespace {

template <typename T>
Result<T> withNumber(Result<T> result) {
    if (!result) {
        result.error().serverNumber = static_cast<int>(mysql::numberOf(result.error()));
    }
    return result;
}

class CountingSink final : public mysql::ResultSink {
public:
    Status columns(std::span<const mysql::ResultColumn> /*all*/) override { return {}; }
    Status row(mysql::RowView /*values*/) override {
        ++rows;
        return {};
    }

    std::uint64_t rows = 0;
};

/// Writes the cells as the server does.
class ReadersSink final : public mysql::ResultSink {
public:
    ReadersSink(const SqlSession::Reader& reader, mysql::CharacterSet characters, SqlReply& reply)
        : reader_(reader), characters_(characters), reply_(reply) {}

    Status columns(std::span<const mysql::ResultColumn> all) override {
        reply_.hasResult = true;
        columns_ = all;
        cells_.resize(all.size());
        if (reader_.names) {
            std::vector<std::string> names(all.size());
            std::ranges::transform(all, names.begin(), &mysql::ResultColumn::name);
            reader_.names(names);
        }
        return {};
    }

    Status row(mysql::RowView values) override {
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            if (schema::isNull(*values[i])) {
                cells_[i].reset();
            } else {
                write(cells_[i] ? *cells_[i] : cells_[i].emplace(), columns_[i].type, *values[i]);
            }
        }
        ++reply_.rows;
        reader_.row(cells_);
        return {};
    }

private:
    void write(std::string& cell, const mysql::Type& type, const schema::Value& value) const {
        cell.clear();
        if (characters_ == mysql::CharacterSet::Utf8 || type.kind == mysql::Kind::Binary) {
            mysql::appendText(cell, type, value);
        } else {
            mysql::wire::appendEncoded(cell, characters_, mysql::textOf(type, value));
        }
    }

    const SqlSession::Reader& reader_;
    const mysql::CharacterSet characters_;
    SqlReply& reply_;
    std::span<const mysql::ResultColumn> columns_;
    std::vector<std::optional<std::string>> cells_;
};

void useMain(mysql::Session& session) {
    const Status used = session.use("main");
    FB_CHECK(used.has_value()); // Every store has it.
}

} // namespace

mysql::Type parameterTypeOf(const schema::Value& value) {
    if (const auto* whole = std::get_if<Int128>(&value)) {
        return *whole > INT64_MAX ? mysql::unsignedType : mysql::integerType;
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return utf8Length(*text) ? mysql::textType : mysql::binaryType;
    }
    return schema::isNull(value) ? mysql::Type() : mysql::realType;
}

FtSession::FtSession(mysql::Instance& instance, const SessionOptions& options)
    : session_(instance) {
    useMain(session_);
    variables().lockWait = variables().tableLockWait = options.lockWait;
}

Result<SqlReply> FtSession::refusal(Error error) const {
    error.serverNumber = static_cast<int>(mysql::numberOf(error));
    return replyFor(std::move(error), isCancelled_);
}

Result<SqlReply> FtSession::read(std::string_view statement, const Reader& reader) {
    mysql::wire::StatementText sent(statement);
    Result<std::string_view> text = sent.rest(variables().clientCharacters);
    if (!text) {
        return refusal(std::move(text.error()));
    }
    SqlReply reply;
    ReadersSink sink(reader, variables().resultCharacters, reply);
    Result<mysql::Outcome> outcome = session_.execute(*text, sink);
    if (!outcome || isCancelled_) { // SLEEP() ends early without an error.
        return refusal(outcome ? Error() : std::move(outcome.error()));
    }
    reply.rows = reply.hasResult ? reply.rows : outcome->affectedRows;
    return reply;
}

Result<SqlReply> FtSession::check(std::string_view statement) {
    Result<mysql::Prepared> prepared = session_.prepare(statement);
    if (!prepared) {
        return refusal(std::move(prepared.error()));
    }
    session_.forget(prepared->id);
    return SqlReply();
}

void FtSession::cancel() {
    isCancelled_ = true;
    session_.presence().kill(false);
}

FtPort::FtPort(mysql::Instance& instance, bool uniqueChecks, bool blindUpserts)
    : session_(instance) {
    useMain(session_);
    session_.context().variables.uniqueChecks = uniqueChecks;
    session_.context().variables.blindUpserts = blindUpserts;
}

Status FtPort::prepare(const workload::OwnStatement& statement) {
    if (!prepared_.contains(&statement)) {
        prepared_.emplace(&statement, FB_TRY(withNumber(session_.prepare(statement.text))).id);
    }
    return {};
}

Result<std::uint64_t> FtPort::run(const workload::BoundStatement& bound, bool /*mustCount*/) {
    parameters_.resize(bound.values.size());
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        parameters_[i].type = parameterTypeOf(bound.values[i]);
        parameters_[i].value = bound.values[i];
    }
    CountingSink sink;
    FB_TRY(withNumber(session_.execute(prepared_.at(bound.statement), parameters_, sink)));
    return sink.rows;
}

Status FtPort::control(const char* statement) {
    std::string_view text = statement;
    CountingSink sink;
    FB_TRY(withNumber(session_.execute(text, sink)));
    return {};
}

void FtPort::cancel() {
    session_.presence().kill(false);
}

} // namespace fernbench::targets
