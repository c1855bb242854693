#include "harness/targets/api/target.h"

namespace fernbench::targets {

Result<Clients> Target::connectForLoad(std::size_t /*table*/, std::size_t count) {
    Clients clients;
    while (clients.size() < count) {
        clients.push_back(FB_TRY(connect()));
    }
    return clients;
}

Result<std::unique_ptr<SqlSession>> Target::openSession(const SessionOptions& /*options*/) {
    return fail(ErrorCode::Unavailable, "{}", hasNoSql);
}

Status Target::change(const workload::Settings& /*settings*/, const workload::SettingInfo& which) {
    return fail(ErrorCode::Unsupported, "this target cannot change {} while it runs", which.name);
}

Result<double> Target::killAndRecover() {
    return fail(ErrorCode::Unsupported, "this target has no process of its own");
}

} // namespace fernbench::targets
