#include "engine/mysql/system/inner/variable.h"

#include <algorithm>

namespace fernbench::mysql::system {
namespace {

/// `place` gives the option, among options that may be constant.
template <typename Place>
Variable readOnlyOption(std::string_view name, Variable::Shape shape, Place place) {
    return {name, shape, Variable::Reach::Global,
            [=](const VariableSource& from) { return Value(Int128{place(from.options)}); }};
}

/// The store says what is out of its range.
template <typename Place>
Variable numberOption(std::string_view name, Place place) {
    Variable variable = readOnlyOption(name, Variable::Shape::Number, place);
    using Number = std::remove_reference_t<decltype(place(std::declval<ft::Options&>()))>;
    variable.most = std::numeric_limits<Number>::max();
    variable.set = [=](const Value& value, VariableDraft& draft) {
        place(draft.options) = static_cast<Number>(std::get<Int128>(value));
        return Status();
    };
    return variable;
}

/// `choices` are in the order of the option's enumeration.
template <typename Place>
Variable choiceOption(std::string_view name, const std::vector<std::string_view>& choices,
                      Place place) {
    return {.name = name,
            .reach = Variable::Reach::Global,
            .read = [=](const VariableSource& from) -> Value {
                return std::string(choices[static_cast<std::size_t>(place(from.options))]);
            },
            .set =
                [=](const Value& value, VariableDraft& draft) {
                    auto& option = place(draft.options);
                    option = static_cast<std::remove_reference_t<decltype(option)>>(
                        std::ranges::find(choices, std::get<std::string>(value)) - choices.begin());
                    return Status();
                },
            .choices = choices};
}

Variable secondsOption(std::string_view name, Duration ft::Options::* field) {
    return {
        .name = name,
        .shape = Variable::Shape::Real,
        .reach = Variable::Reach::Global,
        .read = [=](const VariableSource& from) -> Value { return toSeconds(from.options.*field); },
        .set =
            [=](const Value& value, VariableDraft& draft) {
                draft.options.*field = fromSeconds(std::get<double>(value));
                return Status();
            },
        .most = INT32_MAX};
}

} // namespace

std::vector<Variable> engineVariables() {
    using enum Variable::Shape;
    const auto fixed = [](std::string_view name, auto field, Variable::Shape shape = Number) {
        return readOnlyOption(name, shape, [=](const ft::Options& all) { return all.*field; });
    };
    return {
        numberOption("fernbench_memory", [](auto& all) -> auto& { return all.memoryBytes; }),
        numberOption("fernbench_log_limit", [](auto& all) -> auto& { return all.logLimitBytes; }),
        numberOption("fernbench_compression_level",
                     [](auto& all) -> auto& { return all.compression.level; }),
        choiceOption("fernbench_compression", {"none", "lz4", "zstd", "zlib", "lzma"},
                     [](auto& all) -> auto& { return all.compression.codec; }),
        choiceOption("fernbench_durability", {"commit", "1s", "none"},
                     [](auto& all) -> auto& { return all.durability; }),
        choiceOption("fernbench_checkpoint_pacing", {"paced", "eager", "blocking"},
                     [](auto& all) -> auto& { return all.pacing; }),
        secondsOption("fernbench_checkpoint_interval", &ft::Options::checkpointInterval),
        secondsOption("fernbench_recovery_target", &ft::Options::recoveryTarget),
        fixed("fernbench_node_size", &ft::Options::nodeBytes),
        fixed("fernbench_leaf_size", &ft::Options::leafBytes),
        fixed("fernbench_block_size", &ft::Options::blockBytes),
        fixed("fernbench_fanout", &ft::Options::fanout),
        fixed("fernbench_flush_threads", &ft::Options::flushThreads),
        fixed("fernbench_direct_io", &ft::Options::directIo, Switch),
    };
}

} // namespace fernbench::mysql::system
