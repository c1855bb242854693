// Cuts a log's statements into forms and values. Each form is analysed and judged only once.

#pragma once

#include "harness/import/query_log/fingerprint.h"
#include "harness/inference/observed.h"
#include "harness/inference/statement_form.h"
#include "harness/targets/ft/statement_judge.h"
#include "harness/workspace/scratch_folder.h"

#include <deque>
#include <unordered_map>

namespace fernbench::inference {

/// A longer transaction would make a profile that nobody can read.
constexpr std::size_t transactionValueLimit = 5000;
constexpr std::string_view tooLongReason = "a transaction of over 500 statements or 5,000 values";

/// They keep their addresses.
using Forms = std::deque<StatementForm>;

struct FormedStatement {
    /// If it is null, `whyLeftOut` says why, in words that hold nothing from the statement.
    const StatementForm* form = nullptr;
    std::string whyLeftOut;
    std::vector<Observed> values; ///< One for each slot.
};

class FormBook {
public:
    /// It adds to `forms`. That and the tables must outlive it.
    static Result<std::unique_ptr<FormBook>> open(const Tables& tables, Forms& forms);

    /// For a statement that the guard has passed. It fails only if its scratch store does.
    Result<FormedStatement> read(std::string_view statement);

private:
    struct Verdict {
        const StatementForm* form = nullptr;
        std::string whyLeftOut;
    };

    FormBook(const Tables& tables, Forms& forms, run::ScratchFolder folder)
        : tables_(tables), forms_(forms), folder_(std::move(folder)) {}

    Result<Verdict> judge(const workload::StatementTemplate& cut);
    void markWritten(FormedStatement& statement);

    const Tables& tables_;
    Forms& forms_;
    run::ScratchFolder folder_;
    std::unique_ptr<targets::StatementJudge> judge_;
    /// By the checksum of a form's text, and of its fingerprint.
    std::unordered_map<std::uint64_t, Verdict> verdicts_;
    std::unordered_map<std::uint64_t, std::uint32_t> classNumbers_;
    std::size_t formBytes_ = 0;
    /// A Bloom filter of the values that were stored in indexed columns.
    std::vector<bool> written_ = std::vector<bool>(std::size_t{1} << 27);
};

} // namespace fernbench::inference
