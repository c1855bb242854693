#include "engine/sql/inner/scope.h"

#include "engine/base/text.h"

#include <algorithm>
#include <set>

namespace fernbench::sql {

std::string Field::fullName() const {
    return (table.empty() ? "" : enclosed(table, '"') + ".") + enclosed(name, '"');
}

const Field* findField(const Fields& fields, std::string_view name, std::string_view table) {
    const auto found = std::ranges::find_if(fields, [&](const Field& field) {
        return equalIgnoringCase(field.name, name) &&
               (table.empty() || equalIgnoringCase(field.table, table));
    });
    return found == fields.end() ? nullptr : &*found;
}

Node columnNode(const Field& field) {
    return {.form = Form::Name,
            .word = field.name,
            .type = field.type,
            .isColumn = true,
            .isCollated = true};
}

Fields asTable(Fields fields, const Node* names) {
    std::set<std::string> taken;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::string name =
            names != nullptr && i < names->parts.size() ? names->parts[i].word : fields[i].name;
        fields[i] = {name, fields[i].type};
        for (int copy = 1; !taken.insert(lowered(fields[i].name)).second; ++copy) {
            fields[i].name = fmt::format("{}:{}", name, copy);
        }
    }
    return fields;
}

const Field* Scope::resolve(const Node& name) {
    if (const Field* column = findField(columns, name.word, name.qualifier)) {
        return column;
    }
    if (const Field* result = name.qualifier.empty() ? findField(results, name.word) : nullptr) {
        areResultsUsed = true;
        return result;
    }
    return outer != nullptr ? outer->resolve(name) : nullptr;
}

} // namespace fernbench::sql
