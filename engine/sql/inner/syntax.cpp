#include "engine/sql/inner/syntax.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::sql {
namespace {

void printTo(std::string& out, const Node& node);

void printParts(std::string& out, const Node& node) {
    const char* at = node.source.data();
    for (const Node& part : node.parts) {
        printTo(out.append(at, part.source.data()), part);
        at = part.source.data() + part.source.size();
    }
    out.append(at, node.source.data() + node.source.size());
}

void printAround(std::string& out, const Node& query) {
    std::vector<std::string> names;
    std::vector<std::string> items;
    for (const Node& column : query.standIns) {
        names.push_back(column.qualifier);
        items.push_back(column.before + column.qualifier + column.after + " AS " +
                        enclosed(column.word, '"'));
    }
    out += R"( SELECT * FROM (WITH "rows " ()" + join(names, ", ") + ") AS (";
    printParts(out, query);
    out += ") SELECT " + join(items, ", ") + R"( FROM "rows "))";
}

void printTo(std::string& out, const Node& node) {
    // The spaces keep a change from running into the words beside it.
    const bool isApart = node.isChanged();
    out.append(isApart ? " " : "").append(node.before);
    if (node.replacement) {
        out += *node.replacement;
    } else if (std::ranges::any_of(node.standIns, &Node::isChanged)) {
        printAround(out, node);
    } else {
        const std::size_t start = out.size();
        printParts(out, node);
        // A column without an alias is named by its text.
        if (node.form == Form::Item && node.parts.size() == 1 &&
            std::string_view(out).substr(start) != node.source) {
            out += " AS " + enclosed(node.word, '"');
        }
    }
    out.append(node.after).append(isApart ? " " : "");
}

} // namespace

Node* Node::find(Form wanted) {
    const auto found = std::ranges::find(parts, wanted, &Node::form);
    return found == parts.end() ? nullptr : &*found;
}

std::string Node::print() const {
    std::string out;
    printTo(out, *this);
    return out;
}

} // namespace fernbench::sql
