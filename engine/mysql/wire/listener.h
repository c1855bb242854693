// The sockets that clients connect to. They do not block.
#pragma once

#include "engine/base/descriptor.h"
#include "engine/base/result.h"

#include <sys/types.h>

#include <memory>

namespace fernbench::mysql::wire {

Result<Descriptor> listenOnLoopback(std::uint16_t port);

/// A socket in the file system, for its owner alone. Destroying this removes it.
class SocketFile {
public:
    /// Fails if the path is too long, is in no folder, or has anything but a socket that nobody
    /// listens on.
    static Status check(const std::string& path);
    /// The file appears with mode 0600, and already listening.
    static Result<std::unique_ptr<SocketFile>> make(const std::string& path);
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;
    ~SocketFile();

    int socket() const { return socket_.number(); }

private:
    SocketFile(Descriptor socket, std::string path, ino_t inode)
        : socket_(std::move(socket)), path_(std::move(path)), inode_(inode) {}

    Descriptor socket_;
    std::string path_;
    ino_t inode_;
};

} // namespace fernbench::mysql::wire
