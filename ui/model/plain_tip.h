// Text for a tooltip, which would otherwise be read as markup.
#pragma once

#include <QString>

namespace fernbench::ui {

inline QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace fernbench::ui
