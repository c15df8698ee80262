// A scratch home, and a stand-in Supervisor on its control socket that reports whatever a test wants shown.
#pragma once

#include "base/platform/LocalSocket.h"
#include "tests/support/World.h"
#include "ui/EntryModel.h"

#include <QWidget>

class QAbstractButton;
class QAction;
class QMenu;

namespace bk::test {

/// A World that this process lives in too.
class OwnWorld : public World {
public:
    OwnWorld();
    ~OwnWorld();

private:
    QByteArray previous_ = qgetenv("HOME");
};

class UiFixture {
public:
    UiFixture();

    /// Both return once the model has the status.
    void report(std::vector<EntryStatus> entries);
    void reportStatus(Status status);

    OwnWorld home;
    Observer observer;
    ui::EntryModel model{observer};
    /// As in "reload" and "retry docs".
    QStringList orders;

private:
    std::unique_ptr<LocalListener> listener_;
    std::unique_ptr<control::Channel> channel_;
};

EntryStatus entryIn(State state, const QString& name, const QString& lastError = {});
/// On its third attempt, with four lines buffered.
EntryStatus outage(const QString& name, Duration retryIn);
Result<> saveEntry(const QString& name);
/// Waits for the changes that are being saved.
bool isSavedAsEnabled(const QString& name);

/// These find what the user can see, by the start of its text, and give null otherwise.
QAction* actionIn(const QMenu& menu, const QString& text);
QAbstractButton* buttonIn(const QWidget& window, const QString& text);
/// The text of all visible labels, one on each line.
QString labelsIn(const QWidget& window);
void openTab(const QWidget& window, const QString& text);

/// By its accessible name.
template <class View>
View* viewNamed(const QWidget& window, const QString& name)
{
    const QList<View*> views = window.findChildren<View*>();
    const auto found = std::ranges::find(views, name, &QWidget::accessibleName);
    return found == views.end() ? nullptr : *found;
}

} // namespace bk::test
