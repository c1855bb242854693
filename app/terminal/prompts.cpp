#include "app/terminal/prompts.h"

#include "app/terminal/output.h"
#include "engine/base/text.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

namespace fernbench::app {
namespace {

Result<std::string> answerTo(const std::string& question, const run::Control& control) {
    std::fputs(results::visibleText(question).c_str(), stderr);
    std::string line;
    while (!control.stop) {
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (::poll(&input, 1, 100) > 0) {
            char c = 0;
            if (::read(STDIN_FILENO, &c, 1) != 1 || c == '\n') {
                return line;
            }
            line += c;
        }
    }
    return fail(ErrorCode::Cancelled, "stopped");
}

} // namespace

bool canAsk() {
    return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
}

Result<bool> confirm(const std::string& question, const run::Control& control) {
    const std::string answer = lowered(trimmed(FB_TRY(answerTo(question + " [y/N] ", control))));
    return answer == "y" || answer == "yes";
}

Result<std::string> askSecret(const std::string& question, const run::Control& control) {
    termios usual{};
    ::tcgetattr(STDIN_FILENO, &usual);
    termios silent = usual;
    silent.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    Result<std::string> secret = answerTo(question, control);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    say("");
    return secret;
}

} // namespace fernbench::app
