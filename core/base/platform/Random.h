// Names that nobody can guess.
#pragma once

#include <QByteArray>
#include <QRandomGenerator>

#include <array>

namespace bk {

/// In hexadecimal, which needs no escaping anywhere.
template <size_t Bits>
QByteArray randomName()
{
    std::array<quint32, Bits / 32> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return QByteArray::fromRawData(reinterpret_cast<const char*>(words.data()), sizeof words).toHex();
}

} // namespace bk
