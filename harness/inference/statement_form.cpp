#include "harness/inference/statement_form.h"

#include "engine/base/text.h"
#include "engine/mysql/syntax/parser.h"

#include <algorithm>
#include <map>

namespace fernbench::inference {
namespace {

namespace syntax = mysql::syntax;

/// Walks a statement's tree, and fills in its form.
class FormWalker {
public:
    FormWalker(StatementForm& form, const Tables& tables) : form_(form), tables_(tables) {}

    Status walk(const syntax::Statement& statement) {
        if (const auto* retrieval = std::get_if<syntax::Retrieval>(&statement.body)) {
            walkQuery(retrieval->query);
        } else if (const auto* insert = std::get_if<syntax::Insert>(&statement.body)) {
            walkInsert(*insert);
        } else if (const auto* update = std::get_if<syntax::Update>(&statement.body)) {
            walkChange(StatementForm::Verb::Update, update->rows, update->assignments);
        } else if (const auto* deletion = std::get_if<syntax::Delete>(&statement.body)) {
            walkChange(StatementForm::Verb::Delete, deletion->rows, {});
        } else if (const auto* set = std::get_if<syntax::Set>(&statement.body)) {
            form_.verb = StatementForm::Verb::Set;
            for (const syntax::Set::Change& change : set->changes) {
                walkExpression(change.variable);
                walkExpression(change.value);
            }
        } else {
            asksServer_ = true;
        }
        if (asksServer_ || statement.isExplained) {
            return invalid("no work on the tables' rows");
        }
        findMatches();
        return {};
    }

private:
    using Expr = syntax::Expr;
    using Form = syntax::Form;

    /// A table as one place in the statement names it.
    struct Occurrence {
        std::string name;
        std::size_t table = 0;
        std::size_t number = 0;
    };
    struct Named {
        ColumnRef column;
        std::size_t occurrence = 0;
    };

    void enter(const syntax::TableName& name, const std::string& alias) {
        asksServer_ = asksServer_ || !name.database.empty();
        if (const auto table = findTable(tables_, name.name)) {
            scope_.push_back({alias.empty() ? name.name : alias, *table, ++occurrences_});
            form_.table = form_.table.value_or(*table);
        }
    }

    std::optional<Named> columnIn(const Occurrence& occurrence, std::string_view name) const {
        const auto column = tables_[occurrence.table].findColumn(name);
        return column ? std::optional(Named{{occurrence.table, *column}, occurrence.number})
                      : std::nullopt;
    }

    std::optional<Named> columnOf(const Expr& expression) const {
        for (std::size_t i = scope_.size(); expression.form == Form::Column && i-- > 0;) {
            if (expression.table.empty() || equalIgnoringCase(expression.table, scope_[i].name)) {
                if (const auto named = columnIn(scope_[i], expression.name)) {
                    return named;
                }
            }
        }
        return std::nullopt;
    }

    Slot& place(std::size_t position, Use use, const std::optional<Named>& named) {
        Slot& slot = form_.slots[position];
        slot = {.use = named ? use : Use::Other, .site = nextSite_++};
        if (named) {
            slot.column = named->column;
        }
        return slot;
    }

    void relate(const Expr& subject, Use use, const Expr& value) {
        if (subject.form == Form::Row && value.form == Form::Row &&
            subject.operands.size() == value.operands.size()) {
            for (std::size_t i = 0; i < subject.operands.size(); ++i) {
                relate(subject.operands[i], use, value.operands[i]);
            }
            return;
        }
        const bool isDay =
            subject.form == Form::Call && subject.name == "date" && subject.operands.size() == 1;
        std::optional<Named> named = columnOf(isDay ? subject.operands.front() : subject);
        if (named) {
            const schema::ColumnType& type = named->column.in(tables_).type;
            if ((isDay && !type.isMoment()) || (use == Use::Like && !type.isString())) {
                named.reset();
            }
        }
        if (value.form != Form::Parameter) {
            if (const auto other = columnOf(value); named && other && use == Use::Equal) {
                form_.joins.emplace_back(named->column, other->column);
            }
            return walkExpression(value);
        }
        place(value.position, isDay ? Use::Bound : use, named).isForDayOnly = named && isDay;
        if (named && use == Use::Equal && !isDay && alternatives_ == 0) {
            demanded_[named->occurrence].push_back(value.position);
        }
    }

