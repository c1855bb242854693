#include "app/allocator.h"
#include "app/command_list.h"
#include "harness/targets/ft_sql/serving_process.h"
#include "harness/worker/protocol.h"
#include "harness/worker/worker.h"

#include <cstdio>
#include <cstdlib>

namespace {

int runProgram(int argc, char** argv) {
    using namespace fernbench;
    if (argc == 2 && argv[1] == run::workerArgument) {
        app::limitAllocatorCaches();
        return run::serveAsWorker();
    }
    if (argc == 2 && argv[1] == targets::privateServeArgument) {
        app::limitAllocatorCaches();
        return targets::servePrivately();
    }
    return static_cast<int>(app::carryOut({argv, argv + argc}));
}

} // namespace

int main(int argc, char** argv) {
    const int status = runProgram(argc, argv);
    // A thread may still be in a call to a server. It would crash if the libraries' static objects
    // were destroyed under it, so they never are.
    std::fflush(nullptr);
    std::_Exit(status);
}
