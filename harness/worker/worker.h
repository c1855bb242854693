// Each trial runs in a worker: this program, started again. So its memory and I/O are the trial's
// own, and a crash in an engine cannot take the window or the results with it.
//
// The worker's standard input is a socket, with the messages of protocol.h. If the socket closes,
// it stops and cleans up by itself.
//
// Beside the trial's own thread it has: the clients, and one for each statement, drain or LOAD
// DATA; the target's observer; the outbox and the reader of commands; a server's watchdog; the
// parsers of a data file; and the engine's own.
#pragma once

namespace fernbench::run {

/// The worker's `main`.
int serveAsWorker();

} // namespace fernbench::run
