// The variable `sql_mode`.
#pragma once

#include "engine/mysql/system/inner/variable.h"

namespace fernbench::mysql::system {

Variable sqlModeVariable();

} // namespace fernbench::mysql::system
