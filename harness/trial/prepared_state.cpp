#include "harness/trial/prepared_state.h"

#include "harness/workspace/folder_copy.h"

#include <filesystem>
#include <fstream>
#include <iterator>

namespace fernbench::run {
namespace {

/// No head start is this long, so no trial can start from such a state.
constexpr std::uint64_t cannotGoOn = UINT64_MAX;

std::string carriedFile(const std::string& folder) {
    return folder + "/carried";
}

/// Of what decides the rows before the head start.
std::uint64_t fingerprintOf(const StateUser& user) {
    const workload::Profile& profile = user.shared.workload.profile;
    std::string all;
    appendSized(all, user.target.name);
    appendVarint(all, user.shared.workload.seed);
    for (const schema::TableSchema& table : profile.tables) {
        appendSized(all, table.toSql());
    }
    appendSized(all, profile.dump() != nullptr ? profile.dump()->path : "");
    for (const auto& [name, value] : profile.parameters) {
        appendSized(all, value);
    }
    for (std::size_t i = profile.mainPhase - (profile.headStartRows > 0 ? 1 : 0); i-- > 0;) {
        appendSized(all, profile.phases[i].name);
        appendVarint(all, profile.phases[i].rows.value_or(0));
    }
    return checksum(all);
}

/// The head start that the files hold. One that does not write leaves no trace in them.
std::uint64_t headStartIn(const workload::Profile& profile, const results::PhaseSummary* main) {
    if (!writes(profile, profile.phases[profile.mainPhase])) {
        return 0;
    }
    if (main == nullptr) {
        return profile.headStartRows;
    }
    return canGoOn(profile) ? profile.headStartRows + static_cast<std::uint64_t>(main->rows)
                            : cannotGoOn;
}

} // namespace

Result<EarlierWork> takePreparedState(const StateUser& user, const std::string& folder) {
    std::ifstream file(carriedFile(folder), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    ByteReader in(bytes);
    if (const auto sum = in.fixed<std::uint64_t>(); !in.ok() || sum != checksum(in.rest())) {
        return invalid("{} holds no prepared state", folder);
    }
    if (in.fixed<std::uint64_t>() != fingerprintOf(user)) {
        return invalid("the state in {} was prepared for another target or workload", folder);
    }
    if (const std::uint64_t held = in.varint(),
        wanted = headStartIn(user.shared.workload.profile, nullptr);
        held != wanted) {
        return held == cannotGoOn
                   ? invalid("the state in {} was left by a main phase that cannot go on", folder)
                   : invalid("the state in {} has a head start of {} rows, and not {}", folder,
                             held, wanted);
    }
    user.setup.isPrepared = true;
    user.setup.schemaName = in.sized();
    const auto writtenBytes = in.fixed<double>();
    for (workload::RowNumbers& numbers : user.shared.numbering.byTable) {
        numbers = {in.varint(), in.varint()};
    }
    user.shared.size.read(in);
    user.shared.parameters.read(in);
    FB_TRY(copyContents(folder, user.setup.scratch, user.control.stop));
    return EarlierWork{user.shared.size.bytes(), writtenBytes};
}

Status leavePreparedState(const StateUser& user, const results::TrialSummary& trial,
                          const EarlierWork& earlier, const std::string& folder) {
    const workload::Profile& profile = user.shared.workload.profile;
    double writtenBytes = earlier.writtenBytes;
    for (const results::PhaseSummary& phase : trial.phases) {
        writtenBytes += phase.whySkipped.empty() ? phase.writtenBytes : 0;
    }
    std::string carried;
    appendFixed(carried, fingerprintOf(user));
    appendVarint(carried, headStartIn(profile, trial.phases.size() > profile.mainPhase
                                                   ? &trial.phases[profile.mainPhase]
                                                   : nullptr));
    appendSized(carried, user.setup.schemaName);
    appendFixed(carried, writtenBytes);
    for (const workload::RowNumbers& numbers : user.shared.numbering.byTable) {
        appendVarint(carried, numbers.oldest);
        appendVarint(carried, numbers.next);
    }
    user.shared.size.appendTo(carried);
    user.shared.parameters.appendTo(carried);

    // It comes last, so that a folder which has it is whole.
    std::error_code ignored;
    std::filesystem::remove(carriedFile(user.setup.scratch), ignored);
    FB_TRY(moveContents(user.setup.scratch, folder, user.control.stop));
    std::string sum;
    appendFixed(sum, checksum(carried));
    std::ofstream file(carriedFile(folder), std::ios::binary);
    return file << sum << carried << std::flush
               ? Status()
               : fail(ErrorCode::Io, "cannot write {}", carriedFile(folder));
}

} // namespace fernbench::run
