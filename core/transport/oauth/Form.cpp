#include "transport/oauth/Form.h"

#include <QByteArrayList>
#include <QUrl>

namespace bk::auth {

QByteArray encodeForm(const Form& form)
{
    QByteArrayList fields;
    for (const auto& [name, value] : form.asKeyValueRange()) {
        if (!value.isEmpty())
            fields += QUrl::toPercentEncoding(name) + '=' + QUrl::toPercentEncoding(value);
    }
    return fields.join('&');
}

Form decodeForm(QByteArray text)
{
    Form form;
    for (const QByteArray& field : text.replace('+', ' ').split('&')) {
        if (const qsizetype equals = field.indexOf('='); equals > 0)
            form.insert(QUrl::fromPercentEncoding(field.first(equals)),
                        QUrl::fromPercentEncoding(field.mid(equals + 1)));
    }
    return form;
}

} // namespace bk::auth
