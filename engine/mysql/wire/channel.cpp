#include "engine/mysql/wire/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>

namespace fernbench::mysql::wire {
namespace {

constexpr std::size_t firstInputBytes = 16 * kibibyte;
constexpr std::size_t outputBatchBytes = 64 * kibibyte;
/// No client sends a larger payload, whatever its own limit.
constexpr std::size_t mostSkippedBytes = gibibyte;

/// A call on the socket returns after this long, so that its wait can be judged.
constexpr timeval waitSlice{.tv_usec = 500'000};
/// How long a client that does not read may hold a lock that another needs.
constexpr Duration stallOfLockHolder = std::chrono::milliseconds(900);

bool isTransient(int systemNumber) {
    return systemNumber == EAGAIN || systemNumber == EINTR;
}

/// Tells how long a wait has lasted, without reading the clock for one that ends at once.
class Wait {
public:
    /// To be called after each slice.
    Duration soFar() {
        const TimePoint now = systemClock().now();
        start_ = start_.value_or(now - std::chrono::microseconds(waitSlice.tv_usec));
        return now - *start_;
    }

private:
    std::optional<TimePoint> start_;
};

std::uint32_t packedHeader(std::size_t size, std::uint8_t sequence) {
    return static_cast<std::uint32_t>(size) | std::uint32_t{sequence} << 24;
}

} // namespace

Failure clientGone() {
    return refuse(Errno::Interrupted, "The client has gone, or has stopped reading");
}

Channel::Channel(int socket, Session& session)
    : socket_(socket), session_(session), variables_(session.context().variables),
      presence_(session.presence()), in_(firstInputBytes) {
    isLost_ = ::setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &waitSlice, sizeof waitSlice) != 0;
}

Result<Bytes> Channel::receive(std::size_t limitBytes) {
    if (unreadStart_ == unreadEnd_) {
        unreadStart_ = unreadEnd_ = 0;
        if (in_.size() > keptBufferBytes) {
            in_ = std::vector<char>(firstInputBytes);
        }
    }
    std::size_t payloadSize = 0;
    std::size_t taken = 0; // With the headers.
    for (bool goesOn = true; goesOn;) {
        if (!gather(taken + headerBytes, variables_.idleTime)) {
            return clientGone();
        }
        const Header header = headerAt(taken);
        if (header.sequence != sequence_) {
            sequence_ = header.sequence + 1;
            return refuse(Errno::PacketsOutOfOrder, "Got packets out of order");
        }
        if (payloadSize + header.size > limitBytes) {
            unreadStart_ += taken;
            skipPayload();
            return refuse(Errno::PacketTooLarge,
                          "Got a packet bigger than 'max_allowed_packet' bytes ({})", limitBytes);
        }
        ++sequence_;
        if (!gather(taken + headerBytes + header.size, variables_.readTime)) {
            return clientGone();
        }
        if (taken > 0) {
            char* first = in_.data() + unreadStart_ + headerBytes;
            std::memmove(first + payloadSize, first + taken, header.size);
        }
        payloadSize += header.size;
        taken += headerBytes + header.size;
        goesOn = header.size == fullPacketBytes;
    }
    return Bytes(in_.data() + std::exchange(unreadStart_, unreadStart_ + taken) + headerBytes,
                 payloadSize);
}

Channel::Header Channel::headerAt(std::size_t offset) const {
    std::uint32_t packed = 0;
    std::memcpy(&packed, in_.data() + unreadStart_ + offset, headerBytes);
    return {packed & fullPacketBytes, static_cast<std::uint8_t>(packed >> 24)};
}

bool Channel::gather(std::size_t size, Duration patience) {
    while (unreadEnd_ - unreadStart_ < size) {
        if (!receiveMore(unreadEnd_ == unreadStart_ ? patience : variables_.readTime)) {
            isLost_ = true;
            return false;
        }
    }
    return true;
}

bool Channel::receiveMore(Duration patience) {
    if (unreadEnd_ == in_.size()) {
        makeRoom();
    }
    for (Wait wait;;) {
        // A thread that waits in `recv` is also woken when the client takes the last reply.
        pollfd readable{.fd = socket_, .events = POLLIN};
        ::poll(&readable, 1, waitSlice.tv_usec / 1000);
        const ssize_t size =
            ::recv(socket_, in_.data() + unreadEnd_, in_.size() - unreadEnd_, MSG_DONTWAIT);
        if (size > 0) {
            unreadEnd_ += size;
            presence_.count(Counter::BytesReceived, size);
            return true;
        }
        if (size == 0 || !isTransient(errno) || wait.soFar() >= patience) {
            return false;
        }
    }
}

void Channel::makeRoom() {
    if (unreadStart_ > 0) {
        std::memmove(in_.data(), in_.data() + unreadStart_, unreadEnd_ - unreadStart_);
        unreadEnd_ -= std::exchange(unreadStart_, 0);
    } else {
        const std::size_t size = std::min(2 * in_.size(), packetLimitBytes + firstInputBytes);
        in_.reserve(size); // `resize` alone would double it past the limit.
        in_.resize(size);
    }
}

/// A client reads its error only when it has written all. So the rest is dropped as it comes, for
/// as long as it keeps coming.
void Channel::skipPayload() {
    for (std::size_t skipped = 0; skipped < mostSkippedBytes;) {
        while (unreadEnd_ - unreadStart_ < headerBytes) {
            if (!receiveMore(Duration::zero())) {
                return;
            }
        }
        const Header header = headerAt(0);
        sequence_ = header.sequence + 1;
        std::size_t left = headerBytes + header.size;
        while (unreadEnd_ - unreadStart_ < left) {
            left -= unreadEnd_ - unreadStart_;
            unreadStart_ = unreadEnd_ = 0;
            if (!receiveMore(Duration::zero())) {
                return;
            }
        }
        unreadStart_ += left;
        skipped += header.size;
        if (header.size < fullPacketBytes) {
            return;
        }
    }
}

void Channel::endPacket() {
    const std::size_t size = out_.size() - packetStart_ - headerBytes;
    if (size >= fullPacketBytes) [[unlikely]] {
        sendInParts();
        return;
    }
    const std::uint32_t header = packedHeader(size, sequence_++);
    std::memcpy(out_.data() + packetStart_, &header, headerBytes);
    if (out_.size() >= outputBatchBytes) {
        send(out_);
        out_.clear();
    }
}

void Channel::sendInParts() {
    send(Bytes(out_).substr(0, packetStart_));
    // Each header overwrites the end of the part that has just been sent.
    for (std::size_t start = packetStart_; start + headerBytes <= out_.size();
         start += fullPacketBytes) {
        const std::size_t size = std::min(out_.size() - start - headerBytes, fullPacketBytes);
        const std::uint32_t header = packedHeader(size, sequence_++);
        std::memcpy(out_.data() + start, &header, headerBytes);
        send(Bytes(out_).substr(start, headerBytes + size));
    }
    out_.clear();
}

void Channel::flush() {
    send(out_);
    out_.clear();
    if (out_.capacity() > keptBufferBytes) {
        out_.shrink_to_fit();
    }
}

void Channel::send(Bytes bytes) {
    for (Wait wait; !bytes.empty() && !isLost_;) {
        if (const ssize_t size = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            size > 0) {
            bytes.remove_prefix(size);
            presence_.count(Counter::BytesSent, size);
            wait = {};
        } else if (isTransient(errno)) {
            const Duration stall = wait.soFar();
            isLost_ = stall >= variables_.writeTime ||
                      (stall >= stallOfLockHolder && session_.isWaitedFor());
        } else {
            isLost_ = true;
        }
    }
}

} // namespace fernbench::mysql::wire
