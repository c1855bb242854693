#include "engine/sql/inner/scope.h"

#include "engine/base/text.h"

#include <algorithm>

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
