// The login in a MySQL client's option file, such as `~/.my.cnf`.
#pragma once

#include "harness/targets/api/server_address.h"

namespace fernbench::targets {

std::string usersClientFile();
/// Reads the groups that the `mysql` client does. Errors name the file and the line, and never a
/// value.
Result<ServerAddress> readClientFile(const std::string& path);
/// Gives an address with no password the keychain's, or else that of `~/.my.cnf` if that is for the
/// same user and server.
ServerAddress withStoredPassword(ServerAddress address);

} // namespace fernbench::targets
