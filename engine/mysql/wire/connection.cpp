#include "engine/mysql/wire/connection.h"

#include "engine/mysql/syntax/parser.h"
#include "engine/mysql/wire/conversation.h"

#include <sys/socket.h>

#include <thread>

namespace fernbench::mysql::wire {
namespace {

/// Ample for each level of the deepest tree, with a sanitizer's frames too. Only what is touched
/// takes memory.
constexpr std::size_t stackBytes = 128 * kibibyte * syntax::nestingLimit;

} // namespace

Connection::Connection(Instance& instance, Descriptor socket, std::optional<std::string> password)
    : instance_(instance), socket_(std::move(socket)), password_(std::move(password)) {}

Connection::~Connection() {
    if (!thread_) {
        return;
    }
    while (!hasEnded_) {
        cutOff();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::pthread_join(*thread_, nullptr);
}

Status Connection::start() {
    const auto run = [](void* connection) -> void* {
        static_cast<Connection*>(connection)->serve();
        return nullptr;
    };
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, stackBytes);
    pthread_t thread{};
    const int failure = ::pthread_create(&thread, &attributes, run, this);
    ::pthread_attr_destroy(&attributes);
    if (failure != 0) {
        return refuse(Errno::TooManyConnections, "Too many connections: no thread can start: {}",
                      systemMessage(failure));
    }
    thread_ = thread;
    return {};
}

void Connection::cutOff() {
    closeSocket();
    const std::lock_guard lock(mutex_);
    if (session_ != nullptr) {
        session_->interrupt();
    }
}

void Connection::serve() {
    {
        Session session(instance_,
                        {.user = "unauthenticated user", .disconnect = [this] { closeSocket(); }});
        publish(&session);
        Conversation conversation(instance_, session, socket(), password_, isCutOff_);
        isLoggedIn_ = conversation.open();
        if (!isLoggedIn_) {
            instance_.count(Counter::AbortedConnects);
        } else if (!conversation.serve()) {
            instance_.count(Counter::AbortedClients);
        }
        publish(nullptr);
    }
    hasEnded_ = true; // First, so that a client which sees the end finds its place free.
    closeSocket();
}

/// The descriptor stays, so that its number cannot pass to another while a thread uses it.
void Connection::closeSocket() {
    isCutOff_ = true;
    ::shutdown(socket(), SHUT_RDWR);
}

void Connection::publish(Session* session) {
    const std::lock_guard lock(mutex_);
    session_ = session;
}

} // namespace fernbench::mysql::wire
