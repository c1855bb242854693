// Keeps the client library from falling back to plain text. It logs in unencrypted to a server that
// offers no TLS, unless it is to check the host's name or a certificate's fingerprint. So for the
// modes that check no name, the fingerprint is read beforehand, in a handshake with no login.
#pragma once

#include "harness/targets/api/server_address.h"
#include "harness/targets/process/child_process.h"

namespace fernbench::targets {

class CertificatePin {
public:
    /// Of the certificates that this process has seen at the address, which may be those of several
    /// servers behind a balancer. It first looks so many times, and at least once if it knows none.
    /// An address that asks for an authority gets only certificates that it signed.
    static Result<CertificatePin> of(const ServerAddress& address, int looks);

    /// For the library to read, while this object lives.
    std::string optionFile() const;

private:
    CertificatePin(Descriptor fingerprints, Descriptor options)
        : fingerprints_(std::move(fingerprints)), options_(std::move(options)) {}

    Descriptor fingerprints_;
    Descriptor options_;
};

} // namespace fernbench::targets
