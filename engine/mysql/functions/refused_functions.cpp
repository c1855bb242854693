#include "engine/mysql/functions/function_tables.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::functions {
namespace {

constexpr auto refusedPrefixes = std::to_array<std::string_view>(
    {"json_", "st_", "mbr", "column_", "wsrep_", "gtid_", "group_replication_", "ps_",
     "asynchronous_connection_failover_"});

constexpr auto refusedSuffixes =
    std::to_array<std::string_view>({"fromtext", "fromwkb", "_oracle"});

/// With a space on each side of each.
constexpr std::string_view refusedNames =
    // Files, locks, replication and the server's state.
    " load_file get_lock release_lock release_all_locks is_free_lock is_used_lock benchmark"
    " master_pos_wait master_gtid_wait source_pos_wait wait_for_executed_gtid_set"
    " wait_until_sql_thread_after_gtids binlog_gtid_pos current_role roles_graphml icu_version"
    " nextval lastval setval rownum uuid_short sys_guid decode_histogram statement_digest"
    " statement_digest_text"
    // Encryption and compression.
    " aes_encrypt aes_decrypt des_encrypt des_decrypt encode decode encrypt password old_password"
    " kdf random_bytes validate_password_strength compress uncompress uncompressed_length crc32c"
    // Texts, addresses and dates.
    " chr charset collation coercibility weight_string soundex natural_sort_key sformat to_char"
    " to_number to_date trunc export_set extractvalue updatexml format_bytes format_pico_time match"
    " name_const inet6_aton inet6_ntoa is_ipv4 is_ipv6 is_ipv4_compat is_ipv4_mapped uuid_to_bin"
    " bin_to_uuid is_uuid uuid_v4 uuid_v7 convert_tz get_format add_months months_between"
    " period_add period_diff"
    // Of groups and windows.
    " any_value grouping median percentile_cont percentile_disc cume_dist percent_rank ntile"
    " nth_value first_value last_value lag lead std stddev stddev_pop stddev_samp variance var_pop"
    " var_samp bit_and bit_or bit_xor"
    // Geometry.
    " area asbinary astext aswkb aswkt boundary buffer centroid contains convexhull crosses"
    " dimension disjoint endpoint envelope equals exteriorring geomcollection geometrycollection"
    " geometryn geometrytype glength interiorringn intersects isclosed isempty isring issimple"
    " linestring multilinestring multipoint multipolygon numgeometries numinteriorrings numpoints"
    " overlaps point pointn pointonsurface polygon srid startpoint touches within x y ";

} // namespace

bool isRefusedFunction(std::string_view name) {
    return std::ranges::any_of(refusedPrefixes, [&](auto end) { return name.starts_with(end); }) ||
           std::ranges::any_of(refusedSuffixes, [&](auto end) { return name.ends_with(end); }) ||
           refusedNames.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

} // namespace fernbench::mysql::functions
