#include "harness/targets/api/range_reading.h"

namespace fernbench::targets {

std::uint64_t reduce(workload::Reduction reduction, const schema::ColumnType& type,
                     std::vector<schema::Value>& values) {
    if (reduction == workload::Reduction::Sum) {
        std::erase_if(values, schema::isNull);
        for (std::size_t i = 1; i < values.size(); ++i) {
            values[0] = applyChange(type, schema::Change::Add, values[0], values[i]);
        }
        return 1;
    }
    std::ranges::sort(values);
    return reduction == workload::Reduction::Sort
               ? values.size()
               : values.size() - std::ranges::unique(values).size();
}

} // namespace fernbench::targets
