#include "relay/filters/pager/Blob.h"

#include "base/platform/Bytes.h"
#include "base/platform/Files.h"
#include "base/platform/Paths.h"

namespace bk {
namespace {

/// Small enough that no call notices the write.
constexpr qsizetype spillStep = 1 << 20;
constexpr qsizetype minSpillBytes = 16 * 1024;

/// In the cache folder, since /tmp is often memory.
std::unique_ptr<QFile> namelessFile()
{
    return makePrivateFolder(paths::cacheFolder()) ? openNamelessFile(paths::cacheFolder()) : nullptr;
}

} // namespace

bool Blob::spillSome()
{
    if (isSettled_)
        return false;
    if (!file_ && size_ >= minSpillBytes)
        file_ = namelessFile();
    const qint64 count = file_ ? std::min(spillStep, size_ - file_->pos()) : 0;
    if (!file_ || file_->write(text_.constData() + file_->pos(), count) != count || !file_->flush())
        file_.reset();
    else if (file_->pos() == size_)
        text_ = {};
    else
        return true;
    isSettled_ = true;
    return false;
}

std::string_view Blob::text()
{
    if (text_.size() == size_)
        return viewOf(text_);
    if (mapped_ == nullptr)
        mapped_ = file_->map(0, size_);
    if (mapped_ == nullptr)
        throw std::bad_alloc();
    return {reinterpret_cast<const char*>(mapped_), static_cast<size_t>(size_)};
}

void Blob::release()
{
    if (mapped_ != nullptr)
        file_->unmap(std::exchange(mapped_, nullptr));
}

} // namespace bk
