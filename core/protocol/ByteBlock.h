// Sixteen bytes, compared at once. For text in which special characters come too often for memchr to pay.
#pragma once

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace bk {

class ByteBlock {
public:
    static constexpr size_t size = 16;

    explicit ByteBlock(const char* bytes) : bytes_(bytes) {}

    /// Bit n is set when byte n is `wanted`.
    unsigned where(char wanted) const
    {
#ifdef __SSE2__
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes_));
        return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))));
#else
        unsigned mask = 0;
        for (size_t n = 0; n < size; ++n)
            mask |= static_cast<unsigned>(bytes_[n] == wanted) << n;
        return mask;
#endif
    }

private:
    const char* bytes_;
};

} // namespace bk
