#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

ServerEngine::Words ServerEngine::tuning(const workload::Settings& settings,
                                         const ServerFlavour& /*flavour*/) const {
    return {fmt::format("--max-heap-table-size={}", settings.memoryBytes)};
}

std::unique_ptr<Probe> ServerEngine::makeProbe(Connection connection, ProbeSetup setup) const {
    return std::make_unique<Probe>(std::move(connection), std::move(setup));
}

void ServerEngine::noteFairness(Words& notes, Variables& /*has*/,
                                const workload::Settings& /*settings*/) const {
    notes.emplace_back("It is not given the settings for durability and direct I/O, and the memory "
                       "only as the limit of a MEMORY table.");
}

std::uint64_t ServerEngine::flushMode(ft::Durability durability) {
    return durability == ft::Durability::Commit
               ? 1
               : (durability == ft::Durability::EverySecond ? 2 : 0);
}

void ServerEngine::noteDurability(Words& notes, const std::string& mode,
                                  const workload::Settings& settings) {
    const bool syncsEachCommit = mode != "0" && mode != "2";
    if (settings.durability !=
        (syncsEachCommit ? ft::Durability::Commit : ft::Durability::EverySecond)) {
        notes.push_back(fmt::format("It syncs its log {}, where the durability setting is {}.",
                                    syncsEachCommit ? "at each commit" : "each second",
                                    spelled(settings, &workload::Settings::durability)));
    }
}

} // namespace fernbench::targets
