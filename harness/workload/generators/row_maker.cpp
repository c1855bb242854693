#include "harness/workload/generators/row_maker.h"

#include "engine/base/text.h"
#include "harness/workload/generators/suggestions.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <set>

namespace fernbench::workload {
namespace {

/// A text that another column refers to is drawn again each time, so chains must stay short.
constexpr std::size_t referenceDepthLimit = 8;

} // namespace

Expression expressionOfParameter(const std::string& text) {
    if (const auto count = parseCount(text)) {
        return WholeExpression(Constant<Int128>{*count});
    }
    auto number = compileExpression(text, [](const std::string&) { return invalid("a name"); });
    return std::move(number).value_or(
        TextExpression([text](Draw&, std::string& out) { out += text; }));
}

class RowMaker::Compiler {
public:
    explicit Compiler(const Profile& profile) : profile_(profile) {}

    Result<std::shared_ptr<const Generator>> generator(std::size_t table, std::size_t column) {
        const Key key{table, column};
        if (const auto known = done_.find(key); known != done_.end()) {
            return known->second;
        }
        const schema::TableSchema& definition = profile_.tables[table];
        const std::string name = definition.name + "." + definition.columns[column].name;
        if (!underWay_.insert(key).second || underWay_.size() > referenceDepthLimit) {
            return invalid("column '{}' depends on itself, or on too long a chain of columns",
                           name);
        }
        const GeneratorText& given = profile_.generators[table][column];
        const std::string place = given.text.empty() ? "the default generator of " + name
                                                     : given.place + ": the generator of " + name;
        auto expression = compileExpression(
            given.text.empty() ? defaultGenerator(definition, column) : given.text,
            [&](const std::string& word) { return resolve(table, word); });
        underWay_.erase(key);
        Generator made{FB_TRY(within(place, std::move(expression))), checksum(name),
                       definition.columns[column], place};
        if (made.column.type.isString()) {
            made.expression = asText(made.expression);
        } else if (made.column.type.isExact()) {
            made.least = made.column.type.least();
            made.most = made.column.type.most();
        }
        made.reference = referenceTo(made.expression, made.salt);
        return done_[key] = std::make_shared<const Generator>(std::move(made));
    }

private:
    using Key = std::pair<std::size_t, std::size_t>;

    /// The column's own value for the same row number, from its own random stream.
    static Expression referenceTo(const Expression& expression, std::uint64_t salt) {
        return std::visit(
            [salt]<typename Kind>(const Kind& inner) -> Expression {
                if constexpr (std::is_same_v<Kind, TextExpression>) {
                    return Kind([text = std::make_shared<const Kind>(inner),
                                 salt](Draw& draw, std::string& out) {
                        const Detour detour(draw, salt, draw.row);
                        (*text)(draw, out);
                    });
                } else {
                    return Kind([number = Remembered(inner), salt](Draw& draw) {
                        return number.at(draw.row, salt, draw);
                    });
                }
            },
            expression);
    }

    Result<Expression> resolve(std::size_t ownTable, const std::string& word) {
        std::vector<std::string> known;
        for (const auto& [name, value] : profile_.parameters) {
            if (name == word) {
                return expressionOfParameter(value);
            }
            known.push_back(name);
        }
        for (std::size_t table = 0; table < profile_.tables.size(); ++table) {
            const schema::TableSchema& definition = profile_.tables[table];
            for (std::size_t column = 0; column < definition.columns.size(); ++column) {
                const std::string& name = definition.columns[column].name;
                const std::string full = definition.name + "." + name;
                known.push_back(table == ownTable ? name : full);
                if (equalIgnoringCase(word, known.back()) || equalIgnoringCase(word, full)) {
                    return FB_TRY(generator(table, column))->reference;
                }
            }
        }
        if (word == "table_rows") {
            return WholeExpression(Constant<Int128>{plannedRows(profile_, ownTable)});
        }
        if (word == "rows") {
            return WholeExpression(
                Constant<Int128>{profile_.phases[profile_.mainPhase].rows.value_or(0)});
        }
        return invalid("there is no column or parameter '{}'; {}", word, suggestion(word, known));
    }

    const Profile& profile_;
    std::map<Key, std::shared_ptr<const Generator>> done_;
    std::set<Key> underWay_;
};

Status RowMaker::Generator::make(Draw& draw, schema::Value& value) const {
    const schema::ColumnType& type = column.type;
    if (const auto* text = std::get_if<TextExpression>(&expression)) {
        auto* reused = std::get_if<std::string>(&value);
        std::string& out = reused != nullptr ? *reused : value.emplace<std::string>();
        out.clear();
        (*text)(draw, out);
        if (!type.isString() && !draw.isNull) {
            value = FB_TRY(parseValue(type, out));
        }
    } else if (const auto* real = std::get_if<RealExpression>(&expression)) {
        const double number = (*real)(draw);
        value =
            type.isReal()
                ? schema::Value(number)
                : nearestWhole(number * static_cast<double>(schema::powerOfTen(type.scale)), draw);
    } else if (Int128 whole = std::get<WholeExpression>(expression)(draw); type.isReal()) {
        value = static_cast<double>(whole);
    } else if (type.scale == 0 ||
               !__builtin_mul_overflow(whole, schema::powerOfTen(type.scale), &whole)) {
        value = whole;
        if (whole >= least && whole <= most && draw.error == nullptr && !draw.isNull) [[likely]] {
            return {};
        }
    } else {
        draw.error = "a number grows too large";
    }
    if (draw.error != nullptr) {
        return invalid("{}", draw.error);
    }
    if (draw.isNull) {
        value = schema::Null{};
        return column.nullable ? Status() : invalid("it gives NULL, which the column cannot be");
    }
    return conform(type, value);
}

Status RowMaker::make(std::size_t table, std::size_t column, std::uint64_t seed, std::uint64_t row,
                      schema::Value& value) const {
    const Generator& generator = *generators_[table][column];
    Draw draw{seed, row, generator.salt};
    if (Status status = generator.make(draw, value); !status) [[unlikely]] {
        return within(fmt::format("{}, in row {}", generator.place, row + 1), std::move(status));
    }
    return {};
}

Result<RowMaker> RowMaker::compile(const Profile& profile) {
    RowMaker maker;
    Compiler compiler(profile);
    for (std::size_t table = 0; table < profile.tables.size(); ++table) {
        auto& columns = maker.generators_.emplace_back();
        for (std::size_t column = 0; column < profile.tables[table].columns.size(); ++column) {
            columns.push_back(FB_TRY(compiler.generator(table, column)));
            if (schema::Value value; !profile.generators[table][column].text.empty()) {
                FB_TRY(maker.make(table, column, 0, 0, value));
            }
        }
    }
    return maker;
}

} // namespace fernbench::workload
