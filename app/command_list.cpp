#include "app/command_list.h"

#include "app/options/command_line.h"

namespace fernbench::app {

/// Declares and calls the function that a file in commands/ ends with.
#define FB_COMMAND(add)                                                                            \
    void add(CommandLine&);                                                                        \
    add(line)

ExitStatus carryOut(std::span<char* const> words) {
    CommandLine line;
    // In the order of the help.
    FB_COMMAND(addWindowCommand);
    FB_COMMAND(addRunCommand);
    FB_COMMAND(addSweepCommand);
    FB_COMMAND(addTuneCommand);
    FB_COMMAND(addRepeatCommand);
    FB_COMMAND(addLoadCommand);
    FB_COMMAND(addDigestCommand);
    FB_COMMAND(addReplayCommand);
    FB_COMMAND(addWatchCommand);
    FB_COMMAND(addProfilesCommand);
    FB_COMMAND(addSettingsCommand);
    FB_COMMAND(addTargetsCommand);
    FB_COMMAND(addHistoryCommand);
    FB_COMMAND(addRenameCommand);
    FB_COMMAND(addDeleteCommand);
    FB_COMMAND(addServersCommand);
    FB_COMMAND(addCleanCommand);
    FB_COMMAND(addExportCommand);
    FB_COMMAND(addImportCommand);
    FB_COMMAND(addServeCommand);
    FB_COMMAND(addSqlCommand);
    FB_COMMAND(addCheckCommand);
    FB_COMMAND(addOptimizeCommand);
    FB_COMMAND(addBackupCommand);
    FB_COMMAND(addSalvageCommand);
    return line.carryOut(words);
}

} // namespace fernbench::app
