#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/system.h"
#include "engine/table/check.h"

namespace fernbench::mysql {
namespace {

using MaintenanceAction = syntax::Maintenance::Action;

/// Gives each table's messages, as MySQL does, and fails only if the statement is ended.
class Maintainer {
public:
    Maintainer(MaintenanceAction action, const Asker& asker)
        : action_(action), asker_(asker), store_(asker.instance.catalog().database().store()) {}

    Status maintain(const syntax::TableName& name) {
        const std::string& current = asker_.context.database;
        const auto info = asker_.instance.catalog().find(name, current);
        if (!info && numberOf(info.error()) == Errno::NoDatabaseSelected) {
            return Failure(info.error());
        }
        subject_ = (name.database.empty() ? current : name.database) + "." + name.name;
        const Status done = info ? actOn(*(*info)->table) : Failure(info.error());
        FB_TRY(asker_.context.mayGoOn());
        if (!done) {
            say("Error", done.error().message);
            say("status", "Operation failed");
        }
        return {};
    }

    MemoryTable messages() && { return std::move(messages_).table(); }

private:
    /// ANALYZE has nothing to do, since the estimates are read from the trees each time.
    Status actOn(const table::Table& table) {
        const Progress progress = [&](double) { return asker_.context.mayGoOn().has_value(); };
        if (action_ == MaintenanceAction::Check) {
            const auto problems = FB_TRY(table::check(store_.snapshot(), table, progress)).problems;
            for (const std::string& problem : problems) {
                say("Warning", problem);
            }
            if (!problems.empty()) {
                say("error", "Corrupt");
                return {};
            }
        } else if (action_ == MaintenanceAction::Optimize && !isOptimized_) {
            FB_TRY(store_.optimize(progress));
            isOptimized_ = true;
        }
        say("status", "OK");
        return {};
    }

    void say(std::string_view type, std::string_view text) {
        constexpr std::array operations{"analyze", "check", "optimize"};
        messages_.add(subject_, operations.at(static_cast<std::size_t>(action_)), type, text);
    }

    MaintenanceAction action_;
    const Asker& asker_;
    ft::Store& store_;
    std::string subject_;
    bool isOptimized_ = false; ///< The store is, as a whole.
    system::Listing messages_{"Table,Op,Msg_type,Msg_text"};
};

} // namespace

Result<MemoryTable> maintain(const syntax::Maintenance& statement, const Asker& asker) {
    FB_TRY(asker.transaction.commit());
    if (statement.action == MaintenanceAction::Flush) {
        ft::Store& store = asker.instance.catalog().database().store();
        FB_TRY(store.recovery().whyReadOnly ? Status() : store.checkpoint());
        return MemoryTable();
    }
    Maintainer maintainer(statement.action, asker);
    for (const syntax::TableName& name : statement.tables) {
        FB_TRY(maintainer.maintain(name));
    }
    return std::move(maintainer).messages();
}

} // namespace fernbench::mysql
