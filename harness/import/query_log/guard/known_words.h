// The guard's lists of what is harmless. Case does not matter.
#pragma once

#include <string_view>

namespace fernbench::workload::guard {

/// A keyword, a type, or a built-in function that reaches nothing outside the session.
bool mayPrecedeParenthesis(std::string_view word);
/// It keeps its tables in the schema's own folder.
bool isLocalEngine(std::string_view name);
/// It changes only its own session, and does not lift the bound on lock waits.
bool isHarmlessSetting(std::string_view name);
/// Under it, quotations end where the guard sees them end.
bool isHarmlessMode(std::string_view name);
/// No character of it hides a quote or a backslash, and only A0 is a further space.
bool isHarmlessCharacterSet(std::string_view name);

} // namespace fernbench::workload::guard
