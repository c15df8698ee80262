// One line of switches for how a local server runs: lazy, idle-stop and shared.
#pragma once

#include "base/settings/Options.h"

#include <QCheckBox>

namespace bk::ui {

class RunSwitches : public QWidget {
    Q_OBJECT
public:
    RunSwitches(const Options& options, bool canBeShared);

    void applyTo(Options& options) const;

private:
    QCheckBox* addSwitch(const char* option, const QString& text, bool isOn);

    QCheckBox* lazy_ = nullptr;
    QCheckBox* idleStop_ = nullptr;
    QCheckBox* shared_ = nullptr;
};

} // namespace bk::ui
