// Passwords in the desktop's keychain, through the Secret Service. A call may wait for the user to
// unlock it.
#pragma once

#include "harness/targets/api/server_address.h"

#include <optional>

namespace fernbench::targets {

/// Empty if it has none for that account, or if there is no keychain.
std::optional<std::string> keptPassword(const ServerAddress& address);
Status keepPassword(const ServerAddress& address);
void forgetPassword(const ServerAddress& address);

} // namespace fernbench::targets
