#include "harness/targets/null_target.h"

namespace fernbench::targets {
namespace {

class NullClient final : public Client {
public:
    Result<std::uint64_t> execute(workload::Transaction& /*transaction*/) override { return 0; }
    Status scan(std::size_t /*table*/, const RowVisitor& /*visit*/) override { return {}; }
    Result<results::Answer> runSql(const std::string& /*statement*/, bool /*writes*/) override {
        return results::Answer();
    }
    Status addIndexes(std::size_t /*table*/) override { return {}; }
};

class NullSession final : public SqlSession {
public:
    Result<SqlReply> read(std::string_view /*statement*/, const Reader& /*reader*/) override {
        return SqlReply();
    }
    Result<std::string> plan(std::string_view /*statement*/) override { return std::string(); }
    void cancel() override {}
};

class NullTarget final : public Target {
public:
    void describe(results::TrialSummary& summary) override {
        summary.notes = {"It stores nothing: its rate is the ceiling that making the rows sets."};
    }
    Status createTables(const std::vector<TablePlan>& /*tables*/) override { return {}; }
    Result<std::unique_ptr<Client>> connect() override { return std::make_unique<NullClient>(); }
    Result<std::unique_ptr<SqlSession>> openSession(const SessionOptions& /*options*/) override {
        return std::make_unique<NullSession>();
    }
};

} // namespace

TargetInfo nullTarget() {
    return {.name = "null",
            .title = "Generator alone",
            .storesRows = false,
            .start = [](const TargetSetup&) -> Result<std::unique_ptr<Target>> {
                return std::make_unique<NullTarget>();
            }};
}

} // namespace fernbench::targets
