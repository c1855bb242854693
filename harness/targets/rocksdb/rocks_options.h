// The `rocksdb.` settings as RocksDB's options, and back.
#pragma once

#include "harness/settings/settings.h"

#include <rocksdb/cache.h>
#include <rocksdb/options.h>

namespace fernbench::targets {

/// With the values that `rocksdb.setup` chooses. The functions below take such settings.
workload::Settings withRocksSetup(workload::Settings settings);

/// Of all column families together.
std::uint64_t writeBufferBytes(const workload::Settings& settings);

/// For one of so many families. Only one that has point reads gets filters.
rocksdb::ColumnFamilyOptions familyOptions(const workload::Settings& settings,
                                           const std::shared_ptr<rocksdb::Cache>& cache,
                                           std::size_t families, bool hasPointReads);

/// What an open family says that it has, by the names of the settings. It cannot tell its filters'
/// bits.
std::map<std::string, std::string> settingsInEffect(const rocksdb::Options& options);

} // namespace fernbench::targets
