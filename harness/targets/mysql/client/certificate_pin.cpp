#include "harness/targets/mysql/client/certificate_pin.h"

#include "engine/base/text.h"

#include <fmt/format.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <map>
#include <memory>
#include <mutex>

namespace fernbench::targets {
namespace {

Failure notReached(std::string_view cause) {
    return Failure(Error{ErrorCode::Io, std::string(cause), ErrorKind::ServerLost});
}

Result<Descriptor> socketTo(const sockaddr* place, socklen_t size) {
    constexpr timeval patience{5, 0};
    Descriptor socket(::socket(place->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO}) {
        ::setsockopt(socket.number(), SOL_SOCKET, option, &patience, sizeof patience);
    }
    if (::connect(socket.number(), place, size) != 0) {
        return notReached(systemMessage(errno == EINPROGRESS ? ETIMEDOUT : errno));
    }
    return socket;
}

Result<Descriptor> socketTo(const ServerAddress& address) {
    if (!address.socket.empty()) {
        sockaddr_un place{.sun_family = AF_UNIX};
        address.socket.copy(place.sun_path, sizeof place.sun_path - 1);
        return socketTo(reinterpret_cast<const sockaddr*>(&place), sizeof place);
    }
    std::string host = address.host;
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* places = nullptr;
    if (const int error =
            ::getaddrinfo(host.c_str(), std::to_string(address.port).c_str(), &wanted, &places);
        error != 0) {
        return notReached(::gai_strerror(error));
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(places, ::freeaddrinfo);
    for (const addrinfo* place = places;; place = place->ai_next) {
        if (auto socket = socketTo(place->ai_addr, place->ai_addrlen);
            socket || place->ai_next == nullptr) {
            return socket;
        }
    }
}

Result<std::string> receive(const Descriptor& socket, std::size_t count) {
    std::string bytes(count, '\0');
    if (::recv(socket.number(), bytes.data(), count, MSG_WAITALL) != std::ssize(bytes)) {
        return notReached("it sent no greeting");
    }
    return bytes;
}

/// Reads the server's greeting, and answers with the protocol's request for TLS.
Status requestTls(const Descriptor& socket) {
    // Of the second byte of the capabilities.
    constexpr char hasProtocol41 = 0x02;
    constexpr char hasTls = 0x08;
    const std::string header = FB_TRY(receive(socket, 4));
    const std::string greeting =
        FB_TRY(receive(socket, static_cast<unsigned char>(header[0]) +
                                   256U * static_cast<unsigned char>(header[1])));
    if (greeting.size() > 3 && greeting[0] == '\xff') {
        return fail(ErrorCode::Io, "{}", greeting.substr(3));
    }
    // After the version come a connection's number, 8 random bytes, a filler and the capabilities.
    const std::size_t versionEnd = std::min(greeting.find('\0'), greeting.size());
    if (const std::size_t place = versionEnd + 15;
        place >= greeting.size() || (greeting[place] & hasTls) == 0) {
        return fail(ErrorCode::Io, "TLS is required, but the server does not offer it");
    }
    const std::array<char, 36> request{32, 0, 0, 1, 0, hasProtocol41 | hasTls};
    if (::send(socket.number(), request.data(), request.size(), MSG_NOSIGNAL) < 0) {
        return notReached(systemMessage(errno));
    }
    return {};
}

Failure handshakeFailure(const SSL* session) {
    if (const long verdict = SSL_get_verify_result(session);
        SSL_get_verify_mode(session) == SSL_VERIFY_PEER && verdict != X509_V_OK) {
        return fail(ErrorCode::Io, "its TLS certificate does not pass the named authority: {}",
                    X509_verify_cert_error_string(verdict));
    }
    const char* reason = ERR_reason_error_string(ERR_get_error());
    return fail(ErrorCode::Io, "the TLS handshake failed: {}",
                reason != nullptr ? reason : "the server broke it off");
}

Result<std::string> fingerprintAt(const ServerAddress& address) {
    const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(
        SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (address.tls == ServerAddress::Tls::VerifyAuthority) {
        if (SSL_CTX_load_verify_locations(context.get(), address.caFile.c_str(), nullptr) != 1) {
            return invalid("{} holds no TLS certificate in PEM form", address.caFile);
        }
        SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    }
    const Descriptor socket = FB_TRY(socketTo(address));
    FB_TRY(requestTls(socket));
    const std::unique_ptr<SSL, decltype(&SSL_free)> session(SSL_new(context.get()), SSL_free);
    SSL_set_fd(session.get(), socket.number());
    ERR_clear_error();
    std::array<unsigned char, SHA_DIGEST_LENGTH> digest{}; // The only kind that the library takes.
    if (SSL_connect(session.get()) != 1 || SSL_get0_peer_certificate(session.get()) == nullptr ||
        X509_digest(SSL_get0_peer_certificate(session.get()), EVP_sha1(), digest.data(), nullptr) !=
            1) {
        return handshakeFailure(session.get());
    }
    return fmt::format("{:02X}", fmt::join(digest, ""));
}

Result<Descriptor> memoryFileOf(const std::string& text) {
    Descriptor file(::memfd_create("certificate pin", MFD_CLOEXEC));
    if (file.number() < 0 || ::write(file.number(), text.data(), text.size()) != std::ssize(text)) {
        return failIo(errno, "cannot note the server's certificate: {}", systemMessage(errno));
    }
    return file;
}

std::string pathOfOpen(const Descriptor& file) {
    return fmt::format("/proc/self/fd/{}", file.number());
}

} // namespace

Result<CertificatePin> CertificatePin::of(const ServerAddress& address, int looks) {
    // They are kept because a server counts each handshake without a login against the host.
    static std::mutex mutex;
    static std::map<std::string, std::vector<std::string>> seen;
    std::unique_lock lock(mutex);
    std::vector<std::string>& known = seen[address.url()];
    for (int look = 0; look < looks || known.empty(); ++look) {
        lock.unlock();
        const std::string fingerprint = FB_TRY(fingerprintAt(address));
        lock.lock();
        addOnce(known, fingerprint);
    }
    Descriptor fingerprints = FB_TRY(memoryFileOf(join(known, "\n") + "\n"));
    Descriptor options =
        FB_TRY(memoryFileOf(fmt::format("[client]\nssl-fplist={}\n", pathOfOpen(fingerprints))));
    return CertificatePin(std::move(fingerprints), std::move(options));
}

std::string CertificatePin::optionFile() const {
    return pathOfOpen(options_);
}

} // namespace fernbench::targets
