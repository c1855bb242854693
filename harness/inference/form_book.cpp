#include "harness/inference/form_book.h"

#include "engine/base/text.h"
#include "engine/schema/scanner.h"
#include "harness/workload/generators/random.h"
#include "harness/workload/own_sql.h"

#include <algorithm>
#include <cctype>

namespace fernbench::inference {
namespace {

using workload::StatementLiteral;

constexpr std::size_t formLimit = 50'000;
constexpr std::size_t formLimitBytes = 32 * mebibyte;

bool isQuotedLiteral(const StatementLiteral& literal) {
    return literal.kind == StatementLiteral::Kind::Text ||
           literal.kind == StatementLiteral::Kind::Binary;
}

bool becomesSlot(const StatementLiteral& literal) {
    return literal.isBindable && literal.kind != StatementLiteral::Kind::Null;
}

/// With a space where two words would run together.
void appendApart(std::string& text, std::string_view more) {
    if (!text.empty() && !more.empty() && isWordCharacter(text.back()) &&
        isWordCharacter(more.front())) {
        text += ' ';
    }
    text += more;
}

/// NULL and the numbers of the grammar stay as they are. A text of the grammar gets a stand-in.
/// An escape character is punctuation, since a letter would change the drawn patterns.
std::string writtenOut(const StatementLiteral& literal, std::string_view before) {
    if (isQuotedLiteral(literal) && literal.value.size() == 1 &&
        lowered(trimmed(before)).ends_with("escape")) {
        const bool isPunctuation = std::ispunct(static_cast<unsigned char>(literal.value[0])) != 0;
        return schema::quotedText(isPunctuation ? literal.value : std::string("!"));
    }
    if (isQuotedLiteral(literal)) {
        const schema::ColumnType text{schema::TypeKind::Varchar};
        return schema::quotedText(standInFor(observe(literal.value, true, &text)));
    }
    return literal.kind == StatementLiteral::Kind::Null ? "NULL" : literal.value;
}

/// Any name or number can stand between two of the pieces.
void foldFixedLiterals(workload::StatementTemplate& cut) {
    workload::StatementTemplate folded{{cut.pieces.front()}};
    for (std::size_t i = 0; i < cut.literals.size(); ++i) {
        const std::string& after = cut.pieces[i + 1];
        std::string& before = folded.pieces.back();
        if (!becomesSlot(cut.literals[i])) {
            appendApart(before, writtenOut(cut.literals[i], cut.pieces[i]));
            appendApart(before, after);
            continue;
        }
        before += !before.empty() && isWordCharacter(before.back()) ? " " : "";
        folded.pieces.push_back((!after.empty() && isWordCharacter(after[0]) ? " " : "") + after);
        folded.literals.push_back(std::move(cut.literals[i]));
    }
    cut = std::move(folded);
}

std::string withItsValues(const workload::StatementTemplate& cut) {
    std::string text = cut.pieces.front();
    for (std::size_t i = 0; i < cut.literals.size(); ++i) {
        const StatementLiteral& literal = cut.literals[i];
        text += isQuotedLiteral(literal) ? schema::quotedText(literal.value) : literal.value;
        text += cut.pieces[i + 1];
    }
    return text;
}

/// A quotation that was not taken for a literal may still be private.
bool hasQuotation(const std::string& text) {
    schema::Scanner scanner(text, {});
    for (auto next = scanner.next(); next.kind != schema::Lexeme::Kind::End;
         next = scanner.next()) {
        if (next.kind == schema::Lexeme::Kind::String) {
            return true;
        }
    }
    return false;
}

} // namespace

Result<std::unique_ptr<FormBook>> FormBook::open(const Tables& tables, Forms& forms) {
    run::ScratchFolder folder = FB_TRY(run::ScratchFolder::create());
    std::unique_ptr<FormBook> book(new FormBook(tables, forms, std::move(folder)));
    book->judge_ = FB_TRY(targets::StatementJudge::open(book->folder_.path()));
    for (const schema::TableSchema& table : tables) {
        FB_TRY(book->judge_->judge(table.toSql()));
    }
    return book;
}

Result<FormBook::Verdict> FormBook::judge(const workload::StatementTemplate& cut) {
    // The profile's tables will be given the defaults that its statements need.
    constexpr int lacksDefault = 1364;
    auto form = StatementForm::read(cut.pieces, tables_);
    if (!form) {
        return Verdict{nullptr, form.error().message};
    }
    if (!workload::OwnStatement::read(join(cut.pieces, "0"))) {
        return Verdict{nullptr, "syntax that a profile does not take"};
    }
    const targets::SqlReply reply = FB_TRY(judge_->judge(withItsValues(cut)));
    if (reply.errorNumber != 0 && reply.errorNumber != lacksDefault) {
        return Verdict{nullptr, reply.reason()};
    }
    const auto isComputedKey = [&](std::size_t position) {
        const schema::TableSchema& table = tables_[*form->table];
        const schema::Column& column = table.columns[position];
        return table.isKeyColumn(position) && !column.autoIncrement &&
               schema::isNull(column.defaultValue);
    };
    if (std::ranges::any_of(form->omittedColumns, isComputedKey)) {
        return Verdict{nullptr, "a key that a default or a trigger computes"};
    }
    const std::string text = cut.text();
    const auto next = static_cast<std::uint32_t>(classNumbers_.size());
    form->classNumber =
        classNumbers_.emplace(checksum(workload::fingerprintOf(text)), next).first->second;
    formBytes_ += text.size() + form->slots.size() * (sizeof(Slot) + sizeof(std::string));
    return Verdict{&forms_.emplace_back(*std::move(form))};
}

void FormBook::markWritten(FormedStatement& statement) {
    for (std::size_t i = 0; i < statement.values.size(); ++i) {
        const Slot& slot = statement.form->slots[i];
        if (!slot.column || !isIndexed(tables_[slot.column->table], slot.column->column)) {
            continue;
        }
        Observed& value = statement.values[i];
        const std::uint64_t column = slot.column->table * schema::columnLimit + slot.column->column;
        const std::size_t bit = workload::combineSeeds(value.identity, column) % written_.size();
        value.wasWritten = written_[bit];
        written_[bit] = value.wasWritten || slot.use == Use::Stored;
    }
}

Result<FormedStatement> FormBook::read(std::string_view statement) {
    std::optional<workload::StatementTemplate> cut = workload::templateOf(statement);
    if (!cut || cut->literals.size() > transactionValueLimit) {
        return FormedStatement{nullptr, std::string(cut ? tooLongReason : "an unclosed quotation")};
    }
    const std::string logged = cut->text();
    foldFixedLiterals(*cut);
    const std::uint64_t key = checksum(cut->text());
    auto known = verdicts_.find(key);
    if (known == verdicts_.end()) {
        if (verdicts_.size() >= formLimit || formBytes_ >= formLimitBytes) {
            return FormedStatement{nullptr, "too many different statements"};
        }
        Verdict verdict{nullptr, "a quotation that cannot be replaced"};
        if (!hasQuotation(logged)) {
            verdict = FB_TRY(judge(*cut));
        }
        known = verdicts_.emplace(key, std::move(verdict)).first;
    }
    FormedStatement formed{known->second.form, known->second.whyLeftOut};
    if (formed.form == nullptr) {
        return formed;
    }
    formed.values.reserve(cut->literals.size());
    for (std::size_t i = 0; i < cut->literals.size(); ++i) {
        const StatementLiteral& literal = cut->literals[i];
        const std::optional<ColumnRef>& column = formed.form->slots[i].column;
        Observed& value = formed.values.emplace_back(observe(
            literal.value, isQuotedLiteral(literal), column ? &column->in(tables_).type : nullptr));
        if (value.kind == ValueKind::Text) {
            value.pattern = patternOf(literal.value);
        }
    }
    markWritten(formed);
    return formed;
}

} // namespace fernbench::inference
