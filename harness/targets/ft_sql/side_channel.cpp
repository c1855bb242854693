#include "harness/targets/ft_sql/side_channel.h"

#include "harness/targets/ft/ft_target.h"

namespace fernbench::targets {
namespace {

template <typename T>
T takePlain(ByteReader& in) {
    return plainIn<T>(in.take(sizeof(T)));
}

template <typename T>
void appendPlainList(std::string& out, const std::vector<T>& list) {
    appendVarint(out, list.size());
    for (const T& item : list) {
        out += bytesOfPlain(item);
    }
}

template <typename T>
std::vector<T> takePlainList(ByteReader& in) {
    std::vector<T> list;
    for (std::uint64_t left = in.varint(); left > 0; --left) {
        list.push_back(takePlain<T>(in));
    }
    return list;
}

} // namespace

std::string bytesOf(const Result<std::string>& outcome) {
    std::string out = bytesOfPlain(outcome.has_value());
    if (outcome) {
        return out + *outcome;
    }
    appendFixed(out, outcome.error().code);
    appendFixed(out, outcome.error().kind);
    return out + outcome.error().message;
}

Result<std::string> outcomeIn(Bytes bytes) {
    ByteReader in(bytes);
    if (in.fixed<bool>()) {
        return std::string(in.rest());
    }
    const auto code = in.fixed<ErrorCode>();
    const auto kind = in.fixed<ErrorKind>();
    return fail(code, kind, "{}", in.rest());
}

std::string bytesOf(const workload::Settings& settings) {
    std::string out;
    for (const auto& [name, value] : settings.inGroups(fractalTreeTarget().settingGroups)) {
        appendSized(out, name);
        appendSized(out, value);
    }
    return out;
}

Result<workload::Settings> settingsIn(Bytes bytes) {
    workload::Settings settings;
    for (ByteReader in(bytes); !in.atEnd();) {
        const std::string name(in.sized());
        FB_TRY(settings.set(name, in.sized()));
    }
    return settings;
}

std::string bytesOf(const ServeOrder& order) {
    std::string out;
    appendSized(out, order.store);
    appendSized(out, order.scratch);
    appendSized(out, order.socket);
    appendFixed(out, order.createsStore);
    return out + bytesOf(order.settings);
}

Result<ServeOrder> orderIn(Bytes bytes) {
    ByteReader in(bytes);
    ServeOrder order{std::string(in.sized()), std::string(in.sized()), std::string(in.sized()),
                     in.fixed<char>() != 0};
    if (!in.ok()) {
        return invalid("the order is cut short");
    }
    order.settings = FB_TRY(settingsIn(in.rest()));
    return order;
}

std::string bytesOf(const Observation& observation) {
    std::string out = bytesOfPlain(observation.readings) + bytesOfPlain(observation.totals);
    appendPlainList(out, observation.checkpoints);
    appendPlainList(out, observation.waits);
    appendFixed(out, observation.tellsCheckpoints);
    return out;
}

Observation observationIn(Bytes bytes) {
    ByteReader in(bytes);
    Observation observation{takePlain<results::Readings>(in)};
    observation.totals = takePlain<Totals>(in);
    observation.checkpoints = takePlainList<CheckpointMark>(in);
    observation.waits = takePlainList<TimedWait>(in);
    observation.tellsCheckpoints = in.fixed<bool>();
    return observation;
}

std::string bytesOf(const std::vector<results::PartSize>& parts) {
    std::string out;
    for (const results::PartSize& part : parts) {
        appendSized(out, part.table);
        appendSized(out, part.index);
        appendFixed(out, part.bytes);
    }
    return out;
}

std::vector<results::PartSize> partsIn(Bytes bytes) {
    std::vector<results::PartSize> parts;
    for (ByteReader in(bytes); !in.atEnd();) {
        parts.push_back({std::string(in.sized()), std::string(in.sized()), in.fixed<double>()});
    }
    return parts;
}

} // namespace fernbench::targets
