#include "engine/ft/message.h"

#include "engine/ft/upsert.h"

namespace fernbench::ft {

void MessageFold::addOlder(const Message& older) {
    if (!kind_) {
        kind_ = older.kind;
        value_.assign(older.value);
        return;
    }
    if (isFinal()) {
        return;
    }
    if (older.kind == MessageKind::Upsert) {
        value_ = combineUpserts(older.value, value_);
        return;
    }
    std::string value(older.kind == MessageKind::Put ? older.value : valueIfMissing(value_));
    if (older.kind == MessageKind::Put) {
        applyUpsert(value_, value);
    }
    value_ = std::move(value);
    kind_ = MessageKind::Put;
}

std::optional<std::string> MessageFold::takeValue() {
    addOlder({.kind = MessageKind::Delete});
    if (kind_ == MessageKind::Delete) {
        return std::nullopt;
    }
    return std::move(value_);
}

} // namespace fernbench::ft
