#include "ui/RunSwitches.h"

#include "ui/ServerList.h"

#include <QHBoxLayout>

namespace bk::ui {
namespace {

constexpr std::chrono::minutes offeredIdleStop{10};

} // namespace

RunSwitches::RunSwitches(const Options& options, bool canBeShared)
{
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(14);
    lazy_ = addSwitch("lazy", tr("Start at the first call"), options.lazy);
    idleStop_ = addSwitch("idle-stop", tr("Stop after %1 idle minutes").arg(offeredIdleStop.count()),
                          options.idleStop.has_value());
    shared_ = addSwitch("shared", tr("Share between clients"), options.shared);
    if (!canBeShared) {
        shared_->setEnabled(false);
        shared_->setToolTip(tr("This server depends on its client's folder, so it cannot be shared."));
    }
    line->addStretch();
}

void RunSwitches::applyTo(Options& options) const
{
    options.lazy = lazy_->isChecked();
    options.idleStop = idleStop_->isChecked() ? std::optional<Duration>(offeredIdleStop) : std::nullopt;
    options.shared = shared_->isChecked();
}

QCheckBox* RunSwitches::addSwitch(const char* option, const QString& text, bool isOn)
{
    QCheckBox* box = listCheckBox();
    box->setText(text);
    box->setChecked(isOn);
    box->setToolTip(findOption(option)->help);
    layout()->addWidget(box);
    return box;
}

} // namespace bk::ui
