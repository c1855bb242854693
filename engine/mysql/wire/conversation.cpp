#include "engine/mysql/wire/conversation.h"

#include "engine/base/text.h"
#include "engine/mysql/wire/characters.h"

namespace fernbench::mysql::wire {

Conversation::Conversation(Instance& instance, Session& session, int socket,
                           std::optional<std::string> password, const std::atomic<bool>& isCutOff)
    : instance_(instance), session_(session), variables_(session.context().variables),
      isCutOff_(isCutOff), channel_(socket, session), replies_(channel_, session),
      handshake_(channel_, std::move(password)), statements_(session, replies_) {}

bool Conversation::open() {
    return admit(handshake_.greet(session_.context().connectionId, replies_.statusFlags()));
}

bool Conversation::admit(Result<Login> login) {
    const Status admitted = [&]() -> Status {
        login_ = FB_TRY(std::move(login));
        session_.logIn(login_.user, (login_.capabilities & capability::foundRows) != 0);
        restoreLoginsChoices();
        replies_.setCapabilities(login_.capabilities);
        maySplit_ = (login_.capabilities & capability::multiStatements) != 0;
        return login_.database.empty() ? Status() : session_.use(login_.database);
    }();
    admitted ? replies_.ok() : replies_.error(admitted.error());
    channel_.flush();
    return admitted.has_value();
}

void Conversation::restoreLoginsChoices() {
    statements_.clear();
    variables_.clientCharacters = variables_.resultCharacters = login_.characters;
}

bool Conversation::serve() {
    while (!channel_.isLost() && !isCutOff_) {
        channel_.startExchange();
        const Result<Bytes> payload = channel_.receive(packetLimitBytes);
        if (!payload) {
            replies_.error(payload.error());
            channel_.flush();
            return false;
        }
        ByteReader packet(*payload);
        const auto command = packet.fixed<Command>();
        if (command == Command::Quit) {
            return true;
        }
        if (command == Command::ChangeUser) {
            if (!admit(handshake_.changeUser(packet, login_))) {
                return false;
            }
        } else if (const Status answered = answer(command, packet); !answered) {
            replies_.error(answered.error());
        }
        channel_.flush();
    }
    return false;
}

Status Conversation::answer(Command command, ByteReader packet) {
    switch (command) {
    case Command::Query:
        return query(packet.rest());
    case Command::Prepare:
        return statements_.prepare(packet.rest());
    case Command::Execute:
        return statements_.execute(packet);
    case Command::SendLongData:
        statements_.addLongData(packet);
        return {};
    case Command::ResetStatement:
        return statements_.reset(packet);
    case Command::CloseStatement:
        statements_.close(packet);
        return {};
    case Command::Fetch:
        return refuse(Errno::NoOpenCursor, "The statement ({}) has no open cursor",
                      packet.fixed<std::uint32_t>());
    case Command::ListFields:
        return listFields(packet);
    case Command::Statistics:
        tellStatistics();
        return {};
    case Command::SetOption:
        return setOption(packet);
    case Command::UseDatabase:
        FB_TRY(session_.use(inUtf8(packet.rest())));
        break;
    case Command::Kill:
        FB_TRY(instance_.kill(packet.fixed<std::uint32_t>(), false));
        break;
    case Command::ResetConnection:
        session_.reset();
        restoreLoginsChoices();
        break;
    case Command::Ping:
        break;
    default:
        return refuse(Errno::UnknownCommand, "Unknown command {}{}", static_cast<int>(command),
                      command == Command::Shutdown ? ": send the server SIGTERM to stop it" : "");
    }
    replies_.ok();
    return {};
}

Status Conversation::query(Bytes text) {
    for (StatementText statements(text); !isCutOff_ && !channel_.isLost();) {
        const std::string_view before = FB_TRY(statements.rest(variables_.clientCharacters));
        std::string_view after = before;
        const Outcome outcome =
            FB_TRY(session_.execute(after, replies_.begin(Replies::Rows::AsText), maySplit_));
        replies_.finish(outcome, !after.empty());
        if (after.empty()) {
            return {};
        }
        statements.drop(before.size() - after.size());
    }
    return clientGone();
}

Status Conversation::listFields(ByteReader packet) {
    const std::string table = inUtf8(takeTerminated(packet));
    if (const Bytes pattern = takeTerminated(packet); !pattern.empty() && pattern != "%") {
        return unsupported("a pattern in COM_FIELD_LIST: use SHOW COLUMNS");
    }
    const Prepared statement = FB_TRY(session_.prepare("SELECT * FROM " + enclosed(table, '`')));
    replies_.fieldList(statement.columns);
    session_.forget(statement.id);
    return {};
}

void Conversation::tellStatistics() {
    const Instance::Census census = instance_.census();
    channel_.beginPacket() += fmt::format(
        "Uptime: {}  Threads: {}  Questions: {}", census.uptime / std::chrono::seconds(1),
        census.sessions.size(), census.counts[static_cast<std::size_t>(Counter::Questions)]);
    channel_.endPacket();
}

Status Conversation::setOption(ByteReader packet) {
    const auto option = packet.fixed<std::uint16_t>();
    if (!packet.ok() || option > 1) {
        return refuse(Errno::UnknownCommand, "Unknown option of COM_SET_OPTION");
    }
    maySplit_ = option == 0;
    replies_.end();
    return {};
}

std::string Conversation::inUtf8(Bytes text) const {
    return decoded(variables_.clientCharacters, text);
}

} // namespace fernbench::mysql::wire
