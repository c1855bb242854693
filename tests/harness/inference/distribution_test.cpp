// Samples are drawn from known generators, and the generators must be found again.
#include "engine/base/text.h"
#include "harness/inference/distribution.h"
#include "harness/workload/generators/expression.h"
#include "tests/support/expect.h"

#include <numeric>
#include <set>

namespace fernbench::test {
namespace {

using testing::StartsWith;

constexpr inference::Extent tenThousandRows{10'000, inference::ampleScale};

std::vector<double> sampleFrom(const std::string& generator, Int128 scale = 1) {
    const auto resolve = [&](const std::string&) -> Result<workload::Expression> {
        return workload::WholeExpression(workload::Constant<Int128>{scale});
    };
    const auto number = must(asReal(must(workload::compileExpression(generator, resolve))));
    std::vector<double> sample;
    for (std::uint64_t row = 0; row < 4000; ++row) {
        workload::Draw draw{checksum(generator), row};
        sample.push_back(number(draw));
    }
    return sample;
}

std::string keysLike(const std::string& generator) {
    return inference::drawLike(sampleFrom(generator), tenThousandRows, 1);
}

double lastArgumentOf(const std::string& call) {
    return std::stod(call.substr(call.rfind(',') + 1));
}

double shareBetween(const std::vector<double>& sample, double least, double most) {
    const auto inside =
        std::ranges::count_if(sample, [&](double one) { return one >= least && one <= most; });
    return static_cast<double>(inside) / static_cast<double>(sample.size());
}

double distinctOf(const std::vector<double>& sample) {
    return static_cast<double>(std::set<double>(sample.begin(), sample.end()).size());
}

TEST(InferredDistribution, NamedOnesAreRecoveredWithTheirShapes) {
    EXPECT_EQ(keysLike("uniform(0, 9999)"), "uniform(1, 10000 * scale)");
    EXPECT_EQ(keysLike("special(0, 9999)"), "special(1, 10000 * scale)");
    EXPECT_EQ(keysLike("41"), "42");
    for (const auto& [name, shape] :
         {std::pair("zipfian", 0.7), std::pair("zipfian", 1.3), std::pair("pareto", 7.2)}) {
        const std::string found = keysLike(fmt::format("{}(0, 9999, {})", name, shape));
        EXPECT_THAT(found, StartsWith(name + "(1, 10000 * scale, "s));
        EXPECT_NEAR(lastArgumentOf(found), shape, 0.07 * shape);
    }
    EXPECT_THAT(keysLike("9999 - zipfian(0, 9999)"), StartsWith("10000 * scale - zipfian(0, "));
}

TEST(InferredDistribution, AHotSpotKeepsItsShareAndItsPlaceAtAnyScale) {
    const std::string found = keysLike("weighted(80, uniform(2000, 2499), 20, uniform(0, 9999))");
    EXPECT_NEAR(shareBetween(sampleFrom(found), 2001, 2500), 0.81, 0.04) << found;
    const std::vector<double> larger = sampleFrom(found, 10);
    EXPECT_NEAR(shareBetween(larger, 20'001, 25'000), 0.81, 0.04) << found;
    EXPECT_EQ(shareBetween(larger, 1, 100'000), 1);
    EXPECT_GT(std::ranges::max(larger), 90'000);
}

TEST(InferredDistribution, HotKeysAllOverTheRangeRepeatAsOften) {
    for (const char* generator :
         {"hash(zipfian(0, 9999)) % 10000", "hash(uniform(0, 49)) % 10000",
          "hash(weighted(70, uniform(0, 99), 30, uniform(0, 9999))) % 10000"}) {
        const std::string found = keysLike(generator);
        EXPECT_NEAR(distinctOf(sampleFrom(found)) / distinctOf(sampleFrom(generator)), 1, 0.2)
            << generator << " gave " << found;
    }
}

TEST(InferredDistribution, RisingKeysGoOnRising) {
    std::vector<double> turns(4000);
    std::iota(turns.begin(), turns.end(), 0);
    EXPECT_EQ(inference::drawInTurn(sampleFrom("2 * row"), turns, tenThousandRows, 1),
              "(row * 2) % (10000 * scale) + 1");
}

TEST(InferredDistribution, AmountsKeepTheirRangesChoicesAndDecimals) {
    EXPECT_EQ(inference::drawNumbersLike(sampleFrom("uniform(1, 500)")), "uniform(1, 500)");
    EXPECT_EQ(inference::drawNumbersLike(sampleFrom("uniform(100, 299) / 100"), 2),
              "uniform(100, 299) / 100");
    const std::vector<double> chosen =
        sampleFrom(inference::drawNumbersLike(sampleFrom("weighted(70, 10, 25, 20, 5, 50)")));
    EXPECT_EQ(distinctOf(chosen), 3);
    EXPECT_NEAR(shareBetween(chosen, 10, 10), 0.7, 0.04);
    EXPECT_NEAR(shareBetween(chosen, 50, 50), 0.05, 0.02);
}

TEST(InferredDistribution, LongNumbersLoseAllButTheirFirstDigits) {
    EXPECT_EQ(inference::drawNumbersLike({4111222233334444, 4111222233334444}), "4111000000000000");
    const std::string found =
        inference::drawNumbersLike(sampleFrom("uniform(123456789, 987654321)"));
    EXPECT_EQ(shareBetween(sampleFrom(found), 123'400'000, 987'700'000), 1) << found;
    EXPECT_GT(distinctOf(sampleFrom(found)), 3990);
}

} // namespace
} // namespace fernbench::test
