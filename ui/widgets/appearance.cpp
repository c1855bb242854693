#include "ui/widgets/appearance.h"

#include "charts/figure/lettering.h"
#include "ui/widgets/focus_ring.h"
#include "ui/widgets/wheel_guard.h"

#include <QAbstractButton>
#include <QApplication>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QTabBar>

namespace fernbench::ui {
namespace {

bool isDark = false;

constexpr auto styleSheet = R"(
QToolBar { background: @panel; border: none; border-bottom: 1px solid @border; padding: 2px 8px 4px 8px; spacing: 7px; }
QToolBar::separator { background: @border; width: 1px; margin: 4px; }
QToolBar QToolButton { background: @background; border: 1px solid @border; border-radius: 5px; padding: 3px 9px; }
QToolBar QToolButton:hover { border-color: @muted; }
QToolBar QToolButton:disabled { background: @panel; }
QToolBar QToolButton#runButton:enabled { background: @accent; border-color: @accent; color: white; font-weight: bold; }
QMenuBar, QStatusBar { background: @panel; }
QStatusBar { border-top: 1px solid @border; }
QStatusBar::item { border: none; }
QSplitter::handle { background: @border; }
QTabWidget::pane { border: none; border-top: 1px solid @border; background: @background; }
QTabBar::tab { background: transparent; color: @muted; padding: 5px 16px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QProgressBar { border: none; border-radius: 3px; background: @border; max-height: 6px; }
QProgressBar::chunk { border-radius: 3px; background: @accent; }
QRadioButton::indicator:unchecked { border: 1px solid @muted; border-radius: 7px; background: @background; width: 12px; height: 12px; }
QToolBar QToolButton[fold="true"] { background: transparent; border-color: transparent; padding: 3px 1px; }
QToolBar QToolButton[fold="true"]:hover { border-color: @muted; }
QListView#history::item:focus { background: @panel; color: @text; }
QLabel[tone="1"] { font-weight: bold; }
QLabel[tone="2"] { color: @muted; font-size: 11px; }
QLabel[tone="3"] { background: @alarmWash; border-left: 3px solid @alarm; padding: 7px 10px; }
QLabel[tone="4"] { color: @alarm; }
QLineEdit[invalid="true"] { border: 1px solid @alarm; border-radius: 2px; padding: 2px; }
QToolButton[disclosure="true"] { border: none; color: @muted; padding: 0 2px; }
)";

/// Fusion, with a frame and a focus mark for check boxes that show on a dark background too.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, returned);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element == PE_FrameFocusRect && qobject_cast<const QTabBar*>(widget) != nullptr) {
            return; // It has the ring.
        }
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_FrameFocusRect && option->state.testFlag(State_KeyboardFocusChange) &&
            qobject_cast<const QAbstractButton*>(widget) != nullptr &&
            static_cast<const QAbstractButton*>(widget)->isCheckable()) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(QPen(option->palette.highlight(), 1.5));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option->rect).adjusted(0.75, 0.75, -0.75, -0.75), 2, 2);
            painter->restore();
        }
        if (element == PE_IndicatorCheckBox) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(option->palette.color(
                option->state.testFlag(State_Enabled) ? QPalette::PlaceholderText : QPalette::Mid));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
            painter->restore();
        }
    }
};

QPainterPath fernPath() {
    QPainterPath path;
    path.addRoundedRect(30, 8, 4, 54, 2, 2);
    for (int frond = 0; frond < 5; ++frond) {
        const double y = 54 - 9.0 * frond;
        const double reach = 27 - 4.5 * frond;
        for (const double side : {-1, 1}) {
            path.moveTo(32, y);
            path.quadTo(32 + side * reach * 0.7, y + 1, 32 + side * reach, y - 9);
            path.quadTo(32 + side * reach * 0.3, y - 9, 32, y);
        }
    }
    path.setFillRule(Qt::WindingFill);
    return path;
}

QPainterPath slidersPath() {
    QPainterPath path;
    for (const auto& [y, knob] : {std::pair(17, 20), std::pair(47, 44)}) {
        path.addRect(0, y - 3, 64, 6);
        path.addEllipse(QPointF(knob, y), 12, 12);
    }
    path.setFillRule(Qt::WindingFill);
    return path;
}

/// A window with one side filled.
QPainterPath panelPath(bool isLeft) {
    QPainterPath path;
    path.addRoundedRect(0, 8, 64, 48, 8, 8);
    path.addRect(isLeft ? 24 : 4, 12, 36, 40);
    return path;
}

} // namespace

charts::Theme currentTheme() {
    return isDark ? charts::Theme::dark() : charts::Theme::light();
}

void applyTheme(bool dark) {
    isDark = dark;
    const charts::Theme theme = currentTheme();
    QPalette palette(theme.panel, theme.panel);
    palette.setColor(QPalette::Base, theme.background);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, theme.mutedText);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faded(theme.mutedText, 0.75));
    }
    QString sheet = styleSheet;
    if (dark) { // Fusion derives its frames from the background, where they would not show.
        sheet += "QLineEdit, QPlainTextEdit, QListView[framed=true] "
                 "{ border: 1px solid @border; border-radius: 2px; padding: 1px; }"
                 "QLineEdit:focus, QPlainTextEdit:focus, QListView[framed=true]:focus "
                 "{ border-color: @accent; }"
                 "QComboBox QLineEdit, QAbstractSpinBox QLineEdit { border: none; padding: 0; }";
    }
    for (const auto& [name, color] : std::initializer_list<std::pair<const char*, QColor>>{
             {"@panel", theme.panel},
             {"@border", theme.border},
             {"@background", theme.background},
             {"@muted", theme.mutedText},
             {"@accent", theme.accent},
             {"@text", theme.text},
             {"@alarmWash", theme.faded(theme.alarm, 0.12)},
             {"@alarm", theme.alarm}}) {
        sheet.replace(name, color.name());
    }
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new Style);
        QApplication::setFont(charts::fontOf(12));
        keepWheelFromBoxes();
        ringKeyboardFocus();
    }
    QApplication::setPalette(palette);
    qApp->setStyleSheet(sheet);
}

QIcon iconOf(Glyph glyph, const QColor& color) {
    QPainterPath path;
    if (glyph == Glyph::Run) {
        path.addPolygon(QPolygonF({{14, 8}, {56, 32}, {14, 56}}));
    } else if (glyph == Glyph::Stop) {
        path.addRoundedRect(12, 12, 40, 40, 5, 5);
    } else if (glyph == Glyph::Tune) {
        path = slidersPath();
    } else if (glyph == Glyph::Fern) {
        path = fernPath();
    } else {
        path = panelPath(glyph == Glyph::LeftPanel);
    }
    QIcon icon;
    for (const QIcon::Mode mode : {QIcon::Normal, QIcon::Disabled}) {
        QPixmap pixmap(128, 128);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.scale(2, 2);
        painter.fillPath(path, mode == QIcon::Normal ? color : QColor(128, 138, 145, 150));
        painter.end();
        icon.addPixmap(pixmap, mode);
    }
    return icon;
}

} // namespace fernbench::ui
