#include "engine/base/text.h"
#include "engine/mysql/system/inner/character_sets.h"
#include "engine/mysql/system/inner/sql_modes.h"
#include "engine/mysql/system/inner/variable_kinds.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace fernbench::mysql::system {
namespace {

constexpr std::uint64_t yearSeconds = 31'536'000;

Variable isolationVariable(std::string_view name) {
    return {.name = name,
            .read = [](const VariableSource& from) -> Value {
                return from.variables.isolation == Isolation::ReadCommitted ? "READ-COMMITTED"
                                                                            : "REPEATABLE-READ";
            },
            .set = [](const Value& value, VariableDraft& draft) -> Status {
                const auto& level = std::get<std::string>(value);
                if (level != "READ-COMMITTED" && level != "REPEATABLE-READ") {
                    return unsupported("the isolation level {}", level);
                }
                draft.variables.isolation = level == "READ-COMMITTED" ? Isolation::ReadCommitted
                                                                      : Isolation::RepeatableRead;
                return {};
            },
            .choices = {"READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ", "SERIALIZABLE"}};
}

Variable timeZoneVariable() {
    Variable variable = kept("time_zone", "SYSTEM");
    variable.set = [keep = variable.set](const Value& value, VariableDraft& draft) -> Status {
        if (isNull(value)) {
            return badValue("time_zone", "NULL");
        }
        const auto& zone = std::get<std::string>(value);
        for (const char* name : {"SYSTEM", "UTC", "Etc/UTC", "GMT"}) {
            if (equalIgnoringCase(zone, name)) {
                return keep(name, draft);
            }
        }
        for (const char* offset : {"+00:00", "-00:00", "+0:00", "-0:00"}) {
            if (zone == offset) {
                return keep("+00:00", draft);
            }
        }
        return unsupported("the time zone '{}'; all times are in UTC", excerpt(zone));
    };
    return variable;
}

Variable statementSecondsVariable() {
    return {.name = "max_statement_time",
            .shape = Variable::Shape::Real,
            .read = [](const VariableSource& from) -> Value {
                return toSeconds(from.variables.statementTime);
            },
            .set =
                [](const Value& value, VariableDraft& draft) {
                    draft.variables.statementTime = fromSeconds(std::get<double>(value));
                    return Status();
                },
            .most = yearSeconds};
}

Variable storageEngineVariable(std::string_view name) {
    Variable variable = fixed(name, engineName);
    variable.set = [](const Value& value, VariableDraft& draft) {
        if (isNull(value) || !equalIgnoringCase(std::get<std::string>(value), engineName)) {
            draft.diagnostics.warn(
                errorOf(Errno::OtherEngineUsed, "Using storage engine {}", engineName));
        }
        return Status();
    };
    return variable;
}

Variable sessionFigure(std::string_view name, std::uint64_t (*read)(const Context&)) {
    return {name, Variable::Shape::Number, Variable::Reach::Session,
            [=](const VariableSource& from) -> Value { return Int128{read(from.asker.context)}; }};
}

std::uint64_t errorCount(const Context& context) {
    return static_cast<std::uint64_t>(
        std::ranges::count(context.diagnostics.warnings(), Warning::Level::Error, &Warning::level));
}

Variable lastInsertIdVariable(std::string_view name) {
    Variable variable = sessionFigure(name, [](const Context& in) { return in.lastInsertId; });
    variable.set = [](const Value& value, VariableDraft& draft) {
        draft.lastInsertId = static_cast<std::uint64_t>(std::get<Int128>(value));
        return Status();
    };
    return variable;
}

/// Zero asks for the clock's time.
Variable timestampVariable() {
    return {.name = "timestamp",
            .shape = Variable::Shape::Real,
            .reach = Variable::Reach::Session,
            .read = [](const VariableSource& from) -> Value {
                return static_cast<double>(from.asker.context.startMicroseconds) / 1e6;
            },
            .set =
                [](const Value& value, VariableDraft& draft) {
                    draft.variables.timestamp = std::llround(std::get<double>(value) * 1e6);
                    return Status();
                },
            .most = INT32_MAX};
}

Variable insertIdVariable() {
    Variable variable = numberField("insert_id", &Variables::insertId, 0, UINT64_MAX);
    variable.reach = Variable::Reach::Session;
    return variable;
}

Variable inTransactionVariable() {
    return {"in_transaction", Variable::Shape::Number, Variable::Reach::Session,
            [](const VariableSource& from) -> Value {
                return Int128{from.asker.transaction.isOpen()};
            }};
}

Variable readOnlyStoreVariable(std::string_view name) {
    return {name, Variable::Shape::Switch, Variable::Reach::Global,
            [](const VariableSource& from) -> Value {
                const ft::Store& store = from.asker.instance.catalog().database().store();
                return Int128{store.recovery().whyReadOnly.has_value()};
            }};
}

std::string hostName() {
    std::array<char, 256> name{};
    return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

std::vector<Variable> sessionBehaviour() {
    using std::chrono::milliseconds;
    constexpr std::chrono::seconds second(1);
    return {
        switchField("autocommit", &Variables::autocommit),
        numberField("cte_max_recursion_depth", &Variables::recursionLimit, 0, UINT32_MAX),
        storageEngineVariable("default_storage_engine"),
        storageEngineVariable("default_tmp_storage_engine"),
        numberField("div_precision_increment", &Variables::divisionDecimals, 0, 30),
        sessionFigure("error_count", errorCount),
        switchField("fernbench_blind_upserts", &Variables::blindUpserts),
        switchField("foreign_key_checks", &Variables::foreignKeyChecks),
        numberField("group_concat_max_len", &Variables::groupConcatBytes, 4, UINT32_MAX),
        lastInsertIdVariable("identity"),
        inTransactionVariable(),
        timeField("innodb_lock_wait_timeout", &Variables::lockWait, second, 0, 100'000'000),
        insertIdVariable(),
        lastInsertIdVariable("last_insert_id"),
        timeField("lock_wait_timeout", &Variables::tableLockWait, second, 0, yearSeconds),
        timeField("max_execution_time", &Variables::selectTime, milliseconds(1), 0, UINT32_MAX),
        numberField("max_recursive_iterations", &Variables::recursionLimit, 0, UINT32_MAX),
        statementSecondsVariable(),
        timeField("net_read_timeout", &Variables::readTime, second, 1, yearSeconds),
        timeField("net_write_timeout", &Variables::writeTime, second, 1, yearSeconds),
        sessionFigure("pseudo_thread_id",
                      [](const Context& in) -> std::uint64_t { return in.connectionId; }),
        numberField("sort_buffer_size", &Variables::sortBufferBytes, kibibyte, gibibyte),
        sqlModeVariable(),
        numberField("sql_select_limit", &Variables::selectLimit, 0, UINT64_MAX),
        storageEngineVariable("storage_engine"),
        timeZoneVariable(),
        timestampVariable(),
        isolationVariable("transaction_isolation"),
        switchField("transaction_read_only", &Variables::isReadOnly),
        isolationVariable("tx_isolation"),
        switchField("tx_read_only", &Variables::isReadOnly),
        switchField("unique_checks", &Variables::uniqueChecks),
        timeField("wait_timeout", &Variables::idleTime, second, 1, yearSeconds),
        sessionFigure("warning_count",
                      [](const Context& in) { return in.diagnostics.warningCount(); }),
    };
}

std::vector<Variable> fixedBehaviour() {
    using enum Variable::Reach;
    Variable completion = fixed("completion_type", "NO_CHAIN");
    completion.choices = {"NO_CHAIN", "CHAIN", "RELEASE"};
    return {
        fixed("auto_increment_increment", 1),
        fixed("auto_increment_offset", 1),
        fixed("character_set_filesystem", "binary"),
        completion,
        fixed("default_week_format", 0),
        fixed("event_scheduler", false, Global),
        fixed("explicit_defaults_for_timestamp", true),
        fixed("general_log", false, Global),
        fixed("gtid_mode", "OFF", Global),
        fixed("init_connect", "", Global),
        fixed("lc_messages", "en_US"),
        fixed("lc_time_names", "en_US"),
        fixed("local_infile", false, Global),
        fixed("max_allowed_packet", packetLimitBytes),
        fixed("max_connections", connectionLimit, Global),
        fixed("max_error_count", Diagnostics::keptWarnings),
        fixed("max_join_size", UINT64_MAX),
        fixed("max_prepared_stmt_count", preparedLimit, Global),
        fixed("profiling", false),
        fixed("query_cache_size", 0, Global),
        fixed("query_cache_type", false),
        fixed("slow_query_log", false),
        fixed("sql_auto_is_null", false),
        fixed("sql_generate_invisible_primary_key", false),
        fixed("sql_require_primary_key", false),
        fixed("sql_safe_updates", false),
    };
}

std::vector<Variable> harmlessSettings() {
    return {
        kept("big_tables", false),
        kept("binlog_format", "ROW"),
        kept("bulk_insert_buffer_size", 0),
        kept("check_constraint_checks", true),
        kept("information_schema_stats_expiry", 0),
        kept("innodb_strict_mode", true),
        kept("innodb_table_locks", true),
        kept("interactive_timeout", 28800),
        kept("join_buffer_size", 0),
        kept("long_query_time", 10.0),
        kept("low_priority_updates", false),
        kept("max_heap_table_size", 0),
        kept("net_buffer_length", 16384),
        kept("note_verbosity", "basic"),
        kept("optimizer_search_depth", 0),
        kept("optimizer_switch", ""),
        kept("read_buffer_size", 0),
        kept("read_rnd_buffer_size", 0),
        kept("session_track_gtids", "OFF"),
        kept("session_track_schema", false),
        kept("session_track_state_change", false),
        kept("session_track_system_variables", ""),
        kept("session_track_transaction_info", "OFF"),
        kept("show_create_table_skip_secondary_engine", false),
        kept("sql_big_selects", true),
        kept("sql_buffer_result", false),
        kept("sql_log_bin", false),
        kept("sql_log_off", false),
        kept("sql_notes", true),
        kept("sql_quote_show_create", true),
        kept("sql_warnings", false),
        kept("terminology_use_previous", "NONE"),
        kept("tmp_table_size", 0),
    };
}

std::vector<Variable> serverFacts() {
    return {
        fact("character_set_system", serverCharacterSet),
        fact("gtid_executed", ""),
        fact("gtid_purged", ""),
        fact("have_query_cache", "NO"),
        fact("have_ssl", "NO"),
        fact("hostname", std::string_view(hostName())),
        readOnlyStoreVariable("innodb_read_only"),
        fact("license", ""),
        fact("log_bin", false),
        fact("lower_case_file_system", false),
        fact("lower_case_table_names", 2),
        fact("performance_schema", false),
        fact("protocol_version", 10),
        readOnlyStoreVariable("read_only"),
        {.name = "secure_file_priv",
         .reach = Variable::Reach::Global,
         .read = [](const VariableSource&) { return Value(); }},
        fact("server_id", 0),
        readOnlyStoreVariable("super_read_only"),
        fact("system_time_zone", "UTC"),
        fact("version", std::string_view(Instance::version())),
        fact("version_comment", "Fernbench fractal-tree engine"),
        fact("version_compile_os", "Linux"),
    };
}

} // namespace

const std::vector<Variable>& allVariables() {
    static const std::vector<Variable> all = [] {
        std::vector<Variable> found;
        for (const auto group : {sessionBehaviour, fixedBehaviour, harmlessSettings, serverFacts,
                                 characterVariables, engineVariables}) {
            std::ranges::move(group(), std::back_inserter(found));
        }
        std::ranges::sort(found, {}, &Variable::name);
        return found;
    }();
    return all;
}

} // namespace fernbench::mysql::system
