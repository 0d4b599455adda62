#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "runtime/declare.h"

// The body of every rt::Stub: it takes a function's arguments out of cells, and puts its result into one.
namespace headrace::rt {

/// The P at `site`, constructed anew unless it came from the same texts. Defined in runtime/prepared.h.
template <class P, class... Texts>
const P& prepare(Context& context, int32_t site, Texts... texts);

namespace stub {

struct Call {
  Context& context;
  Cell* cells;
  int32_t count;
};

/// For each kind of parameter: how many arguments it takes, and its value when they begin at `first`.
template <class T>
struct Parameter {
  static constexpr int32_t kArguments = 1;
  static T load(Call call, int32_t first) { return loadCell<T>(call.cells[first]); }
};

template <>
struct Parameter<Context&> {
  static constexpr int32_t kArguments = 0;
  static Context& load(Call call, int32_t /*first*/) { return call.context; }
};

template <>
struct Parameter<ResultType> {
  static constexpr int32_t kArguments = 0;
  static ResultType load(Call call, int32_t /*first*/) { return {call.cells->precision, call.cells->scale}; }
};

template <>
struct Parameter<const TypeInfo&> {
  static constexpr int32_t kArguments = 0;
  static const TypeInfo& load(Call call, int32_t /*first*/) { return *call.cells->type; }
};

template <class T>
struct Parameter<Variadic<T>> {
  static constexpr int32_t kArguments = 1;
  static Variadic<T> load(Call call, int32_t first) { return {call.cells + first, call.count + 1 - first}; }
};

template <class P, int Count, class Argument>
struct Parameter<Prepared<P, Count, Argument>> {
  static constexpr int32_t kArguments = Count;
  static Prepared<P, Count, Argument> load(Call call, int32_t first) {
    return Prepared<P, Count, Argument>(
        find(call.context, call.cells + first, std::make_index_sequence<Count>()));
  }

  template <size_t... Index>
  static const P& find(Context& context, const Cell* texts, std::index_sequence<Index...> /*indexes*/) {
    if ((texts[Index].constant && ...)) {
      if (const void* known = context.prepared(texts->site).get()) [[likely]] {
        return *static_cast<const P*>(known);
      }
    }
    return prepare<P>(context, texts->site, loadCell<Argument>(texts[Index])...);
  }
};

template <class T>
bool finish(Cell& result, const T& value) {
  storeCell(result, value);
  return true;
}

template <class T>
bool finish(Cell& result, const Fallible<T>& value) {
  storeCell(result, *value);
  return value.ok();
}

template <class Result, class... Parameters, size_t... Index>
bool run(Result (*function)(Parameters...), Call call, std::index_sequence<Index...> /*indexes*/) {
  [[maybe_unused]] constexpr auto kFirst = [] {
    std::array<int32_t, sizeof...(Index) + 1> first{1};
    ((first[Index + 1] = first[Index] + Parameter<Parameters>::kArguments), ...);
    return first;
  }();
  return finish(*call.cells, function(Parameter<Parameters>::load(call, kFirst[Index])...));
}

/// Naming the signature picks `function` from among its overloads.
template <class Result, class... Parameters>
bool call(std::type_identity_t<Result (*)(Parameters...)> function, Call call) {
  return run(function, call, std::index_sequence_for<Parameters...>());
}

}  // namespace stub
}  // namespace headrace::rt
