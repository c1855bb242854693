// A `serve` of a trial's own, on a socket in its scratch folder.
#pragma once

#include "harness/targets/api/target_info.h"
#include "harness/targets/ft_sql/side_channel.h"
#include "harness/targets/process/channel.h"
#include "harness/targets/process/folder_alias.h"

#include <mutex>

namespace fernbench::targets {

/// The server is killed with the object, or with the thread that started it. Its files stay.
class PrivateServe {
public:
    /// Returns when it takes connections.
    static Result<std::unique_ptr<PrivateServe>> start(const TargetSetup& setup);

    /// One thread may ask what `mayTakeLong` while another asks the rest. If the server has ended,
    /// the error is a `ServerLost` that tells how.
    Result<std::string> ask(Question question, Bytes argument = {});

    /// Kills it, starts it again on the same files, and returns the seconds until it took a
    /// connection.
    Result<double> killAndRestart();
    /// Has it close its store. Nothing may be asked of it afterwards.
    Status shutDown();
    /// Fails as `ask` does.
    Status checkRunning();

    const ServerAddress& address() const { return address_; }
    bool hasDirectIo() const { return hasDirectIo_; }

private:
    explicit PrivateServe(const TargetSetup& setup);

    Status launch();
    Failure loss(Duration patience);

    const std::string program_;
    const FolderAlias alias_;
    ServeOrder order_;
    const ServerAddress address_;
    bool hasDirectIo_ = false;
    Channel quick_{Descriptor()};
    Channel slow_{Descriptor()};
    std::mutex mutex_; ///< For waiting on the process, when both threads have lost it.
    std::unique_ptr<ChildProcess> process_;
};

} // namespace fernbench::targets
