#include "engine/mysql/expression/comparison.h"
#include "engine/mysql/expression/subject.h"
#include "engine/mysql/values/conversion.h"
#include "tests/support/expect.h"

namespace fernbench::mysql {
namespace {

using syntax::Comparison;
using test::must;

/// Stands for a column or a parameter.
struct Input {
    Type type;
    Varies varies = Varies::EachRow;
    Value value;
    int reads = 0;

    ExpressionPtr expression() {
        class Reader final : public Expression {
        public:
            explicit Reader(Input& input) : Expression(input.type, input.varies), input_(input) {}

            const Value& evaluate() override {
                ++input_.reads;
                return input_.value;
            }

        private:
            Input& input_;
        };
        return std::make_unique<Reader>(*this);
    }
};

TEST(MysqlBinding, AColumnKeepsItsValuesBesideAParameter) {
    const auto keyFor = [](const schema::ColumnType& column, Comparison comparison,
                           const std::string& text) {
        Context context;
        Input own{typeOf(column)};
        Input parameter{textType, Varies::EachRun, text};
        ExpressionPtr left = own.expression();
        ExpressionPtr right = parameter.expression();
        const Expression* before = left.get();
        const Type type = must(makeComparable(left, right, context, comparison));
        return left.get() == before ? textOf(type, right->evaluate()) : "converted";
    };
    const schema::ColumnType date{.kind = schema::TypeKind::Date};
    const schema::ColumnType choice{.kind = schema::TypeKind::Enum, .choices = {"b", "a"}};
    EXPECT_EQ(keyFor({}, Comparison::Equal, "5"), "5");
    EXPECT_EQ(keyFor({}, Comparison::Less, "-5.5"), "-5");
    EXPECT_EQ(keyFor({}, Comparison::LessOrEqual, "-5.5"), "-6");
    EXPECT_EQ(keyFor(date, Comparison::GreaterOrEqual, "2020-01-02 10:00"), "2020-01-03");
    EXPECT_EQ(keyFor(date, Comparison::Greater, "2020-02-31"), "2020-02-29");
    EXPECT_EQ(keyFor(choice, Comparison::Equal, "a"), "a");
    EXPECT_EQ(keyFor(choice, Comparison::Less, "a"), "converted");
}

TEST(MysqlBinding, AListIsReadOnceARunAndItsSubjectOnceARow) {
    Context context;
    Input column{integerType};
    Input parameter{textType, Varies::EachRun, "2"};
    Expressions subject;
    subject.push_back(column.expression());
    Expressions list;
    list.push_back(parameter.expression());
    list.push_back(constant({integerType, Int128{3}}));
    const ExpressionPtr test = must(bindIn(std::move(subject), std::move(list), context));
    const auto matches = [&] {
        std::vector<int> found;
        ++context.runNumber;
        for (int i = 0; i < 5; ++i) {
            column.value = Int128{i};
            if (truthOf(test->evaluate()) == Truth::True) {
                found.push_back(i);
            }
        }
        return found;
    };
    EXPECT_EQ(parameter.reads, 0);
    EXPECT_THAT(matches(), testing::ElementsAre(2, 3));
    parameter.value = "4";
    EXPECT_THAT(matches(), testing::ElementsAre(3, 4));
    EXPECT_EQ(parameter.reads, 2);
    EXPECT_EQ(column.reads, 10);
}

} // namespace
} // namespace fernbench::mysql
