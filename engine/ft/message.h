// The unit that moves down a tree, and how several messages for one key become one.
#pragma once

#include "engine/base/bytes.h"

#include <optional>

namespace fernbench::ft {

enum class MessageKind : std::uint8_t { Put = 0, Delete = 1, Upsert = 2 };

struct Message {
    Bytes key;
    Bytes value;
    MessageKind kind = MessageKind::Put;
};

/// Folds one key's messages, which must be added from the newest to the oldest.
class MessageFold {
public:
    void clear() { kind_.reset(); }
    bool empty() const { return !kind_; }
    /// Whether older messages can no longer change the outcome.
    bool isFinal() const { return kind_ && *kind_ != MessageKind::Upsert; }

    void addOlder(const Message& older);

    /// The one message that stands for all. Its value lasts until the fold next changes.
    Message message(Bytes key) const { return {key, value_, *kind_}; }
    /// The key's value, given that nothing older exists.
    std::optional<std::string> takeValue();

private:
    std::optional<MessageKind> kind_;
    std::string value_;
};

} // namespace fernbench::ft
