// What a statement does to its session's transaction, as far as its first words tell.
#pragma once

#include <string_view>

namespace fernbench::replay {

enum class Effect {
    Read,
    Write,
    Definition, ///< It commits, as does any statement that is not known.
    Begin,      ///< Also COMMIT AND CHAIN.
    End,
    Savepoint,
    Lock,
    Unlock,
    Setting,
    AutocommitOn,
    AutocommitOff,
    Inquiry, ///< SHOW and EXPLAIN, which start no transaction.
};

Effect effectOf(std::string_view statement);

/// A session's state, if each of its statements succeeds.
class TransactionState {
public:
    void follow(Effect effect);

    bool isOpen() const { return isOpen_; }
    /// Other sessions may have to wait for this one's later statements.
    bool mayHoldLocks() const { return isOpen_ || locksTables_; }

private:
    bool autocommit_ = true;
    bool isOpen_ = false;
    bool locksTables_ = false;
};

/// Whether engines may differ in the AUTO_INCREMENT numbers that it uses up. A fingerprint cannot
/// tell, since that of an INSERT with several rows ends with the first.
bool maySkipNumbers(std::string_view statement);

// These two go by a class's fingerprint.

bool readsClock(std::string_view fingerprint);
/// Why two targets with the same rows may give it different answers; empty if they may not.
std::string_view whyAnswersMayDiffer(std::string_view fingerprint);

} // namespace fernbench::replay
