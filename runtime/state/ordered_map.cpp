// A B+ tree that counts the items below each child. Nodes grow from two slots, since most maps are tiny, and
// go when they are empty rather than being merged.
#include "runtime/state/ordered_map.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/state/sort_key.h"

namespace headrace::rt {
namespace {

// The payload and then the key follow it.
struct Item {
  uint32_t payloadBytes;
  uint32_t keyBytes;
};

const Item& itemAt(const PageHeap& heap, Offset item) {
  return *reinterpret_cast<const Item*>(heap.read(item));
}

std::string_view keyOf(const PageHeap& heap, Offset item) {
  const Item& header = itemAt(heap, item);
  return {heap.read(item) + sizeof(Item) + header.payloadBytes, header.keyBytes};
}

bool precedes(std::string_view key, std::string_view other) {
  return compareKeys(key.data(), key.size(), other.data(), other.size()) < 0;
}

// As the key was written, a moment ago. See mergeNumberKey.
void copyWords(char* out, std::string_view key) {
  for (size_t at = 0; at < key.size(); at += 8) {
    uint64_t word = loadWord(key.data() + at);
    asm("" : "+r"(word));
    storeWord(out + at, word);
  }
}

Offset makeItem(PageHeap& heap, std::string_view key, uint32_t payloadBytes) {
  payloadBytes = (payloadBytes + 7) / 8 * 8;
  const size_t size = sizeof(Item) + payloadBytes + key.size();
  const Offset item = heap.allocate(size, sizeof(Item) + payloadBytes);
  char* bytes = heap.write(item, 0, size);
  *reinterpret_cast<Item*>(bytes) = {payloadBytes, static_cast<uint32_t>(key.size())};
  std::memset(bytes + sizeof(Item), 0, payloadBytes);
  copyWords(bytes + sizeof(Item) + payloadBytes, key);
  return item;
}

// A key's first bytes as a number, which settles most comparisons without a look at the item.
struct [[gnu::packed]] Prefix {
  uint64_t high;
  uint64_t low;

  explicit Prefix(std::string_view key) : high(wordOfKey(key, 0)), low(wordOfKey(key, 8)) {}
  unsigned __int128 value() const { return static_cast<unsigned __int128>(high) << 64 | low; }
};

// In a leaf, an item. Above, a child with its first item and its count of items.
struct Slot {
  Prefix prefix;
  Offset item;
  Offset child;
  uint32_t count;
};

struct Node {
  static constexpr uint32_t kLeastSlots = 2;
  static constexpr uint32_t kMostSlots = 32;

  uint32_t size;
  uint32_t capacity;

  static size_t bytes(uint32_t capacity) { return sizeof(Node) + capacity * sizeof(Slot); }
  std::span<Slot> slots() { return {reinterpret_cast<Slot*>(this + 1), size}; }
  std::span<const Slot> slots() const { return {reinterpret_cast<const Slot*>(this + 1), size}; }
  bool isLeaf() const { return slots().front().child == 0; }

  // The slot that holds the item of a rank, which becomes its rank within that slot.
  size_t find(size_t& rank) const {
    if (isLeaf()) return std::exchange(rank, 0);
    size_t index = 0;
    while (index + 1 < size && rank >= slots()[index].count) rank -= slots()[index++].count;
    return index;
  }
};

const Node& nodeAt(const PageHeap& heap, Offset node) {
  return *reinterpret_cast<const Node*>(heap.read(node));
}

Offset itemOfRank(const PageHeap& heap, Offset at, size_t rank) {
  for (;;) {
    const Node& node = nodeAt(heap, at);
    const Slot& slot = node.slots()[node.find(rank)];
    if (rank == 0) return slot.item;
    at = slot.child;
  }
}

class Tree {
 public:
  explicit Tree(PageHeap& heap) : heap_(heap) {}

  // Each of these gives the new root.
  Offset insert(Offset root, size_t rank, const Slot& added) {
    if (root == 0) return make(Node::kLeastSlots, {&added, 1});
    const auto [left, right] = insertBelow(root, rank, added);
    if (right == 0) return left;
    const Slot both[] = {summary(left), summary(right)};
    return make(Node::kLeastSlots, both);
  }

  Offset erase(Offset root, size_t rank) {
    root = eraseBelow(root, rank);
    while (root != 0 && nodeAt(heap_, root).size == 1 && !nodeAt(heap_, root).isLeaf()) {
      release(std::exchange(root, nodeAt(heap_, root).slots().front().child));
    }
    return root;
  }

 private:
  // A node, which may have moved, and the sibling that split from it, if any.
  struct Grown {
    Offset node;
    Offset sibling = 0;
  };

  Node& write(Offset node, uint32_t capacity) {
    return *reinterpret_cast<Node*>(heap_.write(node, 0, Node::bytes(capacity)));
  }
  Node& write(Offset node) { return write(node, nodeAt(heap_, node).capacity); }
  void release(Offset node) { heap_.release(node, Node::bytes(nodeAt(heap_, node).capacity)); }

  Offset make(uint32_t capacity, std::span<const Slot> slots) {
    const Offset made = heap_.allocate(Node::bytes(capacity));
    Node& node = write(made, capacity) = {static_cast<uint32_t>(slots.size()), capacity};
    std::ranges::copy(slots, node.slots().begin());
    return made;
  }

