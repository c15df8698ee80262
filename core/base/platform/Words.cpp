#include "base/platform/Words.h"

#include <QLocale>

namespace bk {

QString grouped(qint64 number)
{
    return QLocale(QLocale::English).toString(number);
}

QString counted(qint64 count, const char* noun)
{
    return QString("%1 %2%3").arg(grouped(count), noun, count == 1 ? "" : "s");
}

QString sizeInWords(qint64 bytes)
{
    return QLocale(QLocale::English).formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString because(const QString& reason)
{
    return reason.isEmpty() ? QString() : ": " + reason;
}

QString atLine(const QByteArray& text, qsizetype offset, const QString& why)
{
    return QString("line %1: %2").arg(QString::number(QByteArrayView(text).first(offset).count('\n') + 1), why);
}

} // namespace bk
