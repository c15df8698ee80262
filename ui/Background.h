// Keeps files off the UI thread: saving settings can wait on a lock, and a client's config can be 10 MB.
#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace bk::ui {

/// It has one thread, so that changes are saved in the order they were made.
inline QThreadPool& backgroundQueue()
{
    static QThreadPool* const queue = [] {
        auto* pool = new QThreadPool(QCoreApplication::instance());
        pool->setMaxThreadCount(1);
        return pool;
    }();
    return *queue;
}

/// `work` must capture by value. Its result goes to `done` on the UI thread, unless `owner` has gone by then.
template <class Work, class Done>
void inBackground(QObject* owner, Work work, Done done)
{
    backgroundQueue().start([owner = QPointer(owner), work = std::move(work), done = std::move(done)] {
        QMetaObject::invokeMethod(QCoreApplication::instance(), [owner, done, result = work()] {
            if (owner)
                done(result);
        });
    });
}

} // namespace bk::ui
