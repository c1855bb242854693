// A MariaDB or MySQL server of our own, in a scratch folder and with no network.
#pragma once

#include "harness/settings/settings.h"
#include "harness/targets/api/server_address.h"
#include "harness/targets/mysql/engines/innodb.h"
#include "harness/targets/process/child_process.h"
#include "harness/targets/process/folder_alias.h"

namespace fernbench::targets {

/// The server is killed with the object, or with the thread that started it. Its files stay.
class PrivateServer {
public:
    /// The program in `$FERNBENCH_MYSQLD`, else `mariadbd`, else `mysqld`. If there is none, the
    /// error is `Unavailable` and says what to install.
    static Result<std::string> findServerProgram();

    /// Refuses `server.VARIABLE` settings that would move its files or open it to the network.
    static Status check(const workload::Settings& settings);

    /// Those that show the engine at its best, and then the user's own.
    static std::vector<std::string> optionsFor(const ServerEngine& engine,
                                               const workload::Settings& settings,
                                               const ServerFlavour& flavour);

    /// Returns when it takes connections. Only its owner may be able to enter `folder`, since root
    /// logs in without a password. It opens the data that `shutDown` left there, if there is any.
    static Result<std::unique_ptr<PrivateServer>>
    start(const std::string& folder, const workload::Settings& settings,
          const ServerEngine& engine = *innodbEngine());

    /// Kills it, starts it again on the same files, and returns the seconds until it took a
    /// connection.
    Result<double> killAndRestart();

    /// Ends it cleanly, and leaves its files with next to no redo log, so that they are quick to
    /// copy. Nothing else may be asked of it afterwards.
    Status shutDown(const ServerFlavour& flavour);

    const ServerAddress& address() const { return address_; }
    pid_t processId() const { return process_->id(); }
    std::string dataDirectory() const { return folder_ + "/data"; }
    /// The one folder whose files a statement may read.
    std::string loadDirectory() const { return folder_ + "/load"; }

private:
    explicit PrivateServer(std::string folder) : folder_(std::move(folder)), alias_(folder_) {}

    Result<std::unique_ptr<ChildProcess>> launch(std::vector<std::string> arguments) const;
    Status runToEnd(std::vector<std::string> arguments) const;
    Status awaitConnections();
    Status awaitShutdown();
    Failure failure(std::string_view what, const ChildProcess& process) const;
    std::string log() const;

    std::string folder_;
    FolderAlias alias_;
    ServerAddress address_;
    std::vector<std::string> command_;
    std::unique_ptr<ChildProcess> process_;
};

} // namespace fernbench::targets
