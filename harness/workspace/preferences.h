// What a user has chosen for all runs, in the window and on the command line alike. docs/format.md
// has the file.
#pragma once

#include "engine/base/result.h"
#include "harness/targets/api/server_address.h"

#include <functional>
#include <map>
#include <string>

namespace fernbench::run {

struct Preferences {
    static constexpr int formatVersion = 1;

    std::string scratch; ///< Empty for the usual folder.
    /// By their names. No password is written.
    std::map<std::string, targets::ServerAddress> servers;

    static std::string path();
    static Result<Preferences> load();
    /// Reads the file, edits it and replaces it whole. One that is damaged or newer is left
    /// untouched.
    static Status change(const std::function<Status(Preferences&)>& edit);

    /// The address's password, if it has one, is the caller's to keep.
    static Status saveServer(const std::string& name, const targets::ServerAddress& address);
    /// Its password leaves the keychain, unless another saved server has the same account.
    static Status forgetServer(const std::string& name);
};

} // namespace fernbench::run
