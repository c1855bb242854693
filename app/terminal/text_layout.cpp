#include "app/terminal/text_layout.h"

#include "engine/base/text.h"
#include "harness/results/visible_text.h"

#include <algorithm>
#include <utility>

namespace fernbench::app {

std::string aligned(std::vector<Line> lines, std::size_t firstNumeric) {
    const auto widthOf = [](const std::string& text) {
        return utf8Length(text).value_or(text.size());
    };
    std::vector<std::size_t> widths;
    for (Line& line : lines) {
        widths.resize(std::max(widths.size(), line.size()));
        for (std::size_t i = 0; i < line.size(); ++i) {
            line[i] = results::visibleLine(line[i]);
            widths[i] = std::max(widths[i], widthOf(line[i]));
        }
    }
    std::string out;
    for (const Line& line : lines) {
        std::string text;
        for (std::size_t i = 0; i < line.size(); ++i) {
            const std::string padding(widths[i] - widthOf(line[i]), ' ');
            text += (i >= firstNumeric ? padding + line[i] : line[i] + padding) + "   ";
        }
        out += text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
    }
    return out;
}

std::string wrapped(const std::string& paragraph, std::size_t width) {
    std::string out;
    std::size_t used = 0;
    for (const std::string& word : split(paragraph, ' ')) {
        const bool fits = used + 1 + word.size() <= width;
        out += (used == 0 ? "" : (fits ? " " : "\n")) + word;
        used = (fits && used > 0 ? used + 1 : 0) + word.size();
    }
    return out + "\n";
}

std::vector<Line> folded(const std::vector<Line>& lines, std::size_t columns, std::size_t width) {
    std::vector<Line> all;
    for (const Line& line : lines) {
        const std::size_t first = all.size();
        all.push_back(line);
        for (std::size_t column = 0; column < std::min(columns, line.size()); ++column) {
            std::size_t row = first;
            for (const std::string& paragraph : split(line[column], '\n')) {
                std::string indent;
                for (const std::string& part : split(trimmed(wrapped(paragraph, width)), '\n')) {
                    all.resize(std::max(all.size(), row + 1), Line(line.size()));
                    all[row++][column] = std::exchange(indent, "  ") + part;
                }
            }
        }
    }
    return all;
}

} // namespace fernbench::app
