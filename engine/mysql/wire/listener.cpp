#include "engine/mysql/wire/listener.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstdio>
#include <filesystem>
#include <random>

namespace fernbench::mysql::wire {
namespace {

constexpr std::size_t socketPathLimit = sizeof(sockaddr_un::sun_path) - 1;
constexpr mode_t ownerOnly = 0600;

Descriptor newSocket(int family) {
    return Descriptor(::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

sockaddr_un addressOf(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, socketPathLimit);
    return address;
}

template <typename Address>
bool listenAt(const Descriptor& socket, const Address& address) {
    return ::bind(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
               0 &&
           ::listen(socket.number(), SOMAXCONN) == 0;
}

/// Whether there is a socket that nobody listens on. Anything else there is an error.
Result<bool> isStale(const std::string& path) {
    if (path.empty() || path.size() > socketPathLimit) {
        return invalid("a socket's path has from 1 to {} bytes, and '{}' has {}", socketPathLimit,
                       path, path.size());
    }
    struct stat file{};
    if (::lstat(path.c_str(), &file) != 0) {
        return false;
    }
    if (!S_ISSOCK(file.st_mode)) {
        return invalid("{} exists and is no socket, so it is not replaced", path);
    }
    const Descriptor probe = newSocket(AF_UNIX);
    const sockaddr_un address = addressOf(path);
    if (::connect(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
            0 ||
        errno == EAGAIN) {
        return fail(ErrorCode::AlreadyOpen, "another server is listening on {}", path);
    }
    if (errno != ECONNREFUSED && errno != ENOENT) {
        return failIo(errno, "cannot tell whether {} is in use: {}", path, systemMessage(errno));
    }
    return true;
}

Result<Descriptor> folderOf(const std::string& path) {
    const std::filesystem::path parent = std::filesystem::path(path).parent_path();
    Descriptor folder(
        ::open(parent.empty() ? "." : parent.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (folder.number() < 0) {
        return invalid("cannot make the socket {}: {}", path, systemMessage(errno));
    }
    return folder;
}

/// It fails if `to` exists.
bool moveIntoPlace(const std::string& from, const std::string& to) {
    return ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && ::link(from.c_str(), to.c_str()) == 0);
}

} // namespace

Result<Descriptor> listenOnLoopback(std::uint16_t port) {
    Descriptor socket = newSocket(AF_INET);
    const int on = 1;
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    // Its connections inherit TCP_NODELAY.
    if (socket.number() < 0 ||
        ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        ::setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        !listenAt(socket, address)) {
        return failIo(errno, "cannot listen on port {}: {}", port, systemMessage(errno));
    }
    return socket;
}

Status SocketFile::check(const std::string& path) {
    FB_TRY(isStale(path));
    FB_TRY(folderOf(path));
    return {};
}

Result<std::unique_ptr<SocketFile>> SocketFile::make(const std::string& path) {
    if (FB_TRY(isStale(path))) {
        ::unlink(path.c_str());
    }
    const Descriptor folder = FB_TRY(folderOf(path));
    // It starts to listen under another name, which is short however long the folder's is.
    const std::string draft =
        fmt::format("/proc/self/fd/{}/.fernbench-{:x}", folder.number(), std::random_device()());
    Descriptor socket = newSocket(AF_UNIX);
    struct stat file{};
    // The file takes the descriptor's mode less the umask, which `chmod` then undoes.
    const bool isMade = socket.number() >= 0 && ::fchmod(socket.number(), ownerOnly) == 0 &&
                        listenAt(socket, addressOf(draft)) &&
                        ::chmod(draft.c_str(), ownerOnly) == 0 &&
                        ::lstat(draft.c_str(), &file) == 0 && moveIntoPlace(draft, path);
    const int cause = errno;
    ::unlink(draft.c_str());
    if (!isMade) {
        return failIo(cause, "cannot make the socket {}: {}", path, systemMessage(cause));
    }
    return std::unique_ptr<SocketFile>(new SocketFile(std::move(socket), path, file.st_ino));
}

SocketFile::~SocketFile() {
    // Someone may have removed it, and another server may have taken the name.
    if (struct stat file{}; ::lstat(path_.c_str(), &file) == 0 && file.st_ino == inode_) {
        ::unlink(path_.c_str());
    }
}

} // namespace fernbench::mysql::wire
