#include "engine/sql/inner/grouped_rows.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

constexpr std::size_t heldLimitBytes = 4 * mebibyte;
constexpr std::size_t groupOverheadBytes = 112;
constexpr std::uint64_t readAheadBytes = 8 * kibibyte;

} // namespace

Status GroupedRows::add(const schema::Row& row) {
    key_.clear();
    codec_.appendKey(key_, keys_, row);
    const auto [place, isNew] = held_.try_emplace(key_);
    Group& group = place->second;
    const std::size_t before = group.rows.size();
    codec_.appendKey(group.rows, others_, row);
    ++group.count;
    heldBytes_ += group.rows.size() - before + (isNew ? key_.size() + groupOverheadBytes : 0);
    return heldBytes_ > heldLimitBytes ? spill() : Status();
}

void GroupedRows::sortHeld() {
    for (Groups::value_type& group : held_) {
        order_.emplace_back(keyPrefix(group.first), &group);
    }
    std::ranges::sort(order_, [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first > b.first : a.second->first > b.second->first;
    });
}

// In the file, a group is its key, its count and its rows. Each number takes eight bytes.
Status GroupedRows::spill() {
    std::string bytes;
    for (sortHeld(); !order_.empty(); order_.pop_back()) {
        const auto& [key, group] = *order_.back().second;
        appendFixed<std::uint64_t>(bytes, key.size());
        bytes += key;
        appendFixed(bytes, group.count);
        appendFixed<std::uint64_t>(bytes, group.rows.size());
        bytes += group.rows;
    }
    held_.clear();
    heldBytes_ = 0;
    runs_.push_back({file_.size(), file_.size() + bytes.size()});
    FB_TRY(file_.append(bytes));
    return takeHead(runs_.size() - 1);
}

Result<Bytes> GroupedRows::take(Run& run, std::uint64_t size) {
    if (const std::uint64_t held = run.ahead.size() - run.aheadAt; size > held) {
        const std::uint64_t more =
            std::max(size - held, std::min(readAheadBytes, run.end - run.offset));
        run.ahead.erase(0, std::exchange(run.aheadAt, 0));
        FB_TRY(file_.read(std::exchange(run.offset, run.offset + more), more, run.ahead));
    }
    return Bytes(run.ahead).substr(std::exchange(run.aheadAt, run.aheadAt + size), size);
}

Result<Bytes> GroupedRows::takeSized(Run& run) {
    return take(run, ByteReader(FB_TRY(take(run, 8))).fixed<std::uint64_t>());
}

Status GroupedRows::takeHead(std::size_t run) {
    Run& rest = runs_[run];
    if (rest.aheadAt < rest.ahead.size() || rest.offset < rest.end) {
        heads_.emplace(FB_TRY(takeSized(rest)), run);
    }
    if (rest.ahead.capacity() > 4 * readAheadBytes) { // A large group has passed through it.
        rest.ahead.erase(0, std::exchange(rest.aheadAt, 0));
        rest.ahead.shrink_to_fit();
    }
    return {};
}

/// Of the parts of one group, those in earlier runs come first, and the held one last.
Result<bool> GroupedRows::enterGroup() {
    if (!std::exchange(isGiving_, true)) {
        sortHeld();
    }
    if (!heads_.empty() &&
        (order_.empty() || heads_.begin()->first <= order_.back().second->first)) {
        auto head = heads_.extract(heads_.begin());
        key_ = std::move(head.value().first);
        Run& run = runs_[head.value().second];
        current_.count = ByteReader(FB_TRY(take(run, 8))).fixed<std::uint64_t>();
        current_.rows = FB_TRY(takeSized(run));
        FB_TRY(takeHead(head.value().second));
    } else if (!order_.empty()) {
        key_ = order_.back().second->first;
        current_ = std::move(order_.back().second->second);
        order_.pop_back();
    }
    unread_ = ByteReader(current_.rows);
    return current_.count > 0;
}

Result<bool> GroupedRows::next(schema::Row& row) {
    if (current_.count == 0) {
        if (!FB_TRY(enterGroup())) {
            return false;
        }
        ByteReader key(key_);
        codec_.readKey(key, keys_, row);
    }
    --current_.count;
    codec_.readKey(unread_, others_, row);
    return true;
}

} // namespace fernbench::sql
