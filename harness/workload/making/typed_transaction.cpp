#include "harness/workload/making/typed_transaction.h"

#include "engine/base/text.h"
#include "engine/schema/scanner.h"
#include "harness/workload/toml/profile_section.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

struct TypedPart {
    std::string text;
    int line = 0;
};

/// Each has the comments before it, and the line of its first word.
std::vector<TypedPart> typedStatementsOf(std::string_view sql) {
    std::vector<TypedPart> statements;
    schema::Scanner scanner(sql, {});
    const char* counted = sql.data();
    int line = 1;
    while (!scanner.rest().empty()) {
        const char* start = scanner.rest().data();
        const schema::Lexeme first = scanner.next();
        schema::Lexeme last = first;
        while (last.kind != schema::Lexeme::Kind::End && last.text != ";") {
            last = scanner.next();
        }
        if (last.text.data() != first.text.data()) {
            line += static_cast<int>(std::count(counted, first.text.data(), '\n'));
            counted = first.text.data();
            statements.push_back({std::string(trimmed({start, last.text.data()})), line});
        }
    }
    return statements;
}

/// The lines that are not blank.
std::vector<TypedPart> typedParametersOf(std::string_view parameters) {
    std::vector<TypedPart> parts;
    int line = 0;
    for (const std::string& text : split(parameters, '\n')) {
        ++line;
        if (!trimmed(text).empty()) {
            parts.push_back({std::string(trimmed(text)), line});
        }
    }
    return parts;
}

std::string shownValue(const Document& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string shownParameters(const Document& owner) {
    std::string text;
    if (owner.contains("with")) {
        for (const auto& entry : owner.at("with").items()) {
            std::string generator = shownValue(entry.value());
            std::ranges::replace(generator, '\n', ' ');
            text += fmt::format("{} = {}\n", entry.key(), generator);
        }
    }
    return text;
}

void showStatements(const Document& owner, const std::string& indent, DraftTransaction& typed) {
    if (!owner.contains("sql")) {
        return;
    }
    for (const Document& entry :
         owner.at("sql").is_array() ? owner.at("sql") : Document::array({owner.at("sql")})) {
        if (entry.is_object()) {
            typed.hasBlocks = true;
            typed.sql +=
                fmt::format("-- repeat = {}\n", shownValue(entry.value("repeat", Document(1))));
            showStatements(entry, "    ", typed);
            typed.parameters += shownParameters(entry);
            continue;
        }
        const std::string statement(trimmed(shownValue(entry)));
        const bool endsInComment = typedStatementsOf(statement + "; next").size() < 2;
        typed.sql += indent + statement;
        typed.sql += endsInComment ? "\n;\n" : (statement.ends_with(';') ? "\n" : ";\n");
    }
}

} // namespace

DraftTransaction typedFormOf(const std::string& name, const Document& operation) {
    DraftTransaction typed{.name = name, .parameters = shownParameters(operation)};
    showStatements(operation, "", typed);
    return typed;
}

Result<Document> operationOf(const DraftTransaction& typed) {
    Document operation = Document::object();
    operation["sql"] = Document::array();
    for (const TypedPart& statement : typedStatementsOf(typed.sql)) {
        operation["sql"].push_back(statement.text);
    }
    for (const auto& [text, line] : typedParametersOf(typed.parameters)) {
        const std::string_view whole = std::string_view(text).substr(text[0] == ':' ? 1 : 0);
        const std::size_t sign = whole.find('=');
        const std::string name(trimmed(whole.substr(0, sign)));
        if (sign == std::string_view::npos || name.empty() ||
            !std::ranges::all_of(name, isWordCharacter)) {
            return invalid("line {} of the parameters: write a name, '=' and a generator", line);
        }
        if (operation["with"].contains(name)) {
            return invalid("line {} of the parameters: '{}' is there twice", line, name);
        }
        operation["with"][name] = std::string(trimmed(whole.substr(sign + 1)));
    }
    return operation;
}

std::optional<TypedLine> typedLineOf(const DraftTransaction& typed, std::string_view profile,
                                     int line) {
    const std::string origin;
    const Result<toml::table> root = parseToml(profile, origin);
    const toml::node* node = root ? (*root)["operations"][typed.name].node() : nullptr;
    if (node == nullptr || !node->is_table() || typed.hasBlocks) {
        return std::nullopt;
    }
    const auto lineAmong = [line](const std::vector<Item>& items,
                                  const std::vector<TypedPart>& parts) {
        const auto found = std::ranges::find(items, line, &Item::line);
        return found != items.end() && items.size() == parts.size()
                   ? parts[found - items.begin()].line
                   : 0;
    };
    const Item operation(*node, typed.name, origin);
    if (const int own = lineAmong(operation.elementsOf("sql"), typedStatementsOf(typed.sql))) {
        return TypedLine{own, false};
    }
    const int own = lineAmong(operation.entriesOf("with").value_or(std::vector<Item>()),
                              typedParametersOf(typed.parameters));
    return own != 0 ? std::optional(TypedLine{own, true}) : std::nullopt;
}

} // namespace fernbench::workload
