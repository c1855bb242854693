#include "harness/workload/generators/sql_binder.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {
namespace {

constexpr Int128 turnLimit = 10'000;
constexpr std::size_t parameterDepthLimit = 64;
/// Of what one transaction draws and binds.
constexpr std::uint64_t boundBytesLimit = 256 * mebibyte;

} // namespace

/// What has been drawn for a transaction so far, for the generators that refer to it.
struct Drawn {
    SqlBinder::Occasion occasion;
    std::uint64_t turn = 0;
    std::vector<schema::Value> values; ///< By slot.
    std::uint64_t bytes = 0;

    Status charge(const schema::Value& value, const std::string& place) {
        const auto* text = std::get_if<std::string>(&value);
        bytes += sizeof(value) + (text != nullptr ? text->size() : 0);
        return bytes <= boundBytesLimit ? Status()
                                        : invalid("{}: a transaction's values grow beyond {}",
                                                  place, spellBytes(boundBytesLimit));
    }
};

/// A value that is drawn once for a transaction, or once for a turn.
struct DrawnSlot {
    Expression expression;
    std::uint64_t salt = 0;
    std::string place;

    Status draw(Drawn& drawn, schema::Value& value) const;
};

Status DrawnSlot::draw(Drawn& drawn, schema::Value& value) const {
    // The row's number may depend on other groups of clients, so it has no part in the stream.
    const std::uint64_t stream = combineSeeds(combineSeeds(drawn.occasion.salt, drawn.turn), salt);
    Draw own{drawn.occasion.rowSeed, drawn.occasion.row, stream, Random(stream)};
    if (const auto* text = std::get_if<TextExpression>(&expression)) {
        (*text)(own, value.emplace<std::string>());
    } else if (const auto* real = std::get_if<RealExpression>(&expression)) {
        if (!std::isfinite(value.emplace<double>((*real)(own))) && own.error == nullptr) {
            own.error = "it gives no finite number";
        }
    } else if (const Int128 whole =
                   value.emplace<Int128>(std::get<WholeExpression>(expression)(own));
               whole < INT64_MIN || whole > UINT64_MAX) {
        own.error = "a number grows beyond 64 bits";
    }
    if (own.isNull) {
        value = schema::Null{};
    } else if (own.error != nullptr) {
        return invalid("{}: {}", place, own.error);
    }
    return drawn.charge(value, place);
}

namespace {

/// Null but within `bind`. A function such as `date` calls its argument while it is compiled.
thread_local const Drawn* beingDrawn = nullptr;

/// An expression of the same kind as `like`, which gives the value that `find` points to.
template <typename Find>
Expression expressionFor(const Expression& like, const Find& find) {
    const auto fetch = [find]<typename Plain>(Draw& draw, const Plain& none) {
        const schema::Value* value = beingDrawn != nullptr ? find(draw) : nullptr;
        const auto* plain = std::get_if<Plain>(value);
        draw.isNull = draw.isNull || (value != nullptr && plain == nullptr);
        return plain != nullptr ? *plain : none;
    };
    if (std::holds_alternative<TextExpression>(like)) {
        return TextExpression(
            [fetch](Draw& draw, std::string& out) { out += fetch(draw, std::string()); });
    }
    if (std::holds_alternative<RealExpression>(like)) {
        return RealExpression([fetch](Draw& draw) { return fetch(draw, 0.0); });
    }
    return WholeExpression([fetch](Draw& draw) { return fetch(draw, Int128{0}); });
}

/// A column's value in the draw's row. It is a text unless it is an integer or a real number.
Expression columnValue(const std::shared_ptr<const RowMaker>& rows, std::size_t table,
                       std::size_t column, const schema::ColumnType& type) {
    const bool isWhole = type.kind == schema::TypeKind::Integer;
    const bool isSpelled = !isWhole && !type.isReal();
    Expression like = TextExpression();
    if (!isSpelled) {
        like = isWhole ? Expression(WholeExpression()) : Expression(RealExpression());
    }
    return expressionFor(like, [=](Draw& draw) -> const schema::Value* {
        thread_local schema::Value value;
        if (!rows->make(table, column, draw.seed, draw.row, value)) {
            draw.error = "the column's generator has no value for that row";
            return nullptr;
        }
        if (isSpelled && std::holds_alternative<Int128>(value)) {
            value = formatValue(type, value);
        }
        return &value;
    });
}

/// A profile's parameter as a statement gets it. `007` and `2026-01-31` are texts.
Expression typedValue(const std::string& text) {
    const bool hasLeadingZero = text.size() > 1 && text[0] == '0' && isDigit(text[1]);
    if (!hasLeadingZero && (parseCount(text) || numberIn<double>(text))) {
        return expressionOfParameter(text);
    }
    return TextExpression([text](Draw& draw, std::string& out) {
        draw.isNull = text.empty();
        out += text;
    });
}

/// Those of the main phase, or else the most that another phase has.
std::uint64_t rowsOfRun(const Profile& profile) {
    return profile.phases[profile.mainPhase].rows.value_or(
        std::ranges::max(profile.phases, {}, &Phase::rows).rows.value_or(0));
}

} // namespace

