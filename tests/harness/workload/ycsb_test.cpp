// YCSB's property files, and the distributions that YCSB and sysbench pick rows by.
#include "harness/workload/generators/random.h"
#include "harness/workload/making/ycsb_profile.h"
#include "harness/workload/phase_stream.h"
#include "tests/support/expect.h"

#include <algorithm>
#include <map>

namespace fernbench::test {
namespace {

workload::Experiment ycsbExperiment(const std::string& properties) {
    return {{"w", {"run", "w"}, must(workload::profileForYcsb(properties, "w"))}};
}

/// What the reads of the main phase ask for, after a load of 1,000 rows.
struct YcsbReads {
    explicit YcsbReads(const std::string& properties) {
        const workload::Workload work = must(workload::prepare(ycsbExperiment(
            "recordcount=1000\noperationcount=20000\ninsertorder=ordered\nfieldcount=1\n"
            "fieldlength=1\nupdateproportion=0\n" +
            properties)));
        workload::RowNumbering numbers(1);
        numbers.byTable[0].next = 1000;
        const auto stream = must(workload::PhaseStream::open(work, 1, numbers));
        for (workload::Transaction one; must(stream->next(one));) {
            const workload::Statement& read = one.statements[0];
            if (!writes(read.step->action)) {
                ages.push_back(numbers.byTable[0].next - 1 -
                               std::stoull(std::get<std::string>(read.rows[0][0]).substr(4)));
                lengths.push_back(read.limit);
            }
        }
    }

    static double shareUnder(const std::vector<std::uint64_t>& all, std::uint64_t bound) {
        return static_cast<double>(
                   std::ranges::count_if(all, [&](std::uint64_t one) { return one < bound; })) /
               static_cast<double>(all.size());
    }

    std::vector<std::uint64_t> ages; ///< The newest row's is 0.
    std::vector<std::uint64_t> lengths;
};

TEST(Ycsb, AnExponentialPickFavoursTheNewestRows) {
    const YcsbReads usual("workload=core\nrequestdistribution=Exponential");
    // Draws past the oldest row are made again: 3% of them.
    EXPECT_NEAR(YcsbReads::shareUnder(usual.ages, 857), 0.95 / 0.9697, 0.005);
    EXPECT_NEAR(YcsbReads::shareUnder(usual.ages, 100), 0.295 / 0.9697, 0.015);
    EXPECT_LT(std::ranges::max(usual.ages), 1000U);

    const YcsbReads growing("requestdistribution=exponential\nexponential.frac=0.1\n"
                            "exponential.percentile=80\ninsertproportion=0.5");
    EXPECT_NEAR(YcsbReads::shareUnder(growing.ages, 100), 0.8, 0.015);
    EXPECT_THAT(errorOf(workload::profileForYcsb(
                    "requestdistribution=exponential\nexponential.percentile=100", "w")),
                HasSubstr("line 2: exponential.percentile"));
}

TEST(Ycsb, ScanLengthsFollowTheirDistribution) {
    const std::string scans = "readproportion=0\nscanproportion=1\n";
    EXPECT_NEAR(YcsbReads::shareUnder(YcsbReads(scans).lengths, 11), 0.01, 0.005);
    EXPECT_NEAR(YcsbReads::shareUnder(
                    YcsbReads(scans + "scanlengthdistribution = \\\n  zipfian").lengths, 11),
                0.383, 0.02);
}

TEST(Ycsb, ACountAndATimeAreBothLimits) {
    workload::Experiment experiment = ycsbExperiment(
        "recordcount=200\noperationcount=2000000000\nmaxexecutiontime=2\ninsertproportion=1");
    const workload::Workload both = must(workload::prepare(experiment));
    EXPECT_EQ(both.profile.phases[1].rows, 2'000'000'000U);
    EXPECT_EQ(both.profile.phases[1].duration, std::chrono::seconds(2));
    EXPECT_THAT(both.profile.notes, testing::IsEmpty());
    EXPECT_EQ(both.plannedRows(0), 200U);

    experiment.rows = "1000";
    const workload::Profile sized = must(workload::prepare(experiment)).profile;
    EXPECT_EQ(sized.phases[0].rows, 200U);
    EXPECT_EQ(sized.phases[1].duration, std::nullopt);
}

// The figures are those of two million draws by sysbench 1.0.20, from 1 to 1,000 and to 10,000.
TEST(SpecialPick, HasTheDistributionOfSysbench) {
    constexpr int draws = 200'000;
    workload::Random random(1);
    std::map<std::uint64_t, double> ofThousand;
    std::map<std::uint64_t, double> byFortieth;
    for (int draw = 0; draw < draws; ++draw) {
        ofThousand[random.special(1000) + 1] += 1.0 / draws;
        byFortieth[random.special(10'000) / 250] += 1.0 / draws;
    }
    for (const auto& [id, share] : std::map<std::uint64_t, double>{
             {497, 0.0012}, {498, 0.0691}, {502, 0.0923}, {506, 0.0463}, {507, 0.0012}}) {
        EXPECT_NEAR(ofThousand[id], share, 0.003) << id;
    }
    for (const auto& [part, share] : std::map<std::uint64_t, double>{
             {2, 0}, {13, 0.0046}, {17, 0.0225}, {19, 0.2789}, {20, 0.5292}, {24, 0.0123}}) {
        EXPECT_NEAR(byFortieth[part], share, 0.004) << part;
    }
    EXPECT_EQ(random.special(1), 0U);
}

TEST(SpecialPick, TheReadWriteProfileDrawsKAsSysbenchDoesAndAddsOne) {
    const workload::Workload work = must(workload::prepare(
        {.profile = must(workload::findProfile("oltp-read-write")), .rows = "40"}));
    workload::RowNumbering numbers(1);
    workload::Transaction one;
    must(must(workload::PhaseStream::open(work, 0, numbers))->next(one));
    const auto isHot = [](const schema::Row& row) {
        return std::get<Int128>(row[1]) >= 990 && std::get<Int128>(row[1]) <= 1011;
    };
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(one.statements[0].rows, isHot)), 760, 50);

    must(must(workload::PhaseStream::open(work, 1, numbers))->next(one));
    EXPECT_TRUE(one.statements.at(14).rows.at(0)[1] == schema::Value(Int128{1}));
}

} // namespace
} // namespace fernbench::test
