// The functions, by group. Each table is at the end of the file of its name, below its code.
#pragma once

#include "engine/mysql/functions/call.h"

namespace fernbench::mysql::functions {

Functions choiceFunctions();
Functions mathematicsFunctions();
Functions roundingFunctions();
Functions numeralFunctions();
Functions stringFunctions();
Functions searchFunctions();
Functions encodingFunctions();
Functions patternFunctions();
Functions datePartFunctions();
Functions dateMakingFunctions();
Functions dateArithmeticFunctions();
Functions dateReadingFunctions();
Functions sessionFunctions();

/// Whether MySQL 8 or MariaDB has a function of this name that is in none of the tables.
bool isRefusedFunction(std::string_view name);

} // namespace fernbench::mysql::functions