    void walkComparison(const Expr& whole) {
        using syntax::Comparison;
        const bool isTurned = whole.operands[0].form == Form::Parameter;
        const Expr& subject = whole.operands[isTurned ? 1 : 0];
        const Expr& value = whole.operands[isTurned ? 0 : 1];
        const Comparison kind = whole.comparison;
        const bool isLess = kind == Comparison::Less || kind == Comparison::LessOrEqual;
        const bool isBound =
            isLess || kind == Comparison::Greater || kind == Comparison::GreaterOrEqual;
        walkExpression(subject);
        alternatives_ += kind == Comparison::NotEqual ? 1 : 0;
        relate(subject, isBound ? Use::Bound : Use::Equal, value);
        alternatives_ -= kind == Comparison::NotEqual ? 1 : 0;
        if (!isBound || value.form != Form::Parameter) {
            return;
        }
        if (isLess == isTurned) {
            rangeStarts_[subject.source] = value.position;
        } else if (const auto start = rangeStarts_.extract(subject.source)) {
            endRange(start.mapped(), value.position);
        }
    }

    void endRange(std::size_t start, std::size_t end) {
        if (start < end) {
            form_.slots[end].rangeStart = start;
        }
    }

    /// BETWEEN, IN and LIKE.
    void walkTest(const Expr& whole, Use use) {
        const std::vector<Expr>& operands = whole.operands;
        walkExpression(operands[0]);
        const std::size_t firstSite = nextSite_;
        ++alternatives_;
        for (std::size_t i = 1; i < operands.size(); ++i) {
            nextSite_ = whole.form == Form::In ? firstSite : nextSite_;
            relate(operands[0], use, operands[i]);
        }
        --alternatives_;
        if (whole.form == Form::Between && operands[1].form == Form::Parameter &&
            operands[2].form == Form::Parameter) {
            endRange(operands[1].position, operands[2].position);
        }
    }

    void walkExpression(const Expr& whole) {
        switch (whole.form) {
        case Form::Parameter:
            place(whole.position, Use::Other, std::nullopt);
            return;
        case Form::SystemVariable:
            asksServer_ = true;
            return;
        case Form::Compare:
            return walkComparison(whole);
        case Form::Between:
            return walkTest(whole, Use::Bound);
        case Form::In:
            return walkTest(whole, Use::Equal);
        case Form::Like:
            return walkTest(whole, Use::Like);
        default:
            break;
        }
        alternatives_ += whole.form == Form::And ? 0 : 1;
        for (const Expr& operand : whole.operands) {
            walkExpression(operand);
        }
        alternatives_ -= whole.form == Form::And ? 0 : 1;
        if (whole.query) {
            const auto subject =
                whole.operands.empty() ? std::nullopt : columnOf(whole.operands[0]);
            if (const auto selected = walkQuery(*whole.query); subject && selected) {
                form_.joins.emplace_back(subject->column, selected->column);
            }
        }
    }

    void walkIfGiven(const std::optional<Expr>& expression) {
        if (expression) {
            walkExpression(*expression);
        }
    }

    void walkTerms(const std::vector<syntax::OrderTerm>& terms) {
        for (const syntax::OrderTerm& term : terms) {
            walkExpression(term.expression);
        }
    }

    void walkSource(const syntax::Source& source) {
        if (source.query) {
            walkQuery(*source.query);
        } else if (source.sides.empty()) {
            enter(source.table, source.alias);
        }
        const std::size_t start = scope_.size();
        for (const syntax::Source& side : source.sides) {
            walkSource(side);
        }
        for (const std::string& name : source.usingColumns) {
            for (std::size_t i = start; i + 1 < scope_.size(); ++i) {
                const auto left = columnIn(scope_[i], name);
                if (const auto right = columnIn(scope_.back(), name); left && right) {
                    form_.joins.emplace_back(left->column, right->column);
                }
            }
        }
        walkIfGiven(source.on);
    }

    /// Gives the column that it selects first, if that is a plain one.
    std::optional<Named> walkQuery(const syntax::Query& query) {
        const std::size_t outer = scope_.size();
        const int outerAlternatives = std::exchange(alternatives_, 0);
        for (const syntax::CommonTable& common : query.with) {
            walkQuery(*common.query);
        }
        for (const syntax::Query& part : query.parts) {
            walkQuery(part);
        }
        std::optional<Named> selected;
        if (query.select) {
            const syntax::Select& select = *query.select;
            if (select.from) {
                walkSource(*select.from);
            }
            for (const syntax::Item& item : select.items) {
                walkExpression(item.expression);
            }
            selected = select.items.empty() ? std::nullopt : columnOf(select.items[0].expression);
            walkIfGiven(select.where);
            walkTerms(select.groupBy);
            walkIfGiven(select.having);
        }
        walkTerms(query.order);
        walkIfGiven(query.limit.count);
        walkIfGiven(query.limit.offset);
        scope_.resize(outer);
        alternatives_ = outerAlternatives;
        return selected;
    }

    void walkAssignments(const std::vector<syntax::Assignment>& assignments) {
        for (const syntax::Assignment& assignment : assignments) {
            relate(assignment.column, Use::Stored, assignment.value);
        }
    }

