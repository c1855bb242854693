#include "harness/targets/mysql/client/keychain.h"

#include <libsecret/secret.h>

#include <memory>

namespace fernbench::targets {

namespace {

const SecretSchema passwordSchema{
    "fernbench.Server", SECRET_SCHEMA_NONE, {{"server", SECRET_SCHEMA_ATTRIBUTE_STRING}}};

} // namespace

std::optional<std::string> keptPassword(const ServerAddress& address) {
    const std::unique_ptr<char, decltype(&secret_password_free)> found(
        secret_password_lookup_sync(&passwordSchema, nullptr, nullptr, "server",
                                    address.url().c_str(), nullptr),
        secret_password_free);
    return found ? std::optional<std::string>(found.get()) : std::nullopt;
}

Status keepPassword(const ServerAddress& address) {
    const std::string url = address.url();
    GError* error = nullptr;
    const gboolean kept = secret_password_store_sync(
        &passwordSchema, SECRET_COLLECTION_DEFAULT, ("Fernbench: " + url).c_str(),
        address.password.c_str(), nullptr, &error, "server", url.c_str(), nullptr);
    const std::unique_ptr<GError, decltype(&g_error_free)> owner(error, g_error_free);
    return kept != 0 ? Status()
                     : fail(ErrorCode::Unavailable, "no keychain took the password ({})",
                            error != nullptr ? error->message : "it stayed locked");
}

void forgetPassword(const ServerAddress& address) {
    secret_password_clear_sync(&passwordSchema, nullptr, nullptr, "server", address.url().c_str(),
                               nullptr);
}

} // namespace fernbench::targets
