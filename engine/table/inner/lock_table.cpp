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

LockTable::Owners LockTable::blockersOf(const Owner& owner, const Owner::Wish& wish) const {
    if (wish.key) {
        const auto held = keys_.find(*wish.key);
        return held != keys_.end() && held->second != &owner ? Owners{held->second} : Owners();
    }
    Owners blockers;
    bool isNewcomer = wish.access != Access::Glance;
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
    const auto weight = [this](const Owner* one) {
        const bool holdsOneAlone = std::ranges::any_of(one->tables_, [this](ft::TreeId table) {
            return std::ranges::count(tables_.at(table).holds, Access::Alone, &Hold::access) > 0;
        });
        return std::tuple(!one->yields_, holdsOneAlone, one->keys_.size());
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
    ++waitCount_;
    Status outcome;
    while (outcome && !blockersOf(owner, wish).empty()) {
        breakCycles(owner);
        outcome = sleepOrFail(lock, owner, deadline);
    }
    std::erase(waiters_, &owner);
    waited_ += systemClock().now() - start;
    owner.waitingFor_.reset();
    owner.isVictim_ = false;
    if (!wish.key) { // Others may have queued behind it.
        wakeTheUnblocked();
    }
    return outcome;
}

void LockTable::grant(Owner& owner, ft::TreeId table, Access access) {
    std::vector<Hold>& holds = tables_.at(table).holds;
    if (access != Access::Glance && std::ranges::count(holds, Hold{&owner, access}) == 0) {
        holds.push_back({&owner, access});
        (isKept(access) ? owner.keptTables_ : owner.tables_).push_back(table);
        if (access == Access::KeptForWriting) {
            ++keptForWriting_;
        }
    }
}

Status LockTable::lockTable(Owner& owner, ft::TreeId table, Access access) {
    std::unique_lock lock(mutex_);
    tables_.try_emplace(table);
    FB_TRY(await(lock, owner, {{}, table, access}));
    grant(owner, table, access);
    return {};
}

bool LockTable::tryLockTable(Owner& owner, ft::TreeId table, Access access) {
    const std::lock_guard lock(mutex_);
    tables_.try_emplace(table);
    if (!blockersOf(owner, {{}, table, access}).empty()) {
        return false;
    }
    grant(owner, table, access);
    return true;
}

bool LockTable::takeKey(Owner& owner, std::uint64_t hash) {
    const auto [held, added] = keys_.try_emplace(hash, &owner);
    if (added) {
        owner.keys_.push_back(hash);
    }
    return held->second == &owner;
}

Status LockTable::lockKey(Owner& owner, ft::TreeId tree, Bytes key) {
    const std::uint64_t hash = lockHash(tree, key);
    std::unique_lock lock(mutex_);
    while (!takeKey(owner, hash)) {
        FB_TRY(await(lock, owner, {hash}));
    }
    return {};
}

bool LockTable::tryLockKey(Owner& owner, ft::TreeId tree, Bytes key) {
    const std::uint64_t hash = lockHash(tree, key);
    const std::lock_guard lock(mutex_);
    return takeKey(owner, hash);
}

void LockTable::dropKeys(Owner& owner) {
    const std::size_t others = keys_.size() - owner.keys_.size();
    for (const std::uint64_t hash : std::exchange(owner.keys_, {})) {
        keys_.erase(hash);
    }
    FB_CHECK(keys_.size() == others);
    if (constexpr std::size_t keptBuckets = 16384;
        keys_.empty() && keys_.bucket_count() > keptBuckets) {
        keys_ = decltype(keys_)();
    }
}

void LockTable::wakeTheUnblocked() const {
    for (Owner* waiter : waiters_) {
        if (blockersOf(*waiter, *waiter->waitingFor_).empty()) {
            waiter->woken_.notify_one();
        }
    }
}

void LockTable::releaseKeys(Owner& owner) {
    const std::lock_guard lock(mutex_);
    dropKeys(owner);
    wakeTheUnblocked();
}

void LockTable::releaseAll(Owner& owner, ft::CommitId commit) {
    const std::lock_guard lock(mutex_);
    dropKeys(owner);
    for (const ft::TreeId table : owner.tables_) {
        TableHolds& state = tables_.at(table);
        std::erase_if(state.holds,
                      [&](Hold hold) { return hold.owner == &owner && !isKept(hold.access); });
        state.lastCommit = std::max(state.lastCommit, commit);
    }
    owner.tables_.clear();
    wakeTheUnblocked();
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
        std::erase(holds, Hold{&owner, Access::KeptForReading});
        keptForWriting_ -= std::erase(holds, Hold{&owner, Access::KeptForWriting});
    }
    wakeTheUnblocked();
}

// Another holder may have committed, and not yet told so by releasing the table.
bool LockTable::isUnchangedSince(const Owner& owner, ft::TreeId table, ft::CommitId commit) const {
    const std::lock_guard lock(mutex_);
    const TableHolds& state = tables_.at(table);
    return state.lastCommit <= commit &&
           std::ranges::all_of(state.holds, [&](Hold hold) { return hold.owner == &owner; });
}

bool LockTable::isWaitedFor(const Owner& owner) const {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(waiters_, [&](const Owner* waiter) {
        return std::ranges::count(blockersOf(*waiter, *waiter->waitingFor_), &owner) > 0;
    });
}

std::size_t LockTable::waiterCount() const {
    const std::lock_guard lock(mutex_);
    return waiters_.size();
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
