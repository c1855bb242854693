#include "harness/import/query_log/guard/known_words.h"

#include "engine/base/text.h"

#include <unordered_set>

namespace fernbench::workload::guard {
namespace {

class WordSet {
public:
    explicit WordSet(std::string_view spaced) {
        for (std::string& word : split(spaced, ' ')) {
            words_.insert(std::move(word));
        }
    }

    bool has(std::string_view word) const { return words_.contains(lowered(word)); }

private:
    std::unordered_set<std::string> words_;
};

} // namespace

bool mayPrecedeParenthesis(std::string_view word) {
    static const WordSet keywords(
        "add against all always analyze and any as between binary both by case check column "
        "columns default desc describe distinct distinctrow div do else escape except exists "
        "explain for fulltext group hash high_priority in index intersect interval key lateral "
        "leading like list match modify not of offset or over partition range regexp return "
        "returning rlike row some spatial sql_big_result sql_buffer_result sql_cache "
        "sql_calc_found_rows sql_no_cache sql_small_result system_time than then to trailing union "
        "unique "
        "using value values when xor");
    static const WordSet types(
        "bigint bit blob bool boolean char character date datetime dec decimal double enum "
        "fixed float geometry int integer json longblob longtext mediumblob mediumint "
        "mediumtext nchar numeric nvarchar precision real serial set smallint text time "
        "timestamp tinyblob tinyint tinytext varbinary varchar varying vector year");
    static const WordSet functions(
        "abs acos add_months adddate addtime aes_decrypt aes_encrypt any_value area asbinary "
        "ascii asin astext aswkb aswkt atan atan2 avg benchmark bin bin_to_uuid bit_and "
        "bit_count bit_length bit_or bit_xor cast ceil ceiling char_length character_length "
        "charset chr coalesce coercibility collation column_add column_check column_create "
        "column_delete column_exists column_get column_json column_list compress concat "
        "concat_ws connection_id contains conv convert convert_tz cos cot count crc32 crc32c "
        "cume_dist curdate current_date current_role current_time current_timestamp "
        "current_user curtime database date_add date_format date_sub datediff day dayname "
        "dayofmonth dayofweek dayofyear decode degrees dense_rank elt encode exp export_set "
        "extract extractvalue field find_in_set first_value floor format format_bytes "
        "format_pico_time found_rows from_base64 from_days from_unixtime geomcollection "
        "geometrycollection geomfromtext geomfromwkb get_format glength greatest group_concat "
        "grouping hex hour if ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr "
        "intersects is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6 is_uuid isnull lag last_day "
        "last_insert_id last_value lastval lcase lead least left length lengthb linestring ln "
        "localtime localtimestamp locate log log10 log2 lower lpad ltrim make_set makedate "
        "maketime max md5 median microsecond mid min minute mod month monthname multilinestring "
        "multipoint multipolygon name_const natural_sort_key nextval now nth_value ntile nullif "
        "nvl nvl2 oct octet_length old_password ord password percent_rank percentile_cont "
        "percentile_disc period_add period_diff pi point polygon position pow power quarter "
        "quote radians rand random_bytes rank regexp_instr regexp_like regexp_replace "
        "regexp_substr repeat replace reverse right round row_count row_number rpad rtrim "
        "schema sec_to_time second session_user setval sformat sha sha1 sha2 sign sin sleep "
        "soundex space sqrt std stddev stddev_pop stddev_samp str_to_date strcmp "
        "string_to_vector subdate substr substring substring_index subtime sum sys_guid sysdate "
        "system_user tan time_format time_to_sec timediff timestampadd timestampdiff to_base64 "
        "to_char to_days to_seconds trim truncate ucase uncompress uncompressed_length unhex "
        "unix_timestamp updatexml upper user utc_date utc_time utc_timestamp uuid uuid_short "
        "uuid_to_bin uuid_v4 uuid_v7 var_pop var_samp variance vec_distance vec_distance_cosine "
        "vec_distance_euclidean vec_fromtext vec_totext vector_dim vector_to_string version "
        "week weekday weekofyear weight_string within x y yearweek");
    const auto isOfFamily = [&](std::string_view start) {
        return equalIgnoringCase(word.substr(0, start.size()), start);
    };
    return keywords.has(word) || functions.has(word) || types.has(word) || isOfFamily("json_") ||
           isOfFamily("st_") || isOfFamily("mbr");
}

bool isLocalEngine(std::string_view name) {
    static const WordSet engines(
        "archive aria blackhole csv fernbench heap innodb memory myisam rocksdb tokudb");
    return engines.has(name);
}

bool isHarmlessSetting(std::string_view name) {
    static const WordSet settings(
        "auto_increment_increment auto_increment_offset autocommit big_tables "
        "block_encryption_mode bulk_insert_buffer_size character_set_connection "
        "character_set_results check_constraint_checks collation_connection "
        "cte_max_recursion_depth default_week_format div_precision_increment "
        "eq_range_index_dive_limit explicit_defaults_for_timestamp fernbench_blind_upserts "
        "foreign_key_checks group_concat_max_len identity information_schema_stats_expiry "
        "innodb_strict_mode insert_id join_buffer_size last_insert_id lc_messages lc_time_names "
        "max_error_count max_execution_time max_heap_table_size max_join_size "
        "max_recursive_iterations max_sort_length max_statement_time net_read_timeout "
        "net_write_timeout note_verbosity optimizer_prune_level optimizer_search_depth "
        "optimizer_switch query_cache_type rand_seed1 rand_seed2 range_optimizer_max_mem_size "
        "read_buffer_size read_rnd_buffer_size session_track_gtids session_track_schema "
        "session_track_state_change session_track_system_variables "
        "session_track_transaction_info sort_buffer_size sql_auto_is_null sql_big_selects "
        "sql_buffer_result sql_notes sql_quote_show_create sql_require_primary_key "
        "sql_safe_updates sql_select_limit sql_warnings time_zone timestamp tmp_table_size "
        "transaction_isolation transaction_read_only tx_isolation tx_read_only unique_checks");
    return settings.has(name);
}

bool isHarmlessMode(std::string_view name) {
    static const WordSet modes(
        "allow_invalid_dates ansi ansi_quotes empty_string_is_null error_for_division_by_zero "
        "high_not_precedence ignore_bad_table_options ignore_space no_auto_create_user "
        "no_auto_value_on_zero no_dir_in_create no_engine_substitution no_field_options "
        "no_key_options no_table_options no_unsigned_subtraction no_zero_date no_zero_in_date "
        "only_full_group_by pad_char_to_full_length pipes_as_concat real_as_float "
        "simultaneous_assignment strict_all_tables strict_trans_tables time_round_fractional "
        "time_truncate_fractional traditional");
    return modes.has(name);
}

bool isHarmlessCharacterSet(std::string_view name) {
    static const WordSet sets(
        "ascii binary cp1250 cp1251 cp1256 cp1257 euckr gb2312 greek hebrew latin1 latin2 latin5 "
        "ujis utf8 utf8mb3 utf8mb4");
    return sets.has(name);
}

} // namespace fernbench::workload::guard