struct SqlBinder::Compiled {
    struct Block {
        std::optional<std::size_t> repeat;
        /// The slots that each turn draws, in an order in which each can be.
        std::vector<std::size_t> order;
        /// By statement: the slot of each `?`.
        std::vector<std::vector<std::size_t>> arguments;
    };

    std::vector<DrawnSlot> slots;
    std::vector<std::size_t> order; ///< Of those that are drawn once.
    std::vector<Block> blocks;
    std::vector<std::size_t> tablesAddedTo;

    Result<bool> bind(const OwnSql& sql, const Occasion& occasion,
                      std::vector<BoundStatement>& bound) const;
};

class SqlBinder::Compiler {
public:
    Compiler(const Profile& profile, std::shared_ptr<const RowMaker> rows, const OwnSql& sql)
        : profile_(profile), rows_(std::move(rows)), sql_(sql) {}

    Result<std::shared_ptr<const Compiled>> compile() {
        FB_TRY(declare(sql_.parameters, once_));
        for (const OwnBlock& block : sql_.blocks) {
            FB_TRY(addBlock(block));
        }
        FB_TRY(checkAllUsed(sql_.parameters, once_));
        made_.order = once_.order;
        std::vector<BoundStatement> bound;
        FB_TRY(made_.bind(sql_, {}, bound));
        return std::make_shared<const Compiled>(std::move(made_));
    }

private:
    struct Scope {
        std::map<std::string, const GeneratorText*> declared;
        std::map<std::string, std::size_t> slots;
        std::vector<std::size_t> order;
    };

    Status declare(const std::vector<OwnParameter>& parameters, Scope& scope) {
        for (const auto& [name, generator] : parameters) {
            if (once_.declared.contains(name)) {
                return invalid("{}: the operation has a parameter '{}' already", generator.place,
                               name);
            }
            scope.declared[name] = &generator;
        }
        return {};
    }

    static Status checkAllUsed(const std::vector<OwnParameter>& parameters, const Scope& scope) {
        for (const auto& [name, generator] : parameters) {
            if (!scope.slots.contains(name)) {
                return invalid("{}: no statement uses the parameter '{}'; write :{} in one, "
                               "outside quotes, or remove it",
                               generator.place, name, name);
            }
        }
        return {};
    }

    Status addBlock(const OwnBlock& block) {
        Scope turn;
        FB_TRY(declare(block.parameters, turn));
        Compiled::Block added;
        if (block.repeat) {
            added.repeat = FB_TRY(addGenerator("repeat", *block.repeat, once_));
            if (!std::holds_alternative<WholeExpression>(made_.slots.back().expression)) {
                return invalid("{}: 'repeat' must give a whole number", block.repeat->place);
            }
        }
        for (const OwnStatement& statement : block.statements) {
            std::vector<std::size_t>& arguments = added.arguments.emplace_back();
            for (const std::string& name : statement.parameters) {
                arguments.push_back(FB_TRY(argument(name, statement.place, turn)));
            }
            for (std::size_t table = 0; table < profile_.tables.size(); ++table) {
                if (equalIgnoringCase(profile_.tables[table].name, statement.addsTo)) {
                    made_.tablesAddedTo.push_back(table);
                }
            }
        }
        FB_TRY(checkAllUsed(block.parameters, turn));
        added.order = std::move(turn.order);
        made_.blocks.push_back(std::move(added));
        return {};
    }

