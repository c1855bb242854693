// Writes runs to a file, as its extension says: png, svg, pdf, csv or json.
#pragma once

#include "charts/figure.h"
#include "engine/base/result.h"

namespace fernbench::charts {

/// Needs a QApplication, which may be offscreen. A file that is there is replaced only once the
/// new one is whole.
Status exportRuns(std::span<const results::Run> runs, const FigureOptions& options,
                  const std::string& path);

} // namespace fernbench::charts
