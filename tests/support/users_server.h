// A real server as a user might have one: on a port of this machine, with accounts, and perhaps
// with TLS.
#pragma once

#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/process/child_process.h"
#include "tests/support/sandbox.h"

namespace fernbench::test {

/// One of the loopback address that nothing listens on just now.
int freePort();

/// The account `dba`, whose password is `top secret`, may only use Fernbench's schemas. `guest` may
/// do nothing.
class UsersServer {
public:
    /// Its certificate is for the host of that name; with none, it has only the TLS that it sets
    /// up by itself.
    explicit UsersServer(const std::string& certifiedHost = {});

    std::string url(const std::string& login = "dba") const;
    /// The authority that signed its certificate, and one that did not.
    std::string authority() const { return box_ / "ours.pem"; }
    std::string otherAuthority() const { return box_ / "other.pem"; }

    /// The one that MySQL makes for itself.
    std::string ownAuthority() const { return box_ / "data/ca.pem"; }
    int port() const { return port_; }

    targets::Connection admin() const;
    std::vector<std::string> schemas() const;
    void signal(int number) const;
    /// Starts it on the same data and port, once the process before has ended.
    void startAgain();

private:
    void makeCertificates(const std::string& host) const;
    void start();

    Sandbox box_;
    int port_;
    Sandbox::Words command_;
    std::unique_ptr<targets::ChildProcess> process_;
};

} // namespace fernbench::test
