#include "harness/workload/generators/suggestions.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <map>

namespace fernbench::workload {

namespace {

using schema::TypeKind;

constexpr std::uint64_t ampleRoom = 2'000'000'000;

/// A generator for the text columns with one of these in their name, and room for its values.
struct TextKind {
    std::string_view words;
    std::uint32_t length;
    std::string_view generator;
    bool isUnique = false;
};

constexpr auto textKinds = std::to_array<TextKind>({
    {"uuid,guid", 36, "uuid()", true},
    {"email,mail", 40, "concat(letters(3, 8), '.', row, '@example.com')", true},
    {"url,link,uri,href,referer,referrer", 50,
     "concat('https://example.com/', letters(4, 12), '/', row)", true},
    {"token,hash,digest,password,secret", 32, "text('********************************')", true},
    {"phone,mobile,fax", 12, "text('###-###-####')"},
    {"ip", 15, "concat('10.', uniform(0, 255), '.', uniform(0, 255), '.', uniform(1, 254))"},
    {"zip,postcode,postal", 5, "text('#####')"},
    {"country", 2, "choice('US', 'DE', 'IN', 'BR', 'JP', 'GB', 'FR', 'NG')"},
    {"currency", 3, "choice('USD', 'EUR', 'JPY', 'GBP')"},
    {"status,state,type,kind,category", 7, "choice('new', 'active', 'pending', 'closed')"},
    {"time", 17, "concat(uniform(10, 23), ':', uniform(10, 59), ':', uniform(10, 59))"},
    {"name,city,title,subject", 50, "words(2)"},
});

/// Whether one of the words is a part of a name such as `billing_email` or `billingEmail`.
bool nameHas(const std::string& name, std::string_view words) {
    std::string parted;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool startsPart = i > 0 && name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a';
        parted += std::string(startsPart ? "_" : "") + (isLetter(name[i]) ? name[i] : '_');
    }
    const std::vector<std::string> parts = split(lowered(parted), '_');
    return std::ranges::any_of(split(words, ','), [&](const std::string& word) {
        return std::ranges::count(parts, word) > 0;
    });
}

/// How many values a counter can give, where a key holds `prefix` characters of the column.
std::uint64_t roomIn(const schema::ColumnType& type, std::uint32_t prefix) {
    Int128 room = ampleRoom;
    if (type.isString()) {
        room = schema::powerOfTen(std::min(prefix > 0 ? prefix : type.length, 10U)) - 1;
    } else if (type.kind == TypeKind::Float) {
        room = 1 << 24;
    } else if (type.kind == TypeKind::Date) {
        room = 2'900'000;
    } else if (type.isExact() && !type.isMoment()) {
        room = type.most() / schema::powerOfTen(type.scale);
    }
    return static_cast<std::uint64_t>(std::min<Int128>(room, ampleRoom));
}

struct Counter {
    std::uint64_t room = 0;
    bool isCut = false;
};

/// For each unique key, the column with the most room, which then never repeats.
std::map<std::size_t, Counter> countersOf(const schema::TableSchema& table) {
    std::vector<schema::Index> keys{
        {.columns = table.primaryKey, .unique = !table.primaryKey.empty()}};
    keys.insert(keys.end(), table.indexes.begin(), table.indexes.end());
    std::map<std::size_t, Counter> counters;
    for (const schema::Index& key : keys) {
        const auto room = [&](std::size_t part) {
            return roomIn(table.columns[key.columns[part]].type, key.prefixOf(part));
        };
        const auto merit = [&](std::size_t part) {
            return std::pair(counters.contains(key.columns[part]), room(part));
        };
        std::size_t best = 0;
        for (std::size_t part = 1; part < key.columns.size(); ++part) {
            best = merit(part) > merit(best) ? part : best;
        }
        if (key.unique) {
            Counter& counter =
                counters.emplace(key.columns[best], Counter{room(best)}).first->second;
            counter = {std::min(counter.room, room(best)), counter.isCut || key.prefixOf(best) > 0};
        }
    }
    return counters;
}

std::string textGenerator(const schema::Column& column, const Counter* counter) {
    const schema::ColumnType& type = column.type;
    if (type.isJson) {
        return R"(concat('{"id": ', row, ', "tag": "', letters(4, 10), '"}'))";
    }
    for (const TextKind& kind : textKinds) {
        if (!type.isBinary() && type.length >= kind.length &&
            (counter == nullptr || (kind.isUnique && !counter->isCut)) &&
            nameHas(column.name, kind.words)) {
            return std::string(kind.generator);
        }
    }
    const bool isRandomId = type.kind == TypeKind::Binary
                                ? type.length >= 16
                                : type.kind == TypeKind::Char && type.length == 36;
    if (isRandomId && (counter == nullptr || !counter->isCut)) {
        return type.isBinary() ? fmt::format("ascii({})", type.length) : "uuid()";
    }
    if (counter != nullptr) {
        return "sequential()";
    }
    if (type.kind == TypeKind::Text && type.length > 0xff) {
        return "words(5, 40)";
    }
    const std::uint32_t most = std::min(type.length, type.isLarge() ? 200U : 32U);
    return fmt::format("{}({}, {})", type.isBinary() ? "ascii" : "letters",
                       type.kind == TypeKind::Char ? most : (most + 1) / 2, most);
}

std::string numberGenerator(const schema::Column& column) {
    const schema::ColumnType& type = column.type;
    if (type.isReal()) {
        return nameHas(column.name, "lat,latitude,lon,lng,longitude") ? "real(-90, 90)"
                                                                      : "real(0, 1000)";
    }
    if (type.scale > 0) {
        return fmt::format("uniform(0, {}) / 1e{}", std::min<Int128>(type.most(), 999'999),
                           type.scale);
    }
    if (nameHas(column.name, "is,has,active,enabled,deleted,flag")) {
        return "uniform(0, 1)";
    }
    if (nameHas(column.name, "year") && type.most() > 2030) {
        return "uniform(1990, 2030)";
    }
    const bool isSmall = nameHas(column.name, "status,state,type,kind,quantity,qty,count,rating");
    return fmt::format("{}(1, {})", isSmall ? "zipfian" : "uniform",
                       std::min<Int128>(type.most(), isSmall ? 10 : 100'000));
}

} // namespace

std::string defaultGenerator(const schema::TableSchema& table, std::size_t column) {
    const schema::Column& definition = table.columns[column];
    const std::map<std::size_t, Counter> counters = countersOf(table);
    const Counter* counter = counters.contains(column) ? &counters.at(column) : nullptr;
    if (definition.type.isString()) {
        return textGenerator(definition, counter);
    }
    if (definition.type.kind == TypeKind::DateTime) {
        return counter != nullptr ? "datetime('2020-01-01') + row"
                                  : "datetime('2020-01-01') + row div 10 + uniform(0, 59)";
    }
    if (definition.type.kind == TypeKind::Date) {
        return counter != nullptr ? "date('2020-01-01') + row"
                                  : "date('2020-01-01') + uniform(0, 3652)";
    }
    if (counter != nullptr) {
        return "sequential()";
    }
    if (definition.type.kind == TypeKind::Enum) {
        constexpr std::size_t listedLimit = 12;
        const std::string listed = definition.type.toSql().substr(4);
        return definition.type.choices.size() <= listedLimit && listed.size() < 200
                   ? "choice" + listed
                   : fmt::format("uniform(1, {})", definition.type.choices.size());
    }
    return numberGenerator(definition);
}

std::string suggestedGenerator(const schema::TableSchema& table, std::size_t column) {
    const std::string plain = defaultGenerator(table, column);
    return table.columns[column].nullable ? "nulls(0.1, " + plain + ")" : plain;
}

std::uint64_t rowsThatFit(const schema::TableSchema& table) {
    std::uint64_t room = ampleRoom;
    for (const auto& [column, counter] : countersOf(table)) {
        room = std::min(room, counter.room);
    }
    return room;
}

} // namespace fernbench::workload
