// Each sign-in gets a random name, by which the catalogue keeps accounts apart. It is no secret, so it is kept in a
// file that can be read without the keychain.
#pragma once

#include <QString>

namespace bk::auth {

QString accountFolder();
/// `key` is that of the Resource.
QString accountFile(const QString& key);
/// Empty when nobody is signed in.
QByteArray readAccount(const QString& key);

} // namespace bk::auth
