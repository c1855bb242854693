// Slow work off the window's thread.
#pragma once

#include <QFutureWatcher>
#include <QThreadPool>
#include <QtConcurrentRun>

namespace fernbench::ui {

/// It is never destroyed, so that a call to a server that hangs cannot keep the program from
/// ending. Its threads mostly wait, so it has more of them than cores.
inline QThreadPool& backgroundPool() {
    static QThreadPool* const pool = [] {
        auto* made = new QThreadPool;
        made->setMaxThreadCount(16);
        return made;
    }();
    return *pool;
}

/// Runs `work` on a pool thread and passes its result to `done` on the owner's thread, unless the
/// owner has been destroyed by then. `work` must not refer to the owner.
template <typename Work, typename Done>
void inBackground(QObject* owner, Work work, Done done, QThreadPool& pool = backgroundPool()) {
    auto* watcher = new QFutureWatcher<decltype(work())>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner,
                     [watcher, done = std::move(done)] {
                         watcher->deleteLater();
                         done(watcher->future().takeResult());
                     });
    watcher->setFuture(QtConcurrent::run(&pool, std::move(work)));
}

} // namespace fernbench::ui
