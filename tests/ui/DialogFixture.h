// A scratch home with a real Supervisor, for the tests that drive the dialogs.
#pragma once

#include "manage/clients/Client.h"
#include "tests/ui/UiFixture.h"

#include <QJsonArray>

class QDialog;

namespace bk::test {

class DialogFixture {
public:
    DialogFixture();
    ~DialogFixture();
    Q_DISABLE_COPY_MOVE(DialogFixture)

    /// Returns once the model has the entry.
    void save(const QJsonObject& entry);

    OwnWorld home;
    Observer observer;
    ui::EntryModel model{observer};

private:
    QProcessEnvironment previous_ = QProcessEnvironment::systemEnvironment();
};

const clients::Client& clientOf(const char* id);
void fillIn(const QDialog& dialog, const char* field, const QString& text);
/// Waits until the button can be pressed.
[[nodiscard]] bool press(const QDialog& dialog, const QString& button);
/// Waits until a label has this text in it.
[[nodiscard]] bool shows(const QDialog& dialog, const QString& text);
[[nodiscard]] bool isAccepted(const QDialog& dialog);

} // namespace bk::test
