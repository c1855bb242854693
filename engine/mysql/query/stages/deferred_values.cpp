#include "engine/mysql/query/stages/deferred_values.h"

#include "engine/mysql/query/sorting/records.h"

namespace fernbench::mysql {

void DeferredValues::evaluate() {
    distinctKey_.clear();
    payload_.clear();
    isNull_ = false;
    const bool joinsTexts = aggregate_.function == Aggregate::Function::Concatenation;
    std::string text;
    for (const ExpressionPtr& argument : aggregate_.arguments) {
        const Value& value = argument->evaluate();
        if (isNull(value)) {
            isNull_ = true;
            return;
        }
        if (aggregate_.isDistinct) {
            appendSortKey(distinctKey_, argument->type(), value);
        }
        if (joinsTexts) {
            text += std::get<std::string>(value);
        } else if (aggregate_.function != Aggregate::Function::Count) {
            appendRecord(payload_, value);
        }
    }
    if (payload_.empty()) {
        appendRecord(payload_, joinsTexts ? Value(std::move(text)) : Value(Int128{1}));
    }
    appendSortKey(payload_, aggregate_.order);
}

bool DeferredValues::addTo(Bytes group) {
    if (isNull_) {
        return true;
    }
    key_.assign(group).append(distinctKey_);
    if (aggregate_.isDistinct) { // This spares the sort most repeats.
        if (recent_.find(key_)) {
            return true;
        }
        if (recent_.bytes() > environment_.memoryBytes()) {
            recent_ = {};
        }
        recent_.add(key_);
    }
    return values_.add(key_, payload_);
}

Tally DeferredValues::tallyOf(Bytes group) {
    Tally tally;
    Value value;
    Sorter ordered(environment_);
    key_.clear();
    for (Sorter::Reader reader = values_.read(group); reader.next();) {
        if (aggregate_.isDistinct && reader.key() == key_) {
            continue;
        }
        key_ = reader.key();
        ByteReader record(reader.payload());
        readRecord(record, value);
        if (aggregate_.order.empty()) {
            aggregate_.add(tally, value, environment_.context);
        } else {
            ordered.add(record.rest(), reader.payload());
        }
    }
    for (Sorter::Reader reader = ordered.read(); reader.next();) {
        ByteReader record(reader.payload());
        readRecord(record, value);
        aggregate_.add(tally, value, environment_.context);
    }
    return tally;
}

} // namespace fernbench::mysql
