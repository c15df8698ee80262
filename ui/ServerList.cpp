#include "ui/ServerList.h"

#include "base/platform/Log.h"
#include "ui/Labels.h"
#include "ui/StateIcon.h"

#include <QPainter>
#include <QStyle>

namespace bk::ui {

QCheckBox* listCheckBox()
{
    auto* box = new QCheckBox;
    // In a dark theme an empty box has the list's own colour.
    QPalette colours;
    colours.setColor(QPalette::Base, box->palette().base().color().lighter(230));
    box->setPalette(colours);
    return box;
}

ServerRow::ServerRow(const QString& name, const QString& summary)
    : summary_(hintLabel(log::excerpt(summary))), note_(plainLabel())
{
    constexpr qsizetype maxNameLength = 48;
    choice_->setText(log::excerpt(name, maxNameLength).replace('&', "&&"));
    choice_->setAccessibleName(name);
    choice_->setChecked(true);

    auto* note = new QHBoxLayout;
    note->setSpacing(5);
    note->addWidget(badge_, 0, Qt::AlignTop);
    note->addWidget(note_, 1);
    const int indent =
        style()->pixelMetric(QStyle::PM_IndicatorWidth) + style()->pixelMetric(QStyle::PM_CheckBoxLabelSpacing);
    details_->setContentsMargins(indent, 0, 0, 0);
    details_->setSpacing(3);
    details_->addWidget(summary_);
    details_->addLayout(note);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(choice_, 0, Qt::AlignLeft);
    layout->addLayout(details_);

    connect(choice_, &QCheckBox::toggled, this, &ServerRow::choiceChanged);
    setNote({}, State::Idle);
}

void ServerRow::addDetail(QWidget* detail)
{
    details_->addWidget(detail);
    connect(choice_, &QCheckBox::toggled, detail, &QWidget::setEnabled);
}

void ServerRow::exclude()
{
    choice_->setChecked(false);
    choice_->setEnabled(false);
}

/// A disabled box would make the name hard to read.
void ServerRow::freeze()
{
    choice_->setAttribute(Qt::WA_TransparentForMouseEvents);
    choice_->setFocusPolicy(Qt::NoFocus);
}

void ServerRow::setNote(const QString& note, State tone)
{
    const int side = fontMetrics().height();
    QPixmap badge(QSize(side, side) * devicePixelRatio());
    badge.setDevicePixelRatio(devicePixelRatio());
    badge.fill(Qt::transparent);
    QPainter painter(&badge);
    painter.setRenderHint(QPainter::Antialiasing);
    paintBadge(painter, QRectF(1, 1, side - 2, side - 2), tone);
    painter.end();

    badge_->setPixmap(badge);
    badge_->setVisible(!note.isEmpty());
    note_->setText(note);
    note_->setVisible(!note.isEmpty());
    choice_->setAccessibleDescription(summary_->text() + '\n' + note);
}

ServerList::ServerList()
{
    setAccessibleName(tr("Servers"));
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setBackgroundRole(QPalette::Base);
    clear();
}

void ServerList::clear()
{
    auto* content = new QWidget;
    content->setBackgroundRole(QPalette::Base);
    rows_ = new QVBoxLayout(content);
    rows_->setContentsMargins(12, 12, 12, 12);
    rows_->setSpacing(8);
    rows_->addStretch(1);
    setWidget(content);
}

void ServerList::addHeading(const QString& title, const QString& detail)
{
    QLabel* name = strongLabel(title);
    name->setWordWrap(false);
    QLabel* hint = hintLabel(detail);
    hint->setAlignment(Qt::AlignRight);

    auto* heading = new QWidget;
    auto* layout = new QHBoxLayout(heading);
    layout->setContentsMargins(0, rows_->count() > 1 ? 8 : 0, 0, 0);
    layout->addWidget(name);
    layout->addWidget(hint, 1);
    add(heading);
}

void ServerList::add(QWidget* row)
{
    rows_->insertWidget(rows_->count() - 1, row);
}

} // namespace bk::ui
