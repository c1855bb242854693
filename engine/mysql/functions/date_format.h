// Dates and times written by a format such as `%Y-%m-%d`.
#pragma once

#include "engine/mysql/functions/call.h"

namespace fernbench::mysql::functions {

/// Null if the format is empty, or asks a time for a part of a date. A time has no year.
const Value& giveFormatted(Call& call, const Moment& moment, std::string_view format);

} // namespace fernbench::mysql::functions
