#include "harness/results/storage/allowance.h"

#include "engine/base/bytes.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/cbor_guard.h"
#include "harness/results/storage/packing.h"

#include <algorithm>

namespace fernbench::results {

Allowance::Allowance(std::uint64_t fileBytes)
    : totalBytes_(128 * mebibyte + 100 * fileBytes), leftBytes_(totalBytes_) {}

Status Allowance::spend(std::uint64_t bytes) {
    if (bytes > leftBytes_) {
        return invalid("it unpacks to more than {} MiB, the limit for its size",
                       totalBytes_ / mebibyte);
    }
    leftBytes_ -= bytes;
    return {};
}

Status Allowance::spendOnCbor(std::string_view bytes) {
    return spend(cborWeight(bytes, leftBytes_).value_or(0));
}

Status Allowance::spendOnTrial(std::string_view record, bool hasOperations) {
    ByteReader in(record);
    FB_TRY(spendOnCbor(in.sized()));
    FB_TRY(spend(courseWeight(in.sized(), leftBytes_)));
    FB_TRY(spend(shapesWeight(in.sized())));
    if (hasOperations) {
        // Most of that is freed again. What stays is paid for with the labels.
        const std::uint64_t whileRead = cborWeight(in.sized(), leftBytes_).value_or(0);
        FB_TRY(spend(whileRead));
        leftBytes_ += whileRead;
        FB_TRY(spend(2 * in.sized().size()));
    }
    // The frames of the replay stay packed, and one at a time is looked at.
    constexpr std::uint64_t frameBytes = 256;
    std::uint64_t heaviest = 0;
    while (!in.atEnd()) {
        in.fixed<double>();
        const std::string_view packed = in.sized();
        FB_TRY(spend(frameBytes + packed.size()));
        heaviest = std::max(heaviest, shapesWeight(packed));
    }
    return spend(heaviest);
}

Status Allowance::spendOnLabels(const Trial& trial) {
    std::uint64_t bytes = trial.summary.target.size();
    for (const auto& [name, value] : trial.summary.variation) {
        bytes += name.size() + value.size() + 2;
    }
    for (std::size_t i = 0; i < trial.summary.phases.size(); ++i) {
        FB_TRY(spend(trial.samplesOf(i).size() * (bytes + trial.summary.phases[i].name.size())));
    }
    for (const OperationSample& sample : trial.operationSamples) {
        const PhaseSummary* phase = trial.phase(sample.phase);
        const std::span<const OperationFigures> list = trial.operationsOf(sample.phase);
        if (phase != nullptr && sample.operation < list.size()) {
            FB_TRY(spend(bytes + phase->name.size() + list[sample.operation].group.size() +
                         std::min(list[sample.operation].name.size(), sampledNameLimit)));
        }
    }
    for (const auto& [index, list] : trial.operations) {
        constexpr std::uint64_t nodeBytes = 96;
        const PhaseSummary* phase = trial.phase(index);
        FB_TRY(spend(nodeBytes));
        for (const OperationFigures& one : list) {
            FB_TRY(spend(sizeof one + bytes + (phase != nullptr ? phase->name.size() : 0) +
                         one.name.size() + one.plan.size() +
                         nodeBytes * (one.errorsByNumber.size() + one.leftOutByReason.size())));
        }
    }
    return {};
}

} // namespace fernbench::results
