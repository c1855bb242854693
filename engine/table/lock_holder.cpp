#include "engine/table/lock_holder.h"

#include "engine/table/inner/holder_place.h"

namespace fernbench::table {
namespace {

Status countedAsConflict(DatabaseParts& parts, Status locked) {
    if (!locked && locked.error().isRetryable()) {
        ++parts.conflicts;
    }
    return locked;
}

} // namespace

LockHolder::LockHolder(Database& database, std::function<Status()> mayGoOn)
    : place_(std::make_unique<Place>(*database.parts_)) {
    place_->owner.mayGoOn = std::move(mayGoOn);
}

LockHolder::~LockHolder() {
    unlockTables();
}

void LockHolder::setTimeout(Duration timeout) {
    place_->owner.patience = timeout;
}

Status LockHolder::lockTable(const Table& table, TableLock lock) {
    return countedAsConflict(place_->parts, place_->parts.locks.lockTable(
                                                place_->owner, table.id(),
                                                lock == TableLock::Write ? Access::KeptForWriting
                                                                         : Access::KeptForReading));
}

void LockHolder::unlockTable(const Table& table) {
    place_->parts.locks.releaseKept(place_->owner, table.id());
}

void LockHolder::unlockTables() {
    place_->parts.locks.releaseKept(place_->owner);
}

Status LockHolder::awaitReadable(const Table& table) {
    LockTable& locks = place_->parts.locks;
    return locks.mayKeepReadersOut()
               ? countedAsConflict(place_->parts,
                                   locks.lockTable(place_->owner, table.id(), Access::Glance))
               : Status();
}

bool LockHolder::isWaitedFor() const {
    return place_->parts.locks.isWaitedFor(place_->owner);
}

} // namespace fernbench::table
