#include "harness/trial/mix_operations.h"

#include "harness/import/query_log/fingerprint.h"

#include <map>

namespace fernbench::run {
namespace {

void listGroupOperations(const workload::Profile& profile, const workload::Group& group,
                         const std::string& label, MixOperations& all) {
    using Kind = results::OperationFigures::Kind;
    std::vector<OperationPlaces>& places = all.places.emplace_back(profile.operations.size());
    double weights = 0;
    for (const workload::Share& share : group.mix) {
        weights += share.weight;
    }
    for (const workload::Share& share : group.mix) {
        places[share.operation].whole = all.list.size();
        all.list.push_back({.name = profile.operations[share.operation].name,
                            .group = label,
                            .weight = share.weight / weights});
    }
    std::map<std::string, std::size_t> classes;
    for (const workload::Share& share : group.mix) {
        for (const workload::OwnStatement* statement :
             profile.operations[share.operation].sql.statements()) {
            if (statement->rollsBack) {
                continue;
            }
            std::string name = workload::fingerprintOf(statement->text);
            if (classes.size() >= results::operationLimit && !classes.contains(name)) {
                name = results::otherClasses;
            }
            const auto [known, isNew] = classes.emplace(name, all.list.size());
            if (isNew) {
                all.list.push_back({.kind = Kind::Class, .name = name, .group = label});
            }
            all.list[known->second].weight += share.weight / weights;
            places[share.operation].statements[statement] = known->second;
        }
    }
}

} // namespace

MixOperations mixOperationsOf(const workload::Profile& profile, const workload::Phase& phase) {
    MixOperations all;
    for (const workload::Group* group : phase.groups()) {
        const std::string& label = group->label.empty() ? phase.name : group->label;
        listGroupOperations(profile, *group, all.places.empty() ? "" : label, all);
    }
    return all;
}

} // namespace fernbench::run
