#include "harness/targets/mysql/engines/small_engines.h"

namespace fernbench::targets {
namespace {

class Archive final : public ServerEngine {
public:
    Archive() : ServerEngine("ARCHIVE", {"ha_archive", "mariadb-server"}) {}

    std::string_view whyRefused(const schema::TableSchema& table) const override {
        return table.primaryKey.empty() ? ", since it has no secondary indexes (try indexes=none)"
                                        : ", since its only key can be an AUTO_INCREMENT column";
    }
};

class Blackhole final : public ServerEngine {
public:
    Blackhole() : ServerEngine("BLACKHOLE", {"ha_blackhole", "mariadb-server"}) {}

    void describe(TargetInfo& target) const override { target.storesRows = false; }

    void noteFairness(Words& notes, Variables& /*has*/,
                      const workload::Settings& /*settings*/) const override {
        notes.emplace_back(
            "It stores nothing: its rate is the ceiling that the server and the socket set.");
    }
};

} // namespace

ServerEnginePtr archiveEngine() {
    return std::make_shared<Archive>();
}

ServerEnginePtr blackholeEngine() {
    return std::make_shared<Blackhole>();
}

} // namespace fernbench::targets