    std::size_t addSlot(DrawnSlot slot, Scope& scope) {
        scope.order.push_back(made_.slots.size());
        made_.slots.push_back(std::move(slot));
        return scope.order.back();
    }

    Result<std::size_t> addGenerator(const std::string& name, const GeneratorText& generator,
                                     Scope& scope) {
        const std::string place = fmt::format("{}: {}", generator.place, name);
        if (!underWay_.insert(&generator).second || underWay_.size() > parameterDepthLimit) {
            return invalid("'{}' depends on itself, or on too long a chain of parameters", name);
        }
        auto expression = compileExpression(
            generator.text, [&](const std::string& word) { return resolve(word, scope); });
        underWay_.erase(&generator);
        const bool isOnce = &scope == &once_ && scope.declared.contains(name);
        const std::uint64_t salt = checksum(name, isOnce ? 0 : 1 + made_.blocks.size());
        Expression compiled = FB_TRY(within(place, std::move(expression)));
        return addSlot({std::move(compiled), salt, place}, scope);
    }

    /// None unless a `with` has the name.
    Result<std::optional<std::size_t>> slotOf(const std::string& name, Scope& inner) {
        Scope& scope = inner.declared.contains(name) ? inner : once_;
        if (!scope.declared.contains(name)) {
            return std::optional<std::size_t>();
        }
        if (!scope.slots.contains(name)) {
            const std::size_t slot = FB_TRY(addGenerator(name, *scope.declared[name], scope));
            scope.slots[name] = slot;
        }
        return std::optional(scope.slots[name]);
    }

    Result<std::size_t> argument(const std::string& name, const std::string& place, Scope& turn) {
        if (const std::optional<std::size_t> slot = FB_TRY(slotOf(name, turn))) {
            return *slot;
        }
        Expression expression = FB_TRY(within(place, resolve(name, turn)));
        if (profile_.parameters.contains(name)) {
            expression = typedValue(profile_.parameters.at(name));
        }
        return addSlot({std::move(expression), 0, fmt::format("{}: {}", place, name)}, turn);
    }

    Result<Expression> resolve(const std::string& word, Scope& scope) {
        if (const std::optional<std::size_t> slot = FB_TRY(slotOf(word, scope))) {
            return expressionFor(made_.slots[*slot].expression,
                                 [at = *slot](Draw&) { return &beingDrawn->values[at]; });
        }
        if (const auto found = profile_.parameters.find(word); found != profile_.parameters.end()) {
            if (found->second.empty() && profile_.lookups.contains(word)) {
                return invalid("'{}' is looked up by a query, which serves only a phase's own "
                               "statement; give it a value",
                               word);
            }
            return expressionOfParameter(found->second);
        }
        if (word == "row") {
            return WholeExpression([](Draw& draw) { return draw.row; });
        }
        if (word == "rows") {
            return WholeExpression(Constant<Int128>{rowsOfRun(profile_)});
        }
        if (word == "turn" && &scope != &once_) {
            return WholeExpression(
                [](Draw&) { return beingDrawn != nullptr ? beingDrawn->turn : 0; });
        }
        return resolveInTables(word, scope);
    }

