#include "runtime/functions/comparison.h"

#include <algorithm>

namespace headrace::rt {
namespace {

int orderOfLists(const List& left, const List& right) {
  for (size_t index = 0; index < std::min(left.items(), right.items()); ++index) {
    const std::optional<Any> first = left.item(index);
    const std::optional<Any> second = right.item(index);
    const int order =
        first && second ? orderOf(*first, *second) : int{first.has_value()} - int{second.has_value()};
    if (order != 0) return order;
  }
  return int{left.items() > right.items()} - int{left.items() < right.items()};
}

}  // namespace

int orderOf(Any left, Any right) {
  return visit(left, [&]<class T>(const T& first) {
    const T second = right.as<T>();
    if constexpr (Nested<T>) {
      return orderOfLists(first, second);
    } else {
      return comesBefore(first, second) ? -1 : int{comesBefore(second, first)};
    }
  });
}

}  // namespace headrace::rt
