#include "tests/support/session_test.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"

namespace fernbench::test {
namespace {

class AnswerSink : public mysql::ResultSink {
public:
    Status columns(std::span<const mysql::ResultColumn> columns) override {
        answer.columns.assign(columns.begin(), columns.end());
        return {};
    }

    Status row(mysql::RowView values) override {
        std::vector<std::string> texts(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (schema::isNull(*values[i])) {
                texts[i] = "NULL";
            } else {
                mysql::appendText(texts[i], answer.columns[i].type, *values[i]);
            }
        }
        answer.rows.push_back(join(texts, " "));
        return {};
    }

    Result<Answer> finish(Result<mysql::Outcome> outcome) {
        static_cast<mysql::Outcome&>(answer) = FB_TRY(std::move(outcome));
        return std::move(answer);
    }

    Answer answer;
};

} // namespace

Result<Answer> answerOf(mysql::Session& session, std::string_view statements) {
    for (;;) {
        AnswerSink sink;
        Answer answer = FB_TRY(sink.finish(session.execute(statements, sink, true)));
        if (statements.empty()) {
            return answer;
        }
    }
}

Result<Answer> answerOf(mysql::Session& session, std::uint32_t prepared,
                        const std::vector<mysql::Typed>& parameters) {
    AnswerSink sink;
    return sink.finish(session.execute(prepared, parameters, sink));
}

void SessionTest::reopen() {
    stop();
    DatabaseTest::reopen();
    start();
}

void SessionTest::killAndReopen() {
    stop();
    DatabaseTest::killAndReopen();
    start();
}

void SessionTest::useThreads() {
    stop();
    DatabaseTest::useThreads();
    start();
}

std::unique_ptr<mysql::Session> SessionTest::connect() const {
    auto other = std::make_unique<mysql::Session>(*instance);
    must(other->use("main"));
    return other;
}

void SessionTest::start() {
    instance = std::make_unique<mysql::Instance>(*database, scratch.path());
    session = connect();
}

void SessionTest::stop() {
    session.reset();
    instance.reset();
}

} // namespace fernbench::test
