// A trial's schema on MariaDB or MySQL, as raw sessions work in it.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

#include <atomic>
#include <mutex>

namespace fernbench::targets {

/// Any thread may call any method. It refers to all that it is given, and must outlive its
/// sessions.
class SessionSchema {
public:
    SessionSchema(const ServerAddress& address, const ServerEngine& engine,
                  const TargetSetup& setup, const ServerFlavour& flavour)
        : address_(address), engine_(engine), setup_(setup), flavour_(flavour) {}

    /// On a private server, its account has no right outside the schema.
    Result<std::unique_ptr<SqlSession>> open(const SessionOptions& options);

    /// Whether a session may have defined something since `findTables` last succeeded.
    bool hasNewTables() const { return hasNewTables_; }
    /// Each with its keys, and with no more of its columns' types than their rough size.
    Result<std::vector<schema::TableSchema>> findTables();
    /// What was changed in the statements.
    std::vector<std::string> notes() const;

private:
    class FittedSession;

    Result<ServerAddress> sessionsAddress();
    /// With the target's engine and table options.
    Result<std::string> fitted(std::string_view definition);
    void note(const std::string& text);

    const ServerAddress& address_;
    const ServerEngine& engine_;
    const TargetSetup& setup_;
    const ServerFlavour& flavour_;
    std::atomic<bool> hasNewTables_ = true;

    mutable std::mutex mutex_;
    bool hasAccount_ = false;
    std::vector<std::string> notes_;
};

} // namespace fernbench::targets
