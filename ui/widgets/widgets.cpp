#include "ui/widgets/widgets.h"

#include "charts/figure/lettering.h"
#include "harness/results/analysis/wording.h"

#include <QVBoxLayout>

namespace fernbench::ui {

namespace {

/// In the order of the layouts, which is that on the screen.
void addTabStops(const QLayout& layout, QList<QWidget*>& stops) {
    for (int i = 0; i < layout.count(); ++i) {
        QLayoutItem& item = *layout.itemAt(i);
        QWidget* part = item.widget();
        if (part != nullptr && (part->focusPolicy() & Qt::TabFocus) != 0) {
            stops += part;
        } else if (const QLayout* inner = part != nullptr ? part->layout() : item.layout()) {
            addTabStops(*inner, stops);
        }
    }
}

} // namespace

void orderTabStops(QWidget& first, const QLayout& layout) {
    QList<QWidget*> stops;
    addTabStops(layout, stops);
    QWidget* before = &first;
    for (QWidget* part : stops) {
        if (part != before) {
            QWidget::setTabOrder(std::exchange(before, part), part);
        }
    }
}

QLabel* plainLabel(Tone tone, const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setProperty("tone", static_cast<int>(tone));
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(charts::visible(text));
    if (text.isEmpty()) {
        label->hide();
    }
    return label;
}

void showText(QLabel& label, const QString& text) {
    label.setText(charts::visible(text));
    label.setVisible(!text.isEmpty());
}

QString inWindowWords(std::string_view message) {
    return charts::qt(results::worded(message, results::Reader::Window));
}

QMessageBox* openMessage(QWidget* parent, const QString& title, const QString& text,
                         const QString& action, const std::function<void()>& act) {
    auto* box =
        new QMessageBox(action.isEmpty() ? QMessageBox::Information : QMessageBox::Question, title,
                        {}, action.isEmpty() ? QMessageBox::Ok : QMessageBox::Cancel, parent);
    box->setTextFormat(Qt::PlainText);
    // A message box cannot scroll, so this keeps it on a small screen.
    constexpr qsizetype mostCharacters = 1200;
    constexpr qsizetype mostLines = 12;
    const QString whole = charts::visible(text);
    const QString start = whole.left(mostCharacters).section('\n', 0, mostLines - 1);
    box->setText(start == whole ? whole : start + "…");
    box->setDetailedText(start == whole ? QString() : whole);
    if (!action.isEmpty()) {
        QPushButton* button = box->addButton(action, QMessageBox::AcceptRole);
        button->setObjectName("agree");
        box->setDefaultButton(QMessageBox::Cancel);
        QObject::connect(button, &QPushButton::clicked, parent, act, Qt::QueuedConnection);
    }
    return opened(box);
}

QPushButton* makeButton(const QString& name, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

QListView* makeList(QAbstractItemModel* model, const QString& name, const QString& title) {
    auto* list = new QListView;
    list->setObjectName(name);
    list->setAccessibleName(title);
    list->setProperty("framed", true);
    list->setModel(model);
    return list;
}

QComboBox* makeChoice(const QString& name, const QStringList& choices) {
    auto* box = new QComboBox;
    box->setObjectName(name.toLower());
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(choices);
    return box;
}

void offer(QComboBox& box, const std::vector<std::string>& choices, const std::string& current) {
    bool same = box.count() == std::ssize(choices);
    for (int i = 0; same && i < box.count(); ++i) {
        same = box.itemText(i) == charts::qt(choices[i]);
    }
    if (!same) {
        box.clear();
        for (const std::string& choice : choices) {
            box.addItem(charts::qt(choice));
        }
    }
    if (box.currentText() != charts::qt(current)) {
        box.setCurrentText(charts::qt(current));
    }
}

QWidget* makeSurface() {
    auto* surface = new QWidget;
    surface->setBackgroundRole(QPalette::Base);
    surface->setAutoFillBackground(true);
    return surface;
}

QWidget* makeEmptyPage(const QString& title, const QString& advice) {
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    auto* fern = new QLabel;
    fern->setPixmap(iconOf(Glyph::Fern, currentTheme().accent).pixmap(72, 72));
    QLabel* heading = plainLabel(Tone::Heading, title);
    heading->setFont(charts::fontOf(18, true));
    column->addStretch(2);
    for (QLabel* label : {fern, heading, plainLabel(Tone::Normal, advice)}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addStretch(3);
    column->setSpacing(12);
    return page;
}

QScrollArea* scrolling(QWidget* page, const QString& name) {
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(name);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    return scroller;
}

QScrollArea* scrollingColumn(const QString& name, const std::vector<QWidget*>& parts) {
    QWidget* page = makeSurface();
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(16, 8, 16, 10);
    for (QWidget* part : parts) {
        column->addWidget(part);
    }
    column->addStretch();
    return scrolling(page, name);
}

} // namespace fernbench::ui
