#include "engine/mysql/wire/handshake.h"

#include "engine/base/text.h"
#include "engine/mysql/wire/characters.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

namespace fernbench::mysql::wire {
namespace {

constexpr std::string_view nativeMethod = "mysql_native_password";
constexpr std::size_t challengeBytes = 20;
/// What a client may send before it is let in.
constexpr std::size_t loginLimitBytes = 128 * kibibyte;
constexpr std::size_t userNameLimit = 128;

Failure badHandshake(std::string_view why) {
    return refuse(Errno::BadHandshake, "Bad handshake: {}", why);
}

Result<std::string> newChallenge() {
    std::string challenge(challengeBytes, 0);
    if (RAND_bytes(reinterpret_cast<unsigned char*>(challenge.data()), challengeBytes) != 1) {
        return refuse(Errno::Unknown, "The system gave no random bytes for the handshake");
    }
    for (char& byte : challenge) { // Some clients take it for a text.
        byte = static_cast<char>('0' + (byte & 0x3f));
    }
    return challenge;
}

std::string sha1Of(Bytes bytes) {
    std::string digest(SHA_DIGEST_LENGTH, 0);
    SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
    return digest;
}

bool isProofOf(const std::string& password, const std::string& challenge, Bytes proof) {
    std::string expected = sha1Of(password);
    const std::string mask = sha1Of(challenge + sha1Of(expected));
    std::ranges::transform(expected, mask, expected.begin(), std::bit_xor<char>());
    return proof.size() == expected.size() &&
           CRYPTO_memcmp(proof.data(), expected.data(), expected.size()) == 0;
}

} // namespace

Result<Login> Handshake::greet(std::uint32_t connectionId, std::uint16_t statusFlags) {
    challenge_ = FB_TRY(newChallenge());
    sendGreeting(connectionId, statusFlags);

    ByteReader packet(FB_TRY(channel_.receive(loginLimitBytes)));
    const auto wanted = packet.fixed<std::uint32_t>();
    if ((wanted & capability::protocol41) == 0 || (wanted & capability::secureConnection) == 0) {
        return badHandshake("the client must speak the protocol of MySQL 4.1 or later");
    }
    Login login{.capabilities = wanted & capability::offered};
    const auto has = [&](std::uint32_t one) { return (login.capabilities & one) != 0; };
    packet.take(4); // The largest packet that it will send.
    const auto collationNumber = packet.fixed<std::uint8_t>();
    packet.take(23);
    if ((wanted & capability::tls) != 0 && packet.atEnd()) {
        return badHandshake("this server has no TLS");
    }
    login.user = takeTerminated(packet);
    const Bytes proof = has(capability::longProof) ? takeCounted(packet)
                                                   : packet.take(packet.fixed<std::uint8_t>());
    login.database = has(capability::connectWithDatabase) ? takeTerminated(packet) : "";
    const Bytes method = has(capability::pluginAuthentication) ? takeTerminated(packet) : "";
    if (!packet.ok()) {
        return badHandshake("its packet ends too soon");
    }
    login.characters = FB_TRY(characterSetOf(collationNumber));
    return admit(std::move(login), proof, method);
}

Result<Login> Handshake::changeUser(ByteReader packet, const Login& earlier) {
    Login login = earlier;
    login.user = takeTerminated(packet);
    const Bytes proof = packet.take(packet.fixed<std::uint8_t>());
    login.database = takeTerminated(packet);
    if (!packet.atEnd()) {
        login.characters = FB_TRY(characterSetOf(packet.fixed<std::uint16_t>()));
    }
    const bool hasMethod = (login.capabilities & capability::pluginAuthentication) != 0;
    const Bytes method = hasMethod ? takeTerminated(packet) : "";
    if (!packet.ok()) {
        return badHandshake("its packet ends too soon");
    }
    return admit(std::move(login), proof, method);
}

void Handshake::sendGreeting(std::uint32_t connectionId, std::uint16_t statusFlags) {
    constexpr char protocolVersion = 10;
    constexpr std::size_t firstPart = 8;
    std::string& out = channel_.beginPacket();
    out.push_back(protocolVersion);
    out.append(Instance::version()).push_back(0);
    appendFixed(out, connectionId);
    out.append(challenge_, 0, firstPart).push_back(0);
    appendFixed<std::uint16_t>(out, capability::offered & 0xffff);
    appendFixed(out, collation::utf8);
    appendFixed(out, statusFlags);
    appendFixed<std::uint16_t>(out, capability::offered >> 16);
    out.push_back(challengeBytes + 1);
    out.append(10, 0);
    out.append(challenge_, firstPart).push_back(0);
    out.append(nativeMethod).push_back(0);
    channel_.endPacket();
    channel_.flush();
}

Result<Login> Handshake::admit(Login login, Bytes proof, Bytes method) {
    login.user = decoded(login.characters, login.user);
    login.database = decoded(login.characters, login.database);
    if (utf8Length(login.user).value_or(SIZE_MAX) > userNameLimit) {
        return badHandshake(
            fmt::format("a user's name is a text of up to {} characters", userNameLimit));
    }
    if (!password_) {
        return login;
    }
    if (!method.empty() && method != nativeMethod) {
        std::string& out = channel_.beginPacket();
        out.push_back(endMark);
        out.append(nativeMethod).push_back(0);
        out.append(challenge_).push_back(0);
        channel_.endPacket();
        channel_.flush();
        proof = FB_TRY(channel_.receive(loginLimitBytes));
    }
    if (!isProofOf(*password_, challenge_, proof)) {
        return refuse(Errno::AccessDenied,
                      "Access denied for user '{}'@'localhost' (using password: {})", login.user,
                      proof.empty() ? "NO" : "YES");
    }
    return login;
}

} // namespace fernbench::mysql::wire
