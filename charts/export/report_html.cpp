#include "charts/export/report.h"
#include "charts/figure/lettering.h"

#include <QRegularExpression>

namespace fernbench::charts {

namespace {

constexpr auto htmlStyle = R"(
body { font: 15px/1.45 Inter, Helvetica, Arial, sans-serif; color: @text; background: @background; max-width: 940px; margin: 2.5em auto; padding: 0 1em; }
h1, p { overflow-wrap: anywhere; white-space: pre-line; }
h1 { margin-bottom: 0.1em; }
h2 { margin-top: 1.8em; border-bottom: 1px solid @border; }
h3, caption { font-size: 1em; font-weight: bold; text-align: left; margin: 1.6em 0 0.3em; }
caption { white-space: nowrap; }
.aside, th { color: @muted; font-size: 0.87em; font-weight: normal; }
figure { margin: 0; break-inside: avoid; }
svg { width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 0.93em; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2em 0 0.2em 1.4em; border-bottom: 1px solid @grid; text-align: right; vertical-align: top; }
td { white-space: nowrap; }
.words { text-align: left; white-space: pre-line; overflow-wrap: anywhere; }
.word { text-align: left; white-space: nowrap; }
th:first-child, td:first-child { padding-left: 0; }
pre { background: @panel; padding: 0.7em; white-space: pre-wrap; overflow-wrap: anywhere; }
)";

/// Nothing if the text is empty.
QString element(const QString& tag, const QString& text) {
    return text.isEmpty() ? text
                          : "<" + tag + ">" + visible(text).toHtmlEscaped() + "</" +
                                tag.section(' ', 0, 0) + ">\n";
}

QString htmlOf(const Report::Text& block) {
    static constexpr std::array tags{"h2", "p", "p class=\"aside\"", "pre"};
    return element(tags[static_cast<std::size_t>(block.kind)], block.text);
}

QString htmlOf(const Report::Chart& chart) {
    const QString svg = QString::fromUtf8(toSvg(chart.drawing));
    // The title would show as a tooltip.
    return "<figure>\n" + element("h3", chart.title) +
           svg.mid(svg.indexOf("<svg")).remove("<title>Fernbench</title>") +
           element("figcaption class=\"aside\"", chart.caption) + "</figure>\n";
}

QString htmlOf(const results::TextTable& table) {
    const auto rowOf = [&](const QString& tag, const std::vector<std::string>& cells) {
        QString row = "<tr>";
        for (std::size_t i = 0; i < cells.size(); ++i) {
            // A long column beside it would squeeze a short word into pieces.
            const bool isWord = cells[i].size() <= 32 && cells[i].find(' ') == std::string::npos;
            const char* words = isWord ? " class=\"word\">" : " class=\"words\">";
            row += "<" + tag + (i < table.wordColumns ? words : ">") +
                   visible(qt(cells[i])).toHtmlEscaped() + "</" + tag + ">";
        }
        return row + "</tr>\n";
    };
    QString html = "<table>\n" + element("caption", qt(table.title)) +
                   (table.rows.empty() ? "" : rowOf("th", table.heads));
    for (const std::vector<std::string>& row : table.rows) {
        html += rowOf("td", row);
    }
    return html + "</table>\n" + element("p class=\"aside\"", qt(table.note));
}

} // namespace

QByteArray toHtml(const Report& report) {
    const Theme& theme = report.theme;
    QString style = htmlStyle;
    for (const auto& [name, color] :
         {std::pair("@text", theme.text), std::pair("@background", theme.background),
          std::pair("@border", theme.border), std::pair("@muted", theme.mutedText),
          std::pair("@grid", theme.grid), std::pair("@panel", theme.panel)}) {
        style.replace(name, color.name());
    }
    QString html = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                   "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                   "style-src 'unsafe-inline'\"/>\n" +
                   element("title", report.title) + "<style>" + style +
                   "</style>\n</head>\n<body>\n" +
                   element("h1", report.subtitle.isEmpty() ? "" : report.title) +
                   element("p class=\"aside\"", report.subtitle);
    for (const Report::Block& block : report.blocks) {
        html += std::visit([](const auto& one) { return htmlOf(one); }, block);
    }
    return (html.remove(QRegularExpression(R"([\x00-\x08\x0b\x0c\x0e-\x1f])")) +
            "</body>\n</html>\n")
        .toUtf8();
}

} // namespace fernbench::charts
