// The look of the whole application, and the few widgets that every panel shares.
#pragma once

#include "charts/theme.h"

#include <QIcon>
#include <QLabel>

namespace fernbench::ui {

/// Sets the style, the palette and the font. Widgets then get a palette change.
void applyTheme(bool dark);
/// The theme last applied.
charts::Theme currentTheme();

enum class Glyph { Run, Stop, Fern };
QIcon iconOf(Glyph glyph, const QColor& color);

enum class Tone { Normal, Heading, Muted, Problem };

/// A label that wraps, and that never reads its text as markup.
QLabel* plainLabel(Tone tone, const QString& text = {});
/// Sets a label's text, and hides the label while that is empty.
void showText(QLabel& label, const QString& text);
/// Text for a tooltip, which would otherwise be read as markup.
QString plainTip(const QString& text);

} // namespace fernbench::ui
