// The bulky parts of a record, in forms that are quick to read. docs/format.md has the layouts.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::results {

std::string packCourse(std::span<const Sample> samples, std::span<const Span> spans);
/// Appends to both lists. Metrics and waits that this version does not know are passed over.
Status unpackCourse(std::string_view bytes, std::vector<Sample>& samples, std::vector<Span>& spans);
/// The memory that `unpackCourse` would fill. Counting stops once that is over `most`.
std::uint64_t courseWeight(std::string_view bytes, std::uint64_t most);

std::string packOperationSamples(std::span<const OperationSample> samples);
/// Appends to the list, which takes at most twice the memory of the bytes.
Status unpackOperationSamples(std::string_view bytes, std::vector<OperationSample>& samples);

/// Figures keep seven digits. No shapes give no bytes.
std::string packShapes(const std::vector<IndexShape>& shapes);
Result<std::vector<IndexShape>> unpackShapes(std::string_view bytes);
/// About the most memory that `unpackShapes` would fill.
std::uint64_t shapesWeight(std::string_view bytes);

/// About a week of samples.
constexpr std::size_t unsqueezedLimitBytes = std::size_t{1} << 30U;

/// One zstd frame, with a checksum.
std::string squeezed(std::string_view bytes);
/// What `unsqueezed` gives is no longer than this. Zero if it would fail at once.
std::uint64_t unsqueezedSize(std::string_view bytes);
Result<std::string> unsqueezed(std::string_view bytes,
                               std::uint64_t mostBytes = unsqueezedLimitBytes);

} // namespace fernbench::results
