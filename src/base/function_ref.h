#pragma once

#include <type_traits>
#include <utility>

namespace mixdown {

template <typename Signature>
class FunctionRef;

/// A callable parameter that, unlike std::function, never allocates. It must not outlive the call it is passed to.
template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <typename Callable>
    FunctionRef(const Callable& callable)
        : callable_(static_cast<const void*>(std::addressof(callable))),
          // NOLINTNEXTLINE(performance-unnecessary-value-param): they are passed as the signature has them
          call_([](const void* target, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(callable_, std::forward<Arguments>(arguments)...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

}  // namespace mixdown
