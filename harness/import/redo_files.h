// How many redo files the server of an option file has, unless the file gives their number.
#pragma once

#include "harness/import/option_set.h"

namespace fernbench::workload {

struct RedoFiles {
    std::uint64_t count = 0;
    std::string note; ///< What shows that, or that it is assumed.
};

/// MySQL has two, and so has MariaDB before 10.5. Later versions of MariaDB have one.
RedoFiles usualRedoFiles(const OptionSet& options);

} // namespace fernbench::workload
