#include "harness/worker/protocol.h"

#include "engine/base/bytes.h"
#include "harness/plan/work_fields.h"
#include "harness/results/storage/encoding.h"

#include <nlohmann/json.hpp>

namespace fernbench::run {
namespace {

template <typename Field>
void forEachPart(Order& order, const Field& field) {
    forEachWorkField(order.experiment, order.steering, field);
    field("job", order.job);
    field("target", order.target);
    field("keep", order.setup.keptStore);
    field("schema", order.setup.schemaName);
    field("scratch", order.setup.scratch);
    field("program", order.setup.program);
    field("end", order.staging.end);
    field("from", order.staging.from);
    field("to", order.staging.to);
    field("draw", order.staging.draw);
    Duration::rep mainLimit = order.staging.mainLimit.count();
    field("limit", mainLimit);
    order.staging.mainLimit = Duration(mainLimit);
    if (auto& server = order.setup.server) {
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
    nlohmann::json json;
    forEachPart(copy, [&](const char* name, const auto& value) { json[name] = value; });
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

Result<Order> Order::decode(const std::string& bytes) {
    try {
        const nlohmann::json json = nlohmann::json::from_cbor(bytes);
        Order order;
        if (json.contains("user")) {
            order.setup.server.emplace();
        }
        forEachPart(order, [&](const char* name, auto& value) { json.at(name).get_to(value); });
        return order;
    } catch (const nlohmann::json::exception&) {
        return invalid("{} is for Fernbench's own use", workerArgument);
    }
}

Duration Order::stopPatience() const {
    return std::chrono::milliseconds(setup.keptStore.empty() ? 1300 : 120'000);
}

std::string Command::encode() const {
    std::string bytes;
    appendFixed(bytes, kind);
    appendSized(bytes, setting);
    appendSized(bytes, value);
    return bytes;
}

Command Command::decode(std::string_view bytes) {
    ByteReader in(bytes);
    return {in.fixed<Kind>(), std::string(in.sized()), std::string(in.sized())};
}

std::string Report::encode() const {
    return update ? results::encode(*update) : "";
}

Result<Report> Report::decode(std::string_view bytes) {
    if (bytes.empty()) {
        return Report();
    }
    return Report{FB_TRY(results::decodeTrialUpdate(bytes))};
}

} // namespace fernbench::run