    Result<Expression> resolveInTables(const std::string& word, const Scope& scope) const {
        const std::size_t dot = word.find('.');
        for (std::size_t table = 0; dot != std::string::npos && table < profile_.tables.size();
             ++table) {
            if (const schema::TableSchema& definition = profile_.tables[table];
                equalIgnoringCase(definition.name, word.substr(0, dot))) {
                const std::size_t column = FB_TRY(definition.findColumn(word.substr(dot + 1)));
                return columnValue(rows_, table, column, definition.columns[column].type);
            }
        }
        std::set<std::string> known{"row", "rows"};
        for (const Scope* one : {&scope, &once_}) {
            for (const auto& [name, generator] : one->declared) {
                known.insert(name);
            }
        }
        for (const auto& [name, value] : profile_.parameters) {
            known.insert(name);
        }
        return invalid("there is no parameter '{}'; {}", word,
                       suggestion(word, {known.begin(), known.end()}));
    }

    const Profile& profile_;
    const std::shared_ptr<const RowMaker> rows_;
    const OwnSql& sql_;
    Compiled made_;
    Scope once_;
    std::set<const GeneratorText*> underWay_;
};

Result<bool> SqlBinder::Compiled::bind(const OwnSql& sql, const Occasion& occasion,
                                       std::vector<BoundStatement>& bound) const {
    Drawn drawn{occasion, 0, std::vector<schema::Value>(slots.size())};
    const auto drawAll = [&](const std::vector<std::size_t>& which) {
        beingDrawn = &drawn;
        Status status;
        for (auto slot = which.begin(); status && slot != which.end(); ++slot) {
            status = slots[*slot].draw(drawn, drawn.values[*slot]);
        }
        beingDrawn = nullptr;
        return status;
    };
    bound.clear();
    FB_TRY(drawAll(order));
    for (std::size_t place = 0; place < blocks.size(); ++place) {
        const Block& block = blocks[place];
        const Int128 once = 1;
        const Int128* turns =
            block.repeat ? std::get_if<Int128>(&drawn.values[*block.repeat]) : &once;
        if (turns == nullptr || *turns < 0 || *turns > turnLimit) {
            return invalid("{}: it must be from 0 to {}", slots[*block.repeat].place, turnLimit);
        }
        for (drawn.turn = 1; drawn.turn <= *turns; ++drawn.turn) {
            FB_TRY(drawAll(block.order));
            for (std::size_t i = 0; i < block.arguments.size(); ++i) {
                const OwnStatement& statement = sql.blocks[place].statements[i];
                if (statement.rollsBack) {
                    return true;
                }
                FB_TRY(drawn.charge({}, statement.place)); // For the statement itself.
                BoundStatement& added = bound.emplace_back(BoundStatement{&statement});
                for (const std::size_t slot : block.arguments[i]) {
                    FB_TRY(drawn.charge(added.values.emplace_back(drawn.values[slot]),
                                        statement.place));
                }
            }
        }
    }
    return false;
}

Result<SqlBinder> SqlBinder::compile(const Profile& profile, const RowMaker& rows) {
    const auto shared = std::make_shared<const RowMaker>(rows);
    SqlBinder binder;
    for (const Operation& operation : profile.operations) {
        auto compiled = FB_TRY(Compiler(profile, shared, operation.sql).compile());
        binder.operations_.push_back(std::move(compiled));
    }
    for (const Condition& condition : profile.conditions) {
        const OwnSql sql{{OwnBlock{{condition.breaches}}}};
        std::vector<BoundStatement> bound;
        FB_TRY(FB_TRY(Compiler(profile, shared, sql).compile())->bind(sql, {}, bound));
        binder.conditionValues_.push_back(std::move(bound.front().values));
    }
    return binder;
}

Result<bool> SqlBinder::bind(const Profile& profile, std::size_t operation,
                             const Occasion& occasion, std::vector<BoundStatement>& bound) const {
    return operations_[operation]->bind(profile.operations[operation].sql, occasion, bound);
}

BoundStatement SqlBinder::bindCondition(const Profile& profile, std::size_t condition) const {
    return {&profile.conditions[condition].breaches, conditionValues_[condition]};
}

const std::vector<std::size_t>& SqlBinder::tablesAddedTo(std::size_t operation) const {
    return operations_[operation]->tablesAddedTo;
}

} // namespace fernbench::workload
