#include "engine/mysql/values/errors.h"

#include <gmock/gmock.h>

namespace fernbench::mysql {

TEST(MysqlErrors, TheEnginesOwnErrorsGetTheNumbersAndStatesThatClientsActOn) {
    const auto shown = [](const Error& error) {
        return fmt::format("{} {}", static_cast<int>(numberOf(error)), stateOf(numberOf(error)));
    };
    EXPECT_EQ(shown({.code = ErrorCode::DuplicateKey}), "1062 23000");
    EXPECT_EQ(shown({.code = ErrorCode::Deadlock}), "1213 40001");
    EXPECT_EQ(shown({.code = ErrorCode::LockTimeout}), "1205 HY000");
    EXPECT_EQ(shown({.kind = ErrorKind::NoSuchTable}), "1412 HY000");
    EXPECT_EQ(shown(unsupported("triggers").value()), "1235 42000");
}

} // namespace fernbench::mysql
