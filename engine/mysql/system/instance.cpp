#include "engine/mysql/system/instance.h"

namespace fernbench::mysql {

// The order of locks: `changeMutex`, `mutex`, and then a presence's.
struct Instance::Shared {
    const TimePoint start = systemClock().now();
    std::mutex changeMutex;

    std::mutex mutex;
    std::map<std::uint32_t, Presence*> sessions;
    std::uint32_t lastConnection = 0;
    std::size_t mostSessions = 0;
    Counts counts{}; ///< Without those of the present sessions.
    Variables globals;
};

void Presence::addTo(Counts& totals) const {
    for (std::size_t i = 0; i < totals.size(); ++i) {
        totals[i] += counts[i].load(std::memory_order_relaxed);
    }
}

Instance::Instance(table::Database& database, std::string scratch)
    : catalog_(database), scratch_(std::move(scratch)), shared_(std::make_unique<Shared>()) {}

Instance::~Instance() = default;

std::string Instance::version() {
    return fmt::format("{}.{}.{}-Fernbench-{}", dialectVersion / 10000, dialectVersion / 100 % 100,
                       dialectVersion % 100, FERNBENCH_VERSION);
}

std::uint32_t Instance::enter(Presence& presence) {
    const std::lock_guard lock(shared_->mutex);
    std::uint32_t& id = shared_->lastConnection;
    // The numbers wrap around, past zero and those in use.
    do {
        ++id;
    } while (id == 0 || !shared_->sessions.emplace(id, &presence).second);
    shared_->mostSessions = std::max(shared_->mostSessions, shared_->sessions.size());
    ++shared_->counts[static_cast<std::size_t>(Counter::Connections)];
    return id;
}

void Instance::leave(std::uint32_t connection) {
    const std::lock_guard lock(shared_->mutex);
    if (const auto session = shared_->sessions.extract(connection)) {
        session.mapped()->addTo(shared_->counts);
    }
}

Status Instance::kill(std::uint64_t connection, bool isQueryOnly) {
    const std::lock_guard lock(shared_->mutex); // It keeps the session from leaving meanwhile.
    const auto found = shared_->sessions.find(static_cast<std::uint32_t>(connection));
    if (found == shared_->sessions.end() || found->first != connection) {
        return refuse(Errno::UnknownConnection, "Unknown thread id: {}", connection);
    }
    found->second->kill(isQueryOnly);
    return {};
}

void Instance::count(Counter counter) {
    const std::lock_guard lock(shared_->mutex);
    ++shared_->counts[static_cast<std::size_t>(counter)];
}

Instance::Census Instance::census() const {
    const std::lock_guard lock(shared_->mutex);
    Census found{.mostSessions = shared_->mostSessions,
                 .counts = shared_->counts,
                 .uptime = systemClock().now() - shared_->start};
    for (const auto& [id, presence] : shared_->sessions) {
        presence->addTo(found.counts);
        const std::lock_guard activityLock(presence->mutex);
        found.sessions.emplace(id, presence->activity);
    }
    return found;
}

Variables Instance::globals() const {
    const std::lock_guard lock(shared_->mutex);
    return shared_->globals;
}

Status Instance::changeGlobals(const std::function<Status(Variables&)>& change) {
    const std::lock_guard changeLock(shared_->changeMutex);
    Variables changed = globals();
    FB_TRY(change(changed));
    const std::lock_guard lock(shared_->mutex);
    shared_->globals = std::move(changed);
    return {};
}

} // namespace fernbench::mysql
