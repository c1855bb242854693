// The spellings under which a server takes one of its variables.
#pragma once

#include <string>
#include <string_view>

namespace fernbench::workload {

struct ServerOption {
    /// Takes any letter case, dashes for underscores, and the prefixes `loose`, `skip`, `disable`,
    /// `enable` and `autoset`.
    static ServerOption parse(std::string_view name);

    /// With its prefixes, in lower case and with underscores.
    std::string spelling;
    /// As `SHOW VARIABLES` has it.
    std::string variable;
    bool isLoose = false;   ///< A server that does not know it passes over it.
    bool isSwitch = false;  ///< Its prefix turns the variable on or off.
    bool isNegated = false; ///< Off.
};

} // namespace fernbench::workload
