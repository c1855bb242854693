#include "harness/workload/toml/document.h"

#include "engine/base/text.h"
#include "harness/workload/toml/profile_section.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

Result<Document> convert(const Item& item) {
    const toml::node& node = item.node();
    if (!item.isTable() && !node.is_array()) {
        if (node.is_boolean() || node.is_integer()) {
            return node.is_boolean() ? Document(**node.as_boolean())
                                     : Document(**node.as_integer());
        }
        return node.is_floating_point() ? Document(**node.as_floating_point())
                                        : Document(FB_TRY(item.text()));
    }
    Document made = item.isTable() ? Document::object() : Document::array();
    const std::vector<Item> parts = item.isTable() ? FB_TRY(item.entries()) : item.elements();
    for (const Item& part : parts) {
        (item.isTable() ? made[part.key()] : made.emplace_back()) = FB_TRY(convert(part));
    }
    return made;
}

/// JSON's escapes are TOML's too, but for DEL.
std::string quoted(const std::string& text) {
    std::string escaped;
    for (const char c : Document(text).dump(-1, ' ', false, Document::error_handler_t::replace)) {
        escaped += c == '\x7f' ? "\\u007f" : std::string(1, c);
    }
    return escaped;
}

std::string keyText(const std::string& key) {
    const auto isBare = [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '-'; };
    return !key.empty() && std::ranges::all_of(key, isBare) ? key : quoted(key);
}

std::string valueText(const Document& value) {
    if (value.is_string()) {
        const auto& text = value.get_ref<const std::string&>();
        const auto isControl = [](unsigned char c) {
            return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
        };
        const bool fitsLiteral = text.ends_with('\n') && text.find("'''") == std::string::npos &&
                                 std::ranges::none_of(text, isControl) && utf8Length(text);
        return fitsLiteral ? "'''\n" + text + "'''" : quoted(text);
    }
    if (!value.is_structured()) {
        return value.dump();
    }
    std::vector<std::string> parts;
    for (const auto& entry : value.items()) {
        parts.push_back((value.is_object() ? keyText(entry.key()) + " = " : "") +
                        valueText(entry.value()));
    }
    if (value.is_object()) {
        return "{ " + join(parts, ", ") + " }";
    }
    constexpr std::size_t lineRoom = 80;
    return join(parts, ", ").size() <= lineRoom ? "[" + join(parts, ", ") + "]"
                                                : "[\n  " + join(parts, ",\n  ") + ",\n]";
}

std::string sectionText(const std::string& heading, const Document& table) {
    std::string text = heading.empty() ? "" : "\n" + heading + "\n";
    for (const auto& entry : table.items()) {
        text += keyText(entry.key()) + " = " + valueText(entry.value()) + "\n";
    }
    return text;
}

/// Each statement and each parameter has a line of its own, which an error can name.
std::string operationText(const std::string& name, const Document& operation) {
    std::string text = fmt::format("\n[operations.{}]\n", keyText(name));
    for (const auto& entry : operation.items()) {
        if (entry.key() == "sql" && entry.value().is_array()) {
            text += "sql = [\n";
            for (const Document& statement : entry.value()) {
                text += "  " + valueText(statement) + ",\n";
            }
            text += "]\n";
        } else if (entry.key() == "with" && entry.value().is_object()) {
            for (const auto& parameter : entry.value().items()) {
                text += fmt::format("with.{} = {}\n", keyText(parameter.key()),
                                    valueText(parameter.value()));
            }
        } else {
            text += keyText(entry.key()) + " = " + valueText(entry.value()) + "\n";
        }
    }
    return text;
}

} // namespace

Result<Document> documentOf(std::string_view toml, const std::string& origin) {
    const toml::table root = FB_TRY(parseToml(toml, origin));
    return convert(Item(root, "", origin));
}

std::string tomlOf(const Document& document) {
    Document top = Document::object();
    std::string sections;
    for (const auto& entry : document.items()) {
        const std::string key = keyText(entry.key());
        const Document& value = entry.value();
        const bool holdsTables = value.is_structured() && !value.empty() &&
                                 std::all_of(value.begin(), value.end(),
                                             [](const Document& one) { return one.is_object(); });
        if (holdsTables && key == "operations" && value.is_object() &&
            std::any_of(value.begin(), value.end(),
                        [](const Document& one) { return one.contains("sql"); })) {
            for (const auto& part : value.items()) {
                sections += operationText(part.key(), part.value());
            }
        } else if (holdsTables && (value.is_array() || key == "columns")) {
            for (const auto& part : value.items()) {
                sections +=
                    sectionText(value.is_array() ? "[[" + key + "]]"
                                                 : fmt::format("[{}.{}]", key, keyText(part.key())),
                                part.value());
            }
        } else if (value.is_object()) {
            sections += value.empty() ? "" : sectionText("[" + key + "]", value);
        } else if (!value.is_null()) {
            top[entry.key()] = value;
        }
    }
    return sectionText("", top) + sections;
}

} // namespace fernbench::workload
