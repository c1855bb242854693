#include "harness/workspace/preferences.h"

#include "engine/base/text.h"
#include "harness/import/text_file.h"
#include "harness/results/storage/user_folders.h"
#include "harness/targets/mysql/client/keychain.h"
#include "harness/targets/process/child_process.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

namespace fernbench::run {
namespace {

Status replaceFile(const std::string& path, const std::string& text) {
    const std::string draft = path + ".new";
    const targets::Descriptor file(
        ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    errno = file.number() < 0 ? errno : ENOSPC; // A short write sets none.
    if (file.number() < 0 || ::write(file.number(), text.data(), text.size()) != std::ssize(text) ||
        ::fsync(file.number()) != 0 || ::rename(draft.c_str(), path.c_str()) != 0) {
        const int number = errno;
        ::unlink(draft.c_str());
        return failIo(number, "cannot write {}: {}", path, systemMessage(number));
    }
    return {};
}

} // namespace

std::string Preferences::path() {
    return results::configFolder() / "preferences.json";
}

Result<Preferences> Preferences::load() {
    if (std::error_code error; !std::filesystem::exists(path(), error)) {
        return Preferences();
    }
    try {
        const auto json = nlohmann::json::parse(FB_TRY(workload::readTextFile(path())));
        if (const int format = json.at("format"); format > formatVersion) {
            return fail(ErrorCode::Unsupported,
                        "{} has format {}, from a newer Fernbench; this one reads up to {}", path(),
                        format, formatVersion);
        }
        Preferences preferences{json.value("scratch", "")};
        if (json.contains("servers")) {
            for (const auto& [name, url] :
                 json["servers"].get<std::map<std::string, std::string>>()) {
                preferences.servers[name] =
                    FB_TRY(within(fmt::format("{}: server {}", path(), name),
                                  targets::ServerAddress::parse(url)));
            }
        }
        return preferences;
    } catch (const nlohmann::json::exception& error) {
        return invalid("{} cannot be read, so mend it or remove it: {}", path(), error.what());
    }
}

Status Preferences::change(const std::function<Status(Preferences&)>& edit) {
    std::error_code error;
    std::filesystem::create_directories(results::configFolder(), error);
    const targets::Descriptor folder(
        ::open(results::configFolder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    ::flock(folder.number(), LOCK_EX); // Where that fails, writing says why.

    Preferences preferences = FB_TRY(load());
    FB_TRY(edit(preferences));
    if (!utf8Length(preferences.scratch)) {
        return invalid("the name of the scratch folder is not UTF-8");
    }
    nlohmann::ordered_json json{{"format", formatVersion},
                                {"scratch", preferences.scratch},
                                {"servers", nlohmann::ordered_json::object()}};
    for (const auto& [name, address] : preferences.servers) {
        json["servers"][name] = address.url();
    }
    return replaceFile(path(),
                       json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

Status Preferences::saveServer(const std::string& name, const targets::ServerAddress& address) {
    if (name.empty() || utf8Length(name).value_or(SIZE_MAX) > 40 ||
        name.find_first_of("/:\n\r\t") != std::string::npos) {
        return invalid("a server's name has 1 to 40 characters, and no '/' or ':'");
    }
    return change([&](Preferences& preferences) -> Status {
        preferences.servers[name] = address;
        return {};
    });
}

Status Preferences::forgetServer(const std::string& name) {
    std::optional<targets::ServerAddress> unused;
    FB_TRY(change([&](Preferences& preferences) -> Status {
        const auto removed = preferences.servers.extract(name);
        if (!removed) {
            return invalid("no server is saved under that name");
        }
        const targets::ServerAddress& gone = removed.mapped();
        if (std::ranges::none_of(preferences.servers, [&](const auto& other) {
                return other.second.url() == gone.url();
            })) {
            unused = gone;
        }
        return {};
    }));
    if (unused) {
        targets::forgetPassword(*unused);
    }
    return {};
}

} // namespace fernbench::run
