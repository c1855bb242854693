// Empties every buffer, and packs the data file.
#pragma once

#include "engine/base/progress.h"

namespace fernbench::ft {

struct StoreParts;

/// It goes once over each level, from the top, so it ends however fast others write.
Status optimize(StoreParts& parts, const Progress& progress);

} // namespace fernbench::ft
