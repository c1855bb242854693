#include "harness/trial/phase_clients.h"

namespace fernbench::run {

struct PhaseClients::Member {
    const workload::Group& group;
    results::GroupSummary summary;
    targets::Clients clients;
    // Of a mix.
    std::unique_ptr<workload::PhaseStream> stream;
    std::optional<ClientGroup> mix;
    results::Histogram latencies;
    // Of a statement or an index build.
    std::string statement;
    std::future<Status> oneOff;

    bool waitUntil(TimePoint time) {
        return mix ? mix->waitUntil(time)
                   : !oneOff.valid() || oneOff.wait_until(time) == std::future_status::ready;
    }
};

PhaseClients::PhaseClients(Shared& shared, std::size_t phase)
    : shared_(shared), index_(phase), phase_(shared.workload.profile.phases[phase]),
      operations_(mixOperationsOf(shared.workload.profile, phase_)) {}

PhaseClients::~PhaseClients() {
    cancel();
}

Result<std::unique_ptr<PhaseClients>> PhaseClients::connect(Shared& shared, std::size_t phase,
                                                            targets::Target& target) {
    std::unique_ptr<PhaseClients> all(new PhaseClients(shared, phase));
    for (const workload::Group* group : all->phase_.groups()) {
        FB_TRY(all->add(*group, target));
    }
    return all;
}

Status PhaseClients::add(const workload::Group& group, targets::Target& target) {
    const std::size_t position = members_.size();
    Member& member = *members_.emplace_back(
        new Member{group, {group.label.empty() ? phase_.name : group.label}});
    if (!group.mix.empty()) {
        member.stream = FB_TRY(
            workload::PhaseStream::open(shared_.workload, index_, shared_.numbering, position));
    }
    if (phase_.isBulk) {
        member.clients = FB_TRY(target.connectForLoad(
            stepsOf(shared_.workload.profile, group).front()->table, *group.threads));
        return {};
    }
    while (member.clients.size() < (member.stream ? *group.threads : 1)) {
        member.clients.push_back(FB_TRY(target.connect()));
    }
    if (group.sql) {
        member.statement = FB_TRY(shared_.parameters.fill(*group.sql, *member.clients.front()));
    }
    return {};
}

Status PhaseClients::runOneOff(Member& member) const {
    targets::Client& client = *member.clients.front();
    results::GroupSummary& summary = member.summary;
    summary.start = toSeconds(systemClock().now() - start_);
    if (!member.group.sql) {
        FB_TRY(client.addIndexes(*phase_.builds));
        shared_.size.addIndexes(*phase_.builds);
    } else {
        summary.answer = FB_TRY(client.runSql(member.statement, member.group.sql->writes()));
    }
    summary.end = toSeconds(systemClock().now() - start_);
    summary.rows = summary.answer ? static_cast<double>(summary.answer->rowCount) : results::absent;
    summary.latencyMaxMs = 1000 * (summary.end - summary.start);
    return {};
}

void PhaseClients::start(TimePoint time) {
    constexpr std::chrono::milliseconds stagger{5};
    start_ = time;
    const workload::Profile& profile = shared_.workload.profile;
    for (std::size_t position = 0; position < members_.size(); ++position) {
        const std::unique_ptr<Member>& member = members_[position];
        if (member->stream) {
            const bool hasRate = position == 0 && index_ == profile.mainPhase;
            member->mix.emplace(std::move(member->clients), *member->stream, shared_.size,
                                hasRate ? shared_.rate : 0, shared_.ledger,
                                operations_.places[position]);
            continue;
        }
        if (member->group.sql && member->group.sql->writes()) {
            shared_.size.loseTrack();
        }
        member->oneOff = std::async(std::launch::async, [this, time, &own = *member] {
            std::this_thread::sleep_until(time);
            return runOneOff(own);
        });
        time += stagger;
    }
}

bool PhaseClients::waitUntil(TimePoint time) {
    const auto setsLength = [&](const std::unique_ptr<Member>& member) {
        return phase_.isOneOff() ? !member->mix : member == members_.front();
    };
    for (const std::unique_ptr<Member>& member : members_) {
        if (setsLength(member) && !member->waitUntil(time)) {
            return false;
        }
    }
    stop();
    return true;
}

bool PhaseClients::waitForAll(TimePoint time) {
    return std::ranges::all_of(
        members_, [&](const std::unique_ptr<Member>& member) { return member->waitUntil(time); });
}

void PhaseClients::stop() {
    for (const std::unique_ptr<Member>& member : members_) {
        if (member->mix) {
            member->mix->stop();
        }
    }
}

void PhaseClients::finish() {
    if (members_.front()->mix) {
        members_.front()->mix->finish();
    }
}

void PhaseClients::followRate() {
    if (members_.front()->mix && index_ == shared_.workload.profile.mainPhase) {
        members_.front()->mix->setRate(shared_.rate);
    }
}

void PhaseClients::cancel() {
    stop();
    for (const std::unique_ptr<Member>& member : members_) {
        if (!member->mix && !member->waitUntil({})) {
            member->clients.front()->cancel();
        }
    }
}

Tally PhaseClients::takeTally() {
    Tally first;
    std::map<std::size_t, OperationTally> ofAllGroups;
    for (const std::unique_ptr<Member>& member : members_) {
        if (!member->mix) {
            continue;
        }
        Tally tally = member->mix->takeTally();
        member->summary.rows += static_cast<double>(tally.rows);
        member->latencies.merge(tally.latencies);
        ofAllGroups.merge(tally.operations);
        if (member == members_.front()) {
            first = std::move(tally);
        }
    }
    first.operations = std::move(ofAllGroups);
    return first;
}

std::optional<double> PhaseClients::progress() const {
    return members_.front()->stream ? members_.front()->stream->progress() : results::absent;
}

Result<std::vector<results::GroupSummary>> PhaseClients::outcome() {
    takeTally();
    std::vector<results::GroupSummary> summaries;
    for (const std::unique_ptr<Member>& member : members_) {
        results::GroupSummary& summary = member->summary;
        const Status status = member->mix ? member->mix->outcome() : member->oneOff.get();
        FB_TRY(members_.size() > 1 ? within(summary.name, status) : status);
        if (member->mix) {
            summary.end = toSeconds(member->mix->lastCompletion() - start_);
            summary.latencyP99Ms = member->latencies.percentile(0.99);
            summary.latencyMaxMs = member->latencies.maximum();
        }
        summaries.push_back(summary);
    }
    return summaries;
}

} // namespace fernbench::run
