#include "tests/support/users_server.h"

#include "harness/targets/mysql/private_server.h"
#include "tests/support/expect.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

namespace fernbench::test {

int freePort() {
    const targets::Descriptor probe(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    FB_CHECK(::bind(probe.number(), general, size) == 0 &&
             ::getsockname(probe.number(), general, &size) == 0);
    return ntohs(address.sin_port);
}

UsersServer::UsersServer(const std::string& certifiedHost) {
    workload::Settings settings;
    must(settings.set("innodb.redo_size", "32MiB"));
    must(settings.set("memory", "32MiB"));
    {
        const auto first = must(targets::PrivateServer::start(box_.path(), settings));
        auto root = must(targets::Connection::open(first->address()));
        for (const char* sql : {"CREATE DATABASE fernbench_mine", "CREATE USER guest",
                                "CREATE USER dba IDENTIFIED BY 'top secret'",
                                "GRANT ALL ON `fernbench\\_%`.* TO dba", "FLUSH TABLES"}) {
            must(root.execute(sql));
        }
    }
    port_ = freePort();
    Sandbox::Words words{must(targets::PrivateServer::findServerProgram()),
                         "--no-defaults",
                         "--datadir=" + box_ / "data",
                         "--socket=" + box_ / "socket",
                         "--tmpdir=" + box_.path(),
                         "--bind-address=127.0.0.1",
                         "--loose-mysqlx=0",
                         "--skip-name-resolve",
                         "--skip-log-bin",
                         fmt::format("--port={}", port_),
                         "--innodb-buffer-pool-size=32M",
                         "--loose-innodb-log-file-size=32M"};
    if (::geteuid() == 0) {
        words.emplace_back("--user=root");
    }
    if (!certifiedHost.empty()) {
        makeCertificates(certifiedHost);
        words.insert(words.end(),
                     {"--ssl-cert=" + box_ / "server.pem", "--ssl-key=" + box_ / "server.key"});
    }
    command_ = std::move(words);
    start();
}

void UsersServer::startAgain() {
    FB_CHECK(process_->waitFor(2min));
    start();
}

void UsersServer::start() {
    process_ = box_.start(command_);
    FB_CHECK(eventually(
        [&] { return targets::Connection::open({.socket = box_ / "socket"}).has_value(); }));
}

void UsersServer::makeCertificates(const std::string& host) const {
    for (const std::string name : {"ours", "other", "server"}) {
        Sandbox::Words words{"openssl", "req",         "-x509",   "-nodes",
                             "-newkey", "rsa:2048",    "-keyout", name + ".key",
                             "-out",    name + ".pem", "-subj",   "/CN=" + name};
        if (name == "server") {
            words.insert(words.end(), {"-CA", "ours.pem", "-CAkey", "ours.key", "-addext",
                                       "subjectAltName=" + host});
        }
        FB_CHECK(box_.run(words).end == "exited with status 0");
    }
}

std::string UsersServer::url(const std::string& login) const {
    return fmt::format("mysql://{}@127.0.0.1:{}", login, port_);
}

targets::Connection UsersServer::admin() const {
    return must(targets::Connection::open({.socket = box_ / "socket"}));
}

std::vector<std::string> UsersServer::schemas() const {
    std::vector<std::string> names;
    for (const auto& row : must(admin().query("SHOW DATABASES LIKE 'fernbench%'"))) {
        names.push_back(row.at(0).value_or(""));
    }
    return names;
}

void UsersServer::signal(int number) const {
    ::kill(process_->id(), number);
}

} // namespace fernbench::test
