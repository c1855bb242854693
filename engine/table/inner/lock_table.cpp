#include "engine/table/inner/lock_table.h"

#include <algorithm>

namespace fernbench::table {
namespace {

/// How often a wait asks its owner's `mayGoOn`.
constexpr Duration askingInterval = std::chrono::milliseconds(20);

bool isKept(Access access) {
    return access == Access::KeptForReading || access == Access::KeptForWriting;
}

bool excludes(Access held, Access wished) {
    if (held == Access::Glance || wished == Access::Glance) {
        return held == Access::KeptForWriting;
    }
    return held != wished || held == Access::Alone || held == Access::KeptForWriting;
}

std::uint64_t lockHash(ft::TreeId tree, Bytes key) {
    return checksum(key, static_cast<std::uint64_t>(tree));
}

} // namespace

LockTable::Owners LockTable::otherSharers(const Owner& owner, ft::TreeId table) const {
    Owners others;
    for (Sharers::Stripe& stripe : sharers_.stripes()) {
        const std::lock_guard lock(stripe.mutex);
        for (const Sharer& sharer : stripe.own) {
            if (sharer.table == table && sharer.owner != &owner) {
                others.push_back(sharer.owner);
            }
        }
    }
    return others;
}

LockTable::Owners LockTable::blockersOf(const Owner& owner, const Owner::Wish& wish) const {
    if (wish.key) {
        Owner* holder = keys_.find(*wish.key);
        return holder != nullptr && holder != &owner ? Owners{holder} : Owners();
    }
    Owners blockers =
        excludes(Access::Shared, wish.access) ? otherSharers(owner, wish.table) : Owners();
    bool isNewcomer =
        wish.access != Access::Glance && std::ranges::count(owner.sharedTables_, wish.table) == 0;
    for (const Hold& hold : tables_.at(wish.table).holds) {
        if (hold.owner == &owner) {
            isNewcomer = false;
        } else if (excludes(hold.access, wish.access)) {
            blockers.push_back(hold.owner);
        }
    }
    // Those who do not hold it yet go in the order of their coming, so that no kind starves.
    for (auto other = waiters_.begin(); isNewcomer && other != waiters_.end() && *other != &owner;
         ++other) {
        const Owner::Wish& earlier = *(*other)->waitingFor_;
        if (!earlier.key && earlier.table == wish.table && excludes(earlier.access, wish.access)) {
            blockers.push_back(*other);
        }
    }
    return blockers;
}

bool LockTable::findCycle(Owners& path, Owners& seen) const {
    for (Owner* next : blockersOf(*path.back(), *path.back()->waitingFor_)) {
        if (next == path.front()) {
            return true;
        }
        if (next->waitingFor_ && !next->isVictim_ && std::ranges::count(seen, next) == 0) {
            seen.push_back(next);
            path.push_back(next);
            if (findCycle(path, seen)) {
                return true;
            }
            path.pop_back();
        }
    }
    return false;
}

void LockTable::breakCycles(Owner& owner) const {
    const auto weight = [](const Owner* one) {
        return std::tuple(!one->yields_, !one->tablesAlone_.empty(), one->keys_.size());
    };
    while (!owner.isVictim_) {
        Owners path{&owner};
        if (Owners seen; !findCycle(path, seen)) {
            return;
        }
        Owner* victim = std::ranges::min(path, {}, weight);
        victim->isVictim_ = true;
        victim->woken_.notify_one();
    }
}

Status LockTable::sleepOrFail(std::unique_lock<std::mutex>& lock, Owner& owner,
                              TimePoint deadline) {
    if (owner.isVictim_) {
        return fail(ErrorCode::Deadlock, ErrorKind::Deadlock,
                    "a deadlock with another transaction");
    }
    FB_TRY(owner.mayGoOn ? owner.mayGoOn() : Status());
    const TimePoint now = systemClock().now();
    if (now >= deadline) {
        return fail(ErrorCode::LockTimeout, "another transaction held a lock for over {} s",
                    toSeconds(owner.patience));
    }
    owner.woken_.wait_until(lock,
                            owner.mayGoOn ? std::min(deadline, now + askingInterval) : deadline);
    return {};
}

Status LockTable::await(std::unique_lock<std::mutex>& lock, Owner& owner, const Owner::Wish& wish) {
    if (blockersOf(owner, wish).empty()) {
        return {};
    }
    constexpr Duration longest = std::chrono::hours(24 * 365);
    const TimePoint start = systemClock().now();
    const TimePoint deadline = start + std::clamp(owner.patience, Duration::zero(), longest);
    FB_CHECK(!owner.waitingFor_ && !owner.isVictim_);
    owner.waitingFor_ = wish;
    waiters_.push_back(&owner);
    ++waiting_;
    ++waitCount_;
    Status outcome;
    while (outcome && !blockersOf(owner, wish).empty()) {
        breakCycles(owner);
        outcome = sleepOrFail(lock, owner, deadline);
    }
    std::erase(waiters_, &owner);
    --waiting_;
    waited_ += systemClock().now() - start;
    owner.waitingFor_.reset();
    owner.isVictim_ = false;
    if (!wish.key) { // Others may have queued behind it.
        wakeTheUnblocked();
    }
    return outcome;
}

// A rival counts itself before it looks through the stripes.
bool LockTable::share(Owner& owner, ft::TreeId table, bool ifUnrivalled) {
    if (owner.sharedTables_.empty()) {
        owner.stripe_ = &sharers_.nearest();
    }
    Sharers::Stripe& stripe = *owner.stripe_;
    const std::lock_guard lock(stripe.mutex);
    if (ifUnrivalled && rivalsFor(table) > 0) {
        return false;
    }
    stripe.own.push_back({&owner, table});
    owner.sharedTables_.push_back(table);
    return true;
}

void LockTable::grant(Owner& owner, ft::TreeId table, Access access) {
    std::vector<Hold>& holds = tables_.at(table).holds;
    if (access == Access::Shared) {
        share(owner, table, false);
    } else if (access != Access::Glance && std::ranges::count(holds, Hold{&owner, access}) == 0) {
        holds.push_back({&owner, access});
        ++rivalsFor(table);
        (isKept(access) ? owner.keptTables_ : owner.tablesAlone_).push_back(table);
        if (access == Access::KeptForWriting) {
            ++keptForWriting_;
        }
    }
}

template <typename MakeWay>
bool LockTable::takeTable(Owner& owner, ft::TreeId table, Access access, const MakeWay& makeWay) {
    if (access == Access::Shared && share(owner, table, true)) {
        return true;
    }
    const std::size_t rivals = excludes(Access::Shared, access) ? 1 : 0;
    std::unique_lock lock(mutex_);
    tables_.try_emplace(table);
    rivalsFor(table) += rivals;
    const bool isFree = makeWay(lock, Owner::Wish{{}, table, access});
    if (isFree) {
        grant(owner, table, access);
    }
    rivalsFor(table) -= rivals;
    return isFree;
}

Status LockTable::lockTable(Owner& owner, ft::TreeId table, Access access) {
    Status outcome;
    takeTable(owner, table, access, [&](auto& lock, const Owner::Wish& wish) {
        outcome = await(lock, owner, wish);
        return outcome.has_value();
    });
    return outcome;
}

bool LockTable::tryLockTable(Owner& owner, ft::TreeId table, Access access) {
    return takeTable(owner, table, access, [&](auto& /*lock*/, const Owner::Wish& wish) {
        return blockersOf(owner, wish).empty();
    });
}

bool LockTable::takeKey(Owner& owner, std::uint64_t hash) {
    const Owner* holder = keys_.take(hash, &owner);
    if (holder == nullptr) {
        owner.keys_.push_back(hash);
    }
    return holder == nullptr || holder == &owner;
}

Status LockTable::lockKey(Owner& owner, ft::TreeId tree, Bytes key) {
    const std::uint64_t hash = lockHash(tree, key);
    if (takeKey(owner, hash)) {
        return {};
    }
    std::unique_lock lock(mutex_);
    while (!takeKey(owner, hash)) {
        FB_TRY(await(lock, owner, {hash}));
    }
    return {};
}

bool LockTable::tryLockKey(Owner& owner, ft::TreeId tree, Bytes key) {
    return takeKey(owner, lockHash(tree, key));
}

void LockTable::dropKeys(Owner& owner) {
    for (const std::uint64_t hash : std::exchange(owner.keys_, {})) {
        keys_.release(hash);
    }
}

void LockTable::wakeTheUnblocked() const {
    for (Owner* waiter : waiters_) {
        if (blockersOf(*waiter, *waiter->waitingFor_).empty()) {
            waiter->woken_.notify_one();
        }
    }
}

void LockTable::wakeAfterRelease() const {
    if (waiting_ > 0) {
        const std::lock_guard lock(mutex_);
        wakeTheUnblocked();
    }
}

void LockTable::releaseKeys(Owner& owner) {
    dropKeys(owner);
    wakeAfterRelease();
}

void LockTable::releaseAll(Owner& owner, ft::CommitId commit) {
    dropKeys(owner);
    if (commit != ft::CommitId{} || !owner.tablesAlone_.empty()) {
        const std::lock_guard lock(mutex_);
        for (const std::vector<ft::TreeId>* held : {&owner.sharedTables_, &owner.tablesAlone_}) {
            for (const ft::TreeId table : *held) {
                TableHolds& state = tables_[table];
                if (std::erase(state.holds, Hold{&owner, Access::Alone}) > 0) {
                    --rivalsFor(table);
                }
                state.lastCommit = std::max(state.lastCommit, commit);
            }
        }
        owner.tablesAlone_.clear();
    }
    if (!owner.sharedTables_.empty()) {
        Sharers::Stripe& stripe = *owner.stripe_;
        const std::lock_guard lock(stripe.mutex);
        std::erase_if(stripe.own, [&](const Sharer& one) { return one.owner == &owner; });
        owner.sharedTables_.clear();
    }
    wakeAfterRelease();
}

void LockTable::releaseKept(Owner& owner, std::optional<ft::TreeId> only) {
    if (owner.keptTables_.empty()) {
        return;
    }
    const std::lock_guard lock(mutex_);
    for (const ft::TreeId table : std::exchange(owner.keptTables_, {})) {
        if (only && table != *only) {
            owner.keptTables_.push_back(table);
            continue;
        }
        std::vector<Hold>& holds = tables_.at(table).holds;
        const std::size_t forWriting = std::erase(holds, Hold{&owner, Access::KeptForWriting});
        keptForWriting_ -= forWriting;
        rivalsFor(table) -= forWriting + std::erase(holds, Hold{&owner, Access::KeptForReading});
    }
    wakeTheUnblocked();
}

// Another holder may have committed, and not yet told so by releasing the table.
bool LockTable::isUnchangedSince(const Owner& owner, ft::TreeId table, ft::CommitId commit) const {
    const std::lock_guard lock(mutex_);
    const auto isOwn = [&](Hold hold) { return hold.owner == &owner; };
    if (const auto found = tables_.find(table);
        found != tables_.end() &&
        (found->second.lastCommit > commit || !std::ranges::all_of(found->second.holds, isOwn))) {
        return false;
    }
    return otherSharers(owner, table).empty();
}

bool LockTable::isWaitedFor(const Owner& owner) const {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(waiters_, [&](const Owner* waiter) {
        return std::ranges::count(blockersOf(*waiter, *waiter->waitingFor_), &owner) > 0;
    });
}

std::uint64_t LockTable::waitCount() const {
    const std::lock_guard lock(mutex_);
    return waitCount_;
}

Duration LockTable::waited() const {
    const std::lock_guard lock(mutex_);
    return waited_;
}

} // namespace fernbench::table