    void walkChange(StatementForm::Verb verb, const syntax::Matches& rows,
                    const std::vector<syntax::Assignment>& assignments) {
        form_.verb = verb;
        walkSource(rows.table);
        walkAssignments(assignments);
        walkIfGiven(rows.where);
        walkTerms(rows.order);
        walkIfGiven(rows.limit.count);
    }

    std::vector<std::optional<Named>> insertedColumns(const syntax::Insert& insert) {
        std::vector<std::optional<Named>> columns;
        columns.reserve(insert.columns.size());
        for (const std::string& name : insert.columns) {
            columns.push_back(columnIn(scope_.front(), name));
        }
        const schema::TableSchema& table = tables_[*form_.table];
        const bool hasAll = insert.columns.empty() && (insert.query || !insert.cells.empty());
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const auto isIt = [&](const std::optional<Named>& named) {
                return named && named->column.column == column;
            };
            if (hasAll) {
                columns.emplace_back(Named{{*form_.table, column}});
            } else if (std::ranges::none_of(columns, isIt)) {
                form_.omittedColumns.push_back(column);
            }
        }
        return columns;
    }

    void walkInsert(const syntax::Insert& insert) {
        constexpr std::size_t sitesInCell = 64;
        form_.verb = StatementForm::Verb::Insert;
        form_.insertedRows = insert.rowCount;
        form_.allowsDuplicates = insert.replaces || insert.ignores || !insert.onDuplicate.empty();
        enter(insert.table, {});
        if (scope_.empty()) {
            return;
        }
        std::vector<std::optional<Named>> columns = insertedColumns(insert);
        const std::size_t width = insert.cells.size() / std::max<std::size_t>(insert.rowCount, 1);
        columns.resize(width);
        for (std::size_t i = 0; i < insert.cells.size(); ++i) {
            nextSite_ = i % width * sitesInCell;
            const syntax::Cell& cell = insert.cells[i];
            if (const auto* parameter = std::get_if<syntax::ParameterCell>(&cell)) {
                Slot& slot = place(parameter->position, Use::Stored, columns[i % width]);
                slot.row = i / width;
                slot.isInserted = slot.column.has_value();
            } else if (const auto* expression = std::get_if<std::shared_ptr<const Expr>>(&cell)) {
                walkExpression(**expression);
            }
        }
        nextSite_ = width * sitesInCell;
        if (insert.query) {
            walkQuery(*insert.query);
        }
        walkAssignments(insert.onDuplicate);
    }

    void findMatches() {
        for (const auto& [occurrence, slots] : demanded_) {
            const std::size_t table = form_.slots[slots.front()].column->table;
            const std::vector<schema::Index> keys = uniqueKeysOf(tables_[table]);
            for (std::size_t key = 0; key < keys.size() && slots.size() > 1; ++key) {
                RowMatch match{table, key, {}, slots};
                for (const std::size_t column : keys[key].columns) {
                    const auto slot = std::ranges::find_if(match.otherSlots, [&](std::size_t one) {
                        return form_.slots[one].column->column == column;
                    });
                    if (slot != match.otherSlots.end()) {
                        match.keySlots.push_back(*slot);
                        match.otherSlots.erase(slot);
                    }
                }
                if (match.keySlots.size() == keys[key].columns.size()) {
                    form_.matches.push_back(std::move(match));
                    break;
                }
            }
        }
    }

    StatementForm& form_;
    const Tables& tables_;
    std::vector<Occurrence> scope_;
    std::size_t occurrences_ = 0;
    std::size_t nextSite_ = 0;
    /// Above zero within an OR, a list or the like, where a row need not have the value.
    int alternatives_ = 0;
    /// By occurrence, the slots whose values its rows must have.
    std::map<std::size_t, std::vector<std::size_t>> demanded_;
    /// By the text of what is compared.
    std::map<std::string_view, std::size_t> rangeStarts_;
    bool asksServer_ = false;
};

} // namespace

Result<StatementForm> StatementForm::read(const std::vector<std::string>& texts,
                                          const Tables& tables) {
    const std::string text = join(texts, "?");
    std::string_view rest = text;
    const auto statement = syntax::parse(rest, {});
    if (!statement || !rest.empty() || statement->parameterCount + 1 != texts.size()) {
        return invalid("syntax that our engine does not read");
    }
    StatementForm form{.pieces = texts};
    // A slot that the walk does not reach has a site of its own.
    for (std::size_t position = 0; position < statement->parameterCount; ++position) {
        form.slots.push_back({.site = SIZE_MAX - position});
    }
    FB_TRY(FormWalker(form, tables).walk(*statement));
    return form;
}

} // namespace fernbench::inference
