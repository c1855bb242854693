// All the groups of clients of one phase, side by side.
#pragma once

#include "harness/trial/client_group.h"
#include "harness/trial/mix_operations.h"
#include "harness/trial/parameters.h"
#include "harness/trial/phase_work.h"

namespace fernbench::run {

class PhaseClients final : public PhaseWork {
public:
    /// What carries over from phase to phase. It must outlive the clients.
    struct Shared {
        explicit Shared(const workload::Workload& of)
            : workload(of), numbering(of.profile.tables.size()), size(of), parameters(of.profile),
              rate(of.profile.settings.rate) {}

        const workload::Workload& workload;
        workload::RowNumbering numbering;
        LogicalSize size;
        Parameters parameters;
        std::uint64_t rate;          ///< Offered in the main phase.
        RowLedger* ledger = nullptr; ///< While a trial writes on, to be killed.
    };

    /// Does all that is not to be timed.
    static Result<std::unique_ptr<PhaseClients>> connect(Shared& shared, std::size_t phase,
                                                         targets::Target& target);
    ~PhaseClients() override;

    std::vector<results::OperationFigures> operations() const override { return operations_.list; }

    /// Statements begin in their order, a few milliseconds apart.
    void start(TimePoint time) override;
    /// The phase ends with its first group if that is a mix, and else with its last statement. The
    /// other mixes end with it.
    bool waitUntil(TimePoint time) override;
    bool waitForAll(TimePoint time) override;
    /// Makes each mix end after its current transaction.
    void stop() override;
    void finish() override;
    void followRate() override;
    void cancel() override;

    /// The first group's, with the operations of all.
    Tally takeTally() override;
    std::optional<double> progress() const override;
    Result<std::vector<results::GroupSummary>> outcome() override;

private:
    struct Member;
    PhaseClients(Shared& shared, std::size_t phase);
    Status add(const workload::Group& group, targets::Target& target);
    Status runOneOff(Member& member) const;

    Shared& shared_;
    std::size_t index_;
    const workload::Phase& phase_;
    const MixOperations operations_;
    TimePoint start_;
    std::vector<std::unique_ptr<Member>> members_;
};

} // namespace fernbench::run
