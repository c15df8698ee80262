// Loaded into a program with LD_PRELOAD, to fail its nth change to a file. FAULT_AT is n, from 1.
// With FAULT=kill the program dies there, half-way through a write. With FAULT=full that change, and every write after
// it, finds no space. The file FAULT_MARK is created when the fault strikes.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

long changes = 0;

template <class Function>
Function* original(const char* name)
{
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

long faultAt()
{
    return std::strtol(std::getenv("FAULT_AT"), nullptr, 10);
}

/// Returns only for a full disk.
int strike()
{
    ::close(::creat(std::getenv("FAULT_MARK"), S_IRUSR | S_IWUSR));
    if (std::string_view(std::getenv("FAULT")) == "kill")
        std::raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

template <class Function, class... Arguments>
int change(const char* name, Arguments... arguments)
{
    return ++changes == faultAt() ? strike() : original<Function>(name)(arguments...);
}

} // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t size)
{
    const auto pass = original<decltype(write)>("write");
    if (struct stat file{}; ::fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) || ++changes < faultAt())
        return pass(descriptor, bytes, size);
    if (changes == faultAt())
        pass(descriptor, bytes, size / 2);
    return strike();
}

/// A network file system may report a full disk no sooner than this, and has then lost the bytes.
int fsync(int descriptor)
{
    if (++changes != faultAt())
        return original<decltype(fsync)>("fsync")(descriptor);
    return ::ftruncate(descriptor, 0) == 0 ? strike() : -1;
}

int rename(const char* from, const char* to) noexcept
{
    return change<decltype(rename)>("rename", from, to);
}

int linkat(int fromFolder, const char* from, int toFolder, const char* to, int flags) noexcept
{
    return change<decltype(linkat)>("linkat", fromFolder, from, toFolder, to, flags);
}

int mkdir(const char* path, mode_t mode) noexcept
{
    return change<decltype(mkdir)>("mkdir", path, mode);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
