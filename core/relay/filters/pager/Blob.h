// The text of a stored result. It starts in memory, so that the first page need not wait for a disk, and then moves
// to a private file that has no name. When the disk is full it stays in memory.
#pragma once

#include <QFile>

#include <memory>
#include <string_view>

namespace bk {

class Blob {
public:
    explicit Blob(QByteArray text) : text_(std::move(text)), size_(text_.size()) {}

    qsizetype size() const { return size_; }

    /// Moves a little more to the file, and returns whether there is more to move.
    bool spillSome();

    /// Valid until release() or spillSome(). Throws std::bad_alloc when it cannot be mapped.
    std::string_view text();
    /// Gives the pages that were read back to the system.
    void release();

private:
    QByteArray text_;
    qsizetype size_;
    std::unique_ptr<QFile> file_;
    uchar* mapped_ = nullptr;
    bool isSettled_ = false;
};

} // namespace bk
