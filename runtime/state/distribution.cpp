// A treap whose priorities are the hashes of the nodes' places, and whose nodes count the occurrences below.
#include "runtime/state/distribution.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "runtime/state/hash.h"
#include "runtime/state/sort_key.h"
#include "runtime/values/collection_builder.h"

namespace headrace::rt {
namespace {

constexpr uint32_t kMostWaiting = 1U << 27;

struct Node {
  double number;
  int64_t frequency;
  int64_t total;  // of this node and all below it
  Offset children[2];
};

const Node& read(const PageHeap& heap, Offset node) {
  return *reinterpret_cast<const Node*>(heap.read(node));
}
Node& write(PageHeap& heap, Offset node) {
  return *reinterpret_cast<Node*>(heap.write(node, 0, sizeof(Node)));
}
int64_t totalOf(const PageHeap& heap, Offset node) { return node == 0 ? 0 : read(heap, node).total; }
int64_t orderOf(double number) { return orderOfDouble(std::bit_cast<int64_t>(number)); }
bool belongsAbove(Offset one, Offset other) { return hashWord(0, one) > hashWord(0, other); }

Offset withChild(PageHeap& heap, Offset parent, int side, Offset child) {
  Node& node = write(heap, parent);
  node.children[side] = child;
  node.total = node.frequency + totalOf(heap, node.children[0]) + totalOf(heap, node.children[1]);
  return parent;
}

Offset joined(PageHeap& heap, Offset left, Offset right) {
  if (left == 0 || right == 0) return left | right;
  return belongsAbove(left, right)
             ? withChild(heap, left, 1, joined(heap, read(heap, left).children[1], right))
             : withChild(heap, right, 0, joined(heap, left, read(heap, right).children[0]));
}

/// Gives the subtree's new root. `change` becomes what was really added, since no frequency goes below zero.
Offset added(PageHeap& heap, Offset at, double number, int64_t& change) {
  if (at == 0) {
    if ((change = std::max<int64_t>(change, 0)) == 0) return 0;
    at = heap.allocate(sizeof(Node));
    write(heap, at) = {number, change, change, {}};
    return at;
  }
  Node& node = write(heap, at);
  if (orderOf(number) == orderOf(node.number)) {
    change = std::max(change, -node.frequency);
    node.total += change;
    if ((node.frequency += change) > 0) return at;
    const Offset rest = joined(heap, node.children[0], node.children[1]);
    heap.release(at, sizeof(Node));
    return rest;
  }
  const int side = orderOf(number) > orderOf(node.number) ? 1 : 0;
  const Offset child = added(heap, node.children[side], number, change);
  node.total += change;
  if (std::exchange(node.children[side], child) == child || child == 0 || !belongsAbove(child, at)) return at;
  return withChild(heap, child, 1 - side, withChild(heap, at, side, read(heap, child).children[1 - side]));
}

/// The number at a position from 1, which may be a little past the end.
double numberAt(const PageHeap& heap, Offset root, double position) {
  const int64_t total = totalOf(heap, root);
  int64_t before = position < static_cast<double>(total) ? static_cast<int64_t>(position) - 1 : total - 1;
  for (const Node* node = &read(heap, root);;) {
    const int64_t left = totalOf(heap, node->children[0]);
    if (before >= left && before - left < node->frequency) return node->number;
    const int side = before < left ? 0 : 1;
    if (side == 1) before -= left + node->frequency;
    node = &read(heap, node->children[side]);
  }
}

/// As orderOf gives them.
std::span<int64_t> waitingIn(PageHeap& heap, const Distribution& numbers) {
  if (numbers.waiting == 0) return {};
  return {reinterpret_cast<int64_t*>(heap.write(numbers.array, 0, numbers.waiting * sizeof(int64_t))),
          numbers.waiting};
}
double numberOf(int64_t order) { return std::bit_cast<double>(order < 0 ? order ^ INT64_MAX : order); }

void releaseArray(PageHeap& heap, Distribution& numbers) {
  if (numbers.capacity != 0) heap.release(numbers.array, numbers.capacity * sizeof(int64_t));
  numbers.waiting = numbers.capacity = 0;
}

void addWaiting(PageHeap& heap, Distribution& numbers, double number) {
  if (numbers.waiting == numbers.capacity) {
    const std::span<int64_t> old = waitingIn(heap, numbers);
    const auto capacity = std::max<uint32_t>(2 * old.size(), 4);
    const Offset array = heap.allocate(capacity * sizeof(int64_t));
    std::ranges::copy(old, reinterpret_cast<int64_t*>(heap.write(array, 0, capacity * sizeof(int64_t))));
    releaseArray(heap, numbers);
    numbers = {numbers.root, static_cast<uint32_t>(old.size()), array, capacity, numbers.asked};
  }
  *reinterpret_cast<int64_t*>(
      heap.write(numbers.array, numbers.waiting++ * sizeof(int64_t), sizeof(int64_t))) = orderOf(number);
}

void plantWaiting(PageHeap& heap, Distribution& numbers) {
  for (const int64_t order : waitingIn(heap, numbers)) {
    int64_t one = 1;
    numbers.root = added(heap, numbers.root, numberOf(order), one);
  }
  releaseArray(heap, numbers);
}

int64_t countOf(const PageHeap& heap, const Distribution& numbers) {
  return totalOf(heap, numbers.root) + numbers.waiting;
}

/// The same as numberAt, where all the numbers wait.
double selected(std::span<int64_t> orders, double position) {
  const auto place =
      orders.begin() + std::min<int64_t>(static_cast<int64_t>(position), std::ssize(orders)) - 1;
  std::ranges::nth_element(orders, place);
  return numberOf(*place);
}

}  // namespace

Fallible<bool> addOccurrences(Context& context, KeyGroup& group, Distribution& numbers, double number,
                              int64_t frequency) {
  if (frequency > INT64_MAX - countOf(group.heap, numbers))
    return context.fail("the frequencies of PERCENTILE add up to more than a BIGINT holds");
  if (frequency == 1 && !numbers.asked && numbers.waiting < kMostWaiting)
    return addWaiting(group.heap, numbers, number), true;
  if (frequency < 0) plantWaiting(group.heap, numbers);
  numbers.root = added(group.heap, numbers.root, number, frequency);
  return true;
}

Fallible<bool> mergeOccurrences(Context& context, KeyGroup& group, Distribution& into,
                                const Distribution& from) {
  for (const int64_t order : waitingIn(group.heap, from)) {
    if (!addOccurrences(context, group, into, numberOf(order), 1).ok()) return Failure{};
  }
  if (from.root == 0) return true;
  const Node node = read(group.heap, from.root);
  if (!addOccurrences(context, group, into, node.number, node.frequency).ok() ||
      !mergeOccurrences(context, group, into, {.root = node.children[0]}).ok())
    return Failure{};
  return mergeOccurrences(context, group, into, {.root = node.children[1]});
}

void releaseOccurrences(KeyGroup& group, Distribution& numbers) {
  releaseArray(group.heap, numbers);
  if (numbers.root != 0) {
    for (const Offset child : read(group.heap, numbers.root).children) {
      Distribution below{.root = child};
      releaseOccurrences(group, below);
    }
    group.heap.release(numbers.root, sizeof(Node));
  }
  numbers = {};
}

Fallible<std::optional<Array>> percentiles(Context& context, const TypeInfo& type, KeyGroup& group,
                                           Distribution& numbers, Array fractions) {
  const int64_t count = countOf(group.heap, numbers);
  if (count == 0 || fractions.count() == 0) return std::optional<Array>();
  if (numbers.asked || numbers.root != 0) plantWaiting(group.heap, numbers);
  numbers.asked = true;
  const auto at = [&](double position) {
    return numbers.root != 0 ? numberAt(group.heap, numbers.root, position)
                             : selected(waitingIn(group.heap, numbers), position);
  };
  ListBuilder results(context.arena);
  for (size_t index = 0; index < fractions.count(); ++index) {
    const std::optional<Any> given = fractions[index];
    if (!given) return context.fail("a fraction of PERCENTILE cannot be NULL");
    const auto fraction = given->as<double>();
    if (std::isnan(fraction) || fraction < 0 || fraction > 1)
      return context.fail(fmt::format("a fraction of PERCENTILE must be from 0 to 1, not {}", fraction));
    const double position = fraction * static_cast<double>(count - 1) + 1;
    const double below = std::floor(position), above = std::ceil(position);
    const double low = at(below), high = at(above);
    results.add(orderOf(low) == orderOf(high) ? low : (above - position) * low + (position - below) * high);
  }
  return std::optional(results.finish<Array>(type));
}

}  // namespace headrace::rt
