#include "harness/worker/order.h"

#include "harness/worker/worker.h"

#include <nlohmann/json.hpp>

namespace fernbench::run {
namespace {

/// Calls `field` for each part of an order that is not in the request's own encoding.
template <typename Field>
void forEachPart(Order& order, const Field& field) {
    field("keep", order.request.keptStore);
    field("schema", order.request.schemaName);
    field("scratch", order.scratch);
    field("job", order.job);
    if (auto& server = order.request.server) {
        field("user", server->user);
        field("password", server->password);
        field("host", server->host);
        field("port", server->port);
        field("socket", server->socket);
        field("tls", server->tls);
        field("ca", server->caFile);
        field("certificate", server->certificateFile);
        field("key", server->keyFile);
    }
}

} // namespace

std::string Order::encode() const {
    Order copy = *this;
    nlohmann::json json{{"request", request.encode()}};
    forEachPart(copy, [&](const char* name, const auto& value) { json[name] = value; });
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

Result<Order> Order::decode(const std::string& bytes) {
    try {
        const nlohmann::json json = nlohmann::json::from_cbor(bytes);
        Order order{FB_TRY(Request::decode(json.at("request").get<std::string>()))};
        if (json.contains("user")) {
            order.request.server.emplace();
        }
        forEachPart(order, [&](const char* name, auto& value) { json.at(name).get_to(value); });
        return order;
    } catch (const nlohmann::json::exception&) {
        return invalid("{} is for Fernbench's own use", workerArgument);
    }
}

Duration Order::stopPatience() const {
    return std::chrono::milliseconds(
        !request.keptStore.empty() && request.targets.at(0) == "ft" ? 120'000 : 1300);
}

} // namespace fernbench::run
