// The profile that loads a user's delimited file.

#pragma once

#include "engine/base/progress.h"
#include "engine/schema/table_schema.h"
#include "harness/workload/profile_source.h"

namespace fernbench::workload {

struct LoadRequest {
    std::string file;
    std::string schemaFile; ///< If empty, the columns are inferred from the whole file.
    std::string table;
    std::vector<std::string> indexes; ///< Each is column names between commas.
    CsvChoices choices;
    bool isBulk = false;
};

/// It reads the whole file, so that a bad line is found before any trial starts.
Result<ProfileSource> profileForLoad(const LoadRequest& request, const Progress& progress = {});

struct LoadPreview {
    schema::TableSchema table;
    std::vector<schema::Row> rows;
    std::vector<std::string> notices;
    /// Otherwise later rows may still widen a type.
    bool isOfWholeFile = true;
};

/// The first rows, as they would be loaded. It reads only the start of a large file.
Result<LoadPreview> previewLoad(const LoadRequest& request, std::size_t rows,
                                const Progress& progress = {});

} // namespace fernbench::workload
