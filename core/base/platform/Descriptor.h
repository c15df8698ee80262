// Owns one file descriptor, or on Windows one handle or socket.
#pragma once

#include "base/platform/Result.h"

#include <utility>

namespace bk {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        reset(std::exchange(other.number_, -1));
        return *this;
    }
    ~Descriptor() { reset(); }

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

    void reset(int number = -1)
    {
        if (number_ >= 0)
            close(number_);
        number_ = number;
    }

    int release() { return std::exchange(number_, -1); }

private:
    static void close(int number);

    int number_ = -1;
};

} // namespace bk