  Slot summary(Offset child) const {
    const std::span<const Slot> slots = nodeAt(heap_, child).slots();
    Slot whole{slots.front().prefix, slots.front().item, child, 0};
    for (const Slot& slot : slots) whole.count += slot.count;
    return whole;
  }

  Grown place(Offset at, size_t index, const Slot& added) {
    Node& node = write(at);
    if (node.size < node.capacity) {
      ++node.size;
      std::shift_right(node.slots().begin() + index, node.slots().end(), 1);
      node.slots()[index] = added;
      return {at};
    }
    if (node.capacity < Node::kMostSlots) {
      const Offset larger = make(2 * node.capacity, node.slots());
      release(at);
      return place(larger, index, added);
    }
    const Offset sibling = make(node.capacity, node.slots().subspan(node.size / 2));
    node.size /= 2;
    index <= node.size ? place(at, index, added) : place(sibling, index - node.size, added);
    return {at, sibling};
  }

  Grown insertBelow(Offset at, size_t rank, const Slot& added) {
    Node& node = write(at);
    const size_t index = node.find(rank);
    if (node.isLeaf()) return place(at, index, added);
    const auto [child, sibling] = insertBelow(node.slots()[index].child, rank, added);
    node.slots()[index] = summary(child);
    return sibling == 0 ? Grown{at} : place(at, index + 1, summary(sibling));
  }

  // Gives zero when that has emptied the node.
  Offset eraseBelow(Offset at, size_t rank) {
    Node& node = write(at);
    const size_t index = node.find(rank);
    Slot& slot = node.slots()[index];
    if (node.isLeaf()) {
      const Item& item = itemAt(heap_, slot.item);
      heap_.release(slot.item, sizeof(Item) + item.payloadBytes + item.keyBytes);
    } else if (eraseBelow(slot.child, rank) != 0) {
      slot = summary(slot.child);
      return at;
    }
    std::shift_left(node.slots().begin() + index, node.slots().end(), 1);
    if (--node.size != 0) return at;
    release(at);
    return 0;
  }

  PageHeap& heap_;
};

}  // namespace

size_t orderedRank(const KeyGroup& group, const OrderedMap& map, const char* key, size_t keyBytes) {
  const std::string_view wanted(key, keyBytes);
  const unsigned __int128 prefix = Prefix(wanted).value();
  const auto isLess = [&](const Slot& slot) {
    return slot.prefix.value() != prefix ? slot.prefix.value() < prefix
                                         : precedes(keyOf(group.heap, slot.item), wanted);
  };
  size_t rank = 0;
  for (Offset at = map.root; at != 0;) {
    const Node& node = nodeAt(group.heap, at);
    const std::span<const Slot> slots = node.slots();
    // Most of what a Top-N sees comes after all that it has kept.
    const size_t less =
        isLess(slots.back()) ? slots.size() : std::ranges::partition_point(slots, isLess) - slots.begin();
    if (less == 0 || node.isLeaf()) return rank + less;
    for (const Slot& slot : slots.first(less - 1)) rank += slot.count;
    at = slots[less - 1].child;
  }
  return rank;
}

char* orderedAt(KeyGroup& group, const OrderedMap& map, size_t rank) {
  return itemPayload(group, itemOfRank(group.heap, map.root, rank));
}

Offset orderedItem(const KeyGroup& group, const OrderedMap& map, size_t rank) {
  return itemOfRank(group.heap, map.root, rank);
}

uint64_t orderedKeyBeginning(const KeyGroup& group, const OrderedMap& map, size_t rank) {
  return wordOfKey(keyOf(group.heap, itemOfRank(group.heap, map.root, rank)), 0);
}

bool orderedStartsWith(const KeyGroup& group, const OrderedMap& map, size_t rank, const char* key,
                       size_t keyBytes) {
  return rank < map.size &&
         keyOf(group.heap, itemOfRank(group.heap, map.root, rank)).starts_with({key, keyBytes});
}

char* orderedInsert(KeyGroup& group, OrderedMap& map, size_t rank, const char* key, size_t keyBytes,
                    uint32_t payloadBytes) {
  const Offset item = makeItem(group.heap, {key, keyBytes}, payloadBytes);
  map = {Tree(group.heap).insert(map.root, rank, {Prefix({key, keyBytes}), item, 0, 1}), map.size + 1};
  return itemPayload(group, item);
}

void orderedErase(KeyGroup& group, OrderedMap& map, size_t rank) {
  map = {Tree(group.heap).erase(map.root, rank), map.size - 1};
}

char* appendItem(KeyGroup& group, const char* key, size_t keyBytes, uint32_t payloadBytes) {
  return itemPayload(group, group.arrivals.emplace_back(makeItem(group.heap, {key, keyBytes}, payloadBytes)));
}

char* itemPayload(KeyGroup& group, Offset item) { return group.heap.write(item) + sizeof(Item); }

std::string_view itemKey(const KeyGroup& group, Offset item) { return keyOf(group.heap, item); }

}  // namespace headrace::rt
