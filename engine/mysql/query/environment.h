// What a session's plans run in.
#pragma once

#include "engine/mysql/system/system.h"

#include <functional>

namespace fernbench::mysql {

/// A failure goes to the context's diagnostics, and whatever meets it returns false.
class Environment {
public:
    Environment(Instance& sharedInstance, Context& ownContext, SessionTransaction& ownTransaction,
                Presence& ownPresence)
        : instance(sharedInstance), context(ownContext), transaction(ownTransaction),
          presence(ownPresence) {}

    Asker asker() const { return {instance, context, transaction, presence}; }
    std::size_t memoryBytes() const { return context.variables.sortBufferBytes; }

    bool isWell() const { return !context.diagnostics.hasFailed(); }
    bool fail(Failure failure) const {
        context.diagnostics.fail(std::move(failure));
        return false;
    }
    template <typename T>
    bool succeeded(Result<T>& result) const {
        if (!result) [[unlikely]] {
            context.diagnostics.fail(std::move(result.error()));
        }
        return result.has_value();
    }
    bool succeeded(Status&& status) const { return succeeded(status); }

    /// Each loop over rows asks this for each.
    bool goesOn() { return isWell() && (++steps_ % 256 != 0 || succeeded(context.mayGoOn())); }

    /// What the statement reads, which stays the same until it ends; null if that fails.
    const ft::Snapshot* view(bool isLatest) {
        std::optional<ft::Snapshot>& kept = isLatest ? latestView_ : readView_;
        if (!kept) {
            auto taken = isLatest ? transaction.latestView() : transaction.readView();
            if (!succeeded(taken) || (checkPlan && !succeeded(checkPlan()))) {
                return nullptr;
            }
            kept = std::move(*taken);
        }
        return &*kept;
    }
    void dropViews() {
        readView_.reset();
        latestView_.reset();
    }

    Instance& instance;
    Context& context;
    SessionTransaction& transaction;
    Presence& presence;
    /// While a plan runs. A view may have rows that the plan's definitions cannot read, so this is
    /// asked after each is taken.
    std::function<Status()> checkPlan;

private:
    std::optional<ft::Snapshot> readView_;
    std::optional<ft::Snapshot> latestView_;
    std::uint32_t steps_ = 0;
};

} // namespace fernbench::mysql
