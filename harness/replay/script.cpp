#include "harness/replay/script.h"

#include "engine/base/bytes.h"
#include "harness/import/query_log/fingerprint.h"

#include <algorithm>
#include <cmath>

namespace fernbench::replay {
namespace {

/// Connections that follow one another in the log get so many lanes. Beyond that, there are only as
/// many as the log has connections at once: with one for each, a web application's short
/// connections would all run together, and far out of their order.
std::size_t leastLanesOf(const Speed& speed) {
    // At a pace, no connection should have to wait for a slow one before it.
    constexpr std::size_t paced = 64;
    constexpr std::size_t flatOut = 8;
    return speed.isSerial() ? 1 : (speed.isPaced() ? paced : flatOut);
}

} // namespace

Script::Script(workload::LogReader reader, const workload::NamedFile& log, const LogSurvey& survey,
               const PlayOptions& options, const Timetable* timetable)
    : reader_(std::move(reader)), path_(log.path), guard_(log.database), survey_(survey),
      options_(options), timetable_(timetable), samples_(survey.classes.size()) {
    for (const results::OperationFigures& one : survey.classes) {
        classes_.emplace(one.name, readsClock_.size());
        readsClock_.push_back(one.name == results::otherClasses || readsClock(one.name));
    }
}

Result<std::unique_ptr<Script>> Script::open(const workload::NamedFile& log,
                                             const LogSurvey& survey, const PlayOptions& options,
                                             const Timetable* timetable) {
    workload::LogReader reader = FB_TRY(workload::LogReader::open(log.path));
    return std::unique_ptr<Script>(new Script(std::move(reader), log, survey, options, timetable));
}

Result<bool> Script::next(std::vector<Cue>& cues) {
    if (index_ == survey_.statements()) {
        return false;
    }
    workload::LogEntry entry;
    do {
        if (!FB_TRY(reader_.next(entry))) {
            return invalid("{} has changed while it was played", path_);
        }
    } while (entry.kind != workload::LogEntry::Kind::Statement);
    FB_TRY(addStatement(entry, cues));
    ++index_;
    return true;
}

Status Script::addStatement(const workload::LogEntry& entry, std::vector<Cue>& cues) {
    const std::size_t operation = FB_TRY(classOf(entry));
    const Duration due = dueOf(entry);
    const SurveyedStatement statement = admit(entry, guard_);
    Connection& connection = connections_[entry.connection];
    if (!statement.whyLeftOut.empty()) {
        Cue& cue = addCue(Cue::Kind::LeftOut, connection.lane.value_or(0), cues);
        cue.operation = operation;
        cue.text = statement.whyLeftOut;
    }
    if (!statement.text.empty()) {
        FB_TRY(connection.lane ? Status() : giveLane(connection, cues));
        const Effect effect = effectOf(statement.text);
        const bool wasInTransaction = connection.state.isOpen();
        connection.state.follow(effect);
        Lane& lane = lanes_[*connection.lane];
        lane.lastIndex = index_;
        lane.lastDue = std::max(lane.lastDue, due);
        Cue& cue =
            addCue(statement.whyLeftOut.empty() ? Cue::Kind::Statement : Cue::Kind::Unmeasured,
                   *connection.lane, cues);
        cue.operation = operation;
        cue.text = statement.text;
        cue.effect = effect;
        cue.wasInTransaction = wasInTransaction;
        addCircumstances(entry, cue);
        remember(cue, connection);
    }
    if (survey_.endsSession[index_]) {
        if (connection.lane) {
            freeLane(*connection.lane, cues);
        }
        connections_.erase(entry.connection);
    }
    return {};
}

Result<std::size_t> Script::classOf(const workload::LogEntry& entry) {
    workload::fingerprintInto(entry.statement, fingerprint_);
    auto found = classes_.find(fingerprint_);
    if (found == classes_.end()) {
        found = classes_.find(results::otherClasses);
    }
    if (found == classes_.end()) {
        return invalid("{} has changed while it was played", path_);
    }
    return found->second;
}

Duration Script::dueOf(const workload::LogEntry& entry) {
    if (timetable_ == nullptr) {
        return {};
    }
    const Duration due = timetable_->dueOf(index_, entry);
    firstDue_ = firstDue_.value_or(due);
    return due - *firstDue_;
}

Cue& Script::addCue(Cue::Kind kind, std::size_t lane, std::vector<Cue>& cues) {
    const Connection* holder = lanes_[lane].holder;
    return cues.emplace_back(Cue{.kind = kind,
                                 .lane = lane,
                                 .index = index_,
                                 .after = holder != nullptr ? holder->state : TransactionState(),
                                 .due = lanes_[lane].lastDue});
}

Status Script::giveLane(Connection& connection, std::vector<Cue>& cues) {
    if (lanesUsed_ < options_.connections &&
        (freeLanes_.empty() || lanesUsed_ < leastLanesOf(options_.speed))) {
        freeLanes_.push_front(lanesUsed_++);
        lanes_.resize(lanesUsed_);
    } else if (freeLanes_.empty()) {
        const auto idlest = std::ranges::min_element(lanes_, {}, [](const Lane& lane) {
            return std::pair(lane.holder->state.mayHoldLocks(), lane.lastIndex);
        });
        if (idlest->holder->state.mayHoldLocks()) {
            return invalid("the log has more than {} open at once; raise the parameter '{}'",
                           results::counted(options_.connections, "transaction"),
                           connectionsParameter);
        }
        ++evictions_;
        freeLane(static_cast<std::size_t>(idlest - lanes_.begin()), cues);
    }
    const std::size_t lane = freeLanes_.front();
    freeLanes_.pop_front();
    lanes_[lane].holder = &connection;
    connection.lane = lane;
    for (const auto& [operation, text] : connection.settings) {
        addCue(Cue::Kind::Unmeasured, lane, cues).text = text;
    }
    return {};
}

void Script::freeLane(std::size_t lane, std::vector<Cue>& cues) {
    std::exchange(lanes_[lane].holder, nullptr)->lane.reset();
    addCue(Cue::Kind::Close, lane, cues);
    freeLanes_.push_back(lane);
}

/// Each change of the clock costs a round trip. So only a statement that could read it has one, and
/// only a serial replay, which is to be exact, has its fraction.
void Script::addCircumstances(const workload::LogEntry& entry, Cue& cue) const {
    if (cue.effect == Effect::Write || cue.effect == Effect::Definition ||
        readsClock_[cue.operation]) {
        // A time with no zone may not be the server's, but at least all targets get the same.
        const double time = results::isKnown(entry.timestamp) ? entry.timestamp : entry.start;
        cue.timestamp = options_.speed.isSerial() ? time : std::floor(time);
    }
    cue.insertId = entry.insertId;
    cue.lastInsertId = entry.lastInsertId;
}

void Script::remember(const Cue& cue, Connection& connection) {
    constexpr std::size_t settingLimit = 32;
    constexpr std::size_t longestSetting = kibibyte;
    constexpr std::size_t longestSample = 256 * kibibyte;
    constexpr std::size_t sampleLimitBytes = 8 * mebibyte;
    if (cue.effect == Effect::Setting || cue.effect == Effect::AutocommitOn ||
        cue.effect == Effect::AutocommitOff) {
        std::erase_if(connection.settings,
                      [&](const auto& earlier) { return earlier.first == cue.operation; });
        if (connection.settings.size() < settingLimit && cue.text.size() <= longestSetting) {
            connection.settings.emplace_back(cue.operation, cue.text);
        }
    } else if ((cue.effect == Effect::Read || cue.effect == Effect::Write) &&
               samples_[cue.operation].empty() && cue.text.size() <= longestSample &&
               sampleBytes_ < sampleLimitBytes) {
        samples_[cue.operation] = cue.text;
        sampleBytes_ += cue.text.size();
    }
}

} // namespace fernbench::replay
