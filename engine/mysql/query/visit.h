// A borrowed callback, which costs no allocation.
#pragma once

#include <concepts>
#include <type_traits>

namespace fernbench::mysql {

/// Rows are pushed through these. One returns false to end the loop that calls it: because it has
/// enough, or because the statement has failed.
template <typename... Arguments>
class Visit {
public:
    template <typename Callable>
        requires(!std::same_as<Callable, Visit>)
    Visit(const Callable& callable)
        : callable_(&callable), call_([](const void* self, Arguments... arguments) -> bool {
              return (*static_cast<const Callable*>(self))(arguments...);
          }) {}

    bool operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

private:
    const void* callable_;
    bool (*call_)(const void*, Arguments...);
};

} // namespace fernbench::mysql
