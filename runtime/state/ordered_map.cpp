#include "runtime/state/ordered_map.h"

#include <string_view>

#include "runtime/state/hash.h"

namespace headrace::rt {
namespace {

// A node of a treap whose priorities are hashes of the keys. Its payload and then its key follow it.
struct Node {
  Offset children[2];
  uint32_t priority;
  uint32_t keyBytes;
};

class Treap {
 public:
  Treap(PageHeap& heap, std::string_view key, uint32_t payloadBytes)
      : heap_(heap), key_(key), payloadBytes_(payloadBytes) {}

  Offset find(Offset at) const {
    while (at != 0) {
      const int order = compareWith(at);
      if (order == 0) break;
      at = read(at).children[order > 0];
    }
    return at;
  }

  Offset makeNode() {
    const Offset at = heap_.allocate(nodeBytes());
    std::memset(heap_.write(at), 0, keyOffset());
    key_.copy(heap_.write(at) + keyOffset(), key_.size());
    write(at).priority = hashLongText(0, key_.data(), key_.size());
    write(at).keyBytes = key_.size();
    return at;
  }

  // Each of these gives the subtree's new root.
  Offset insert(Offset at, Offset added) {
    if (at == 0) return added;
    const bool side = compareWith(at) > 0;
    const Offset child = insert(read(at).children[side], added);
    if (read(child).priority <= read(at).priority) return link(at, side, child);
    return link(child, !side, link(at, side, read(child).children[!side]));
  }

  Offset erase(Offset at) {
    if (at == 0) return 0;
    const Node node = read(at);
    if (const int order = compareWith(at); order != 0)
      return link(at, order > 0, erase(node.children[order > 0]));
    heap_.release(at, nodeBytes());
    return join(node.children[0], node.children[1]);
  }

 private:
  size_t keyOffset() const { return sizeof(Node) + payloadBytes_; }
  size_t nodeBytes() const { return keyOffset() + key_.size(); }
  const Node& read(Offset at) const { return *reinterpret_cast<const Node*>(heap_.read(at)); }
  Node& write(Offset at) { return *reinterpret_cast<Node*>(heap_.write(at)); }
  int compareWith(Offset at) const { return key_.compare({heap_.read(at) + keyOffset(), read(at).keyBytes}); }

  Offset link(Offset parent, bool side, Offset child) {
    if (read(parent).children[side] != child) write(parent).children[side] = child;
    return parent;
  }

  Offset join(Offset low, Offset high) {
    if (low == 0 || high == 0) return low | high;
    if (read(low).priority > read(high).priority) return link(low, true, join(read(low).children[1], high));
    return link(high, false, join(low, read(high).children[0]));
  }

  PageHeap& heap_;
  std::string_view key_;
  uint32_t payloadBytes_;
};

}  // namespace

char* orderedFindOrInsert(KeyGroup& group, OrderedMap& map, const char* key, size_t keyBytes,
                          uint32_t payloadBytes) {
  Treap treap(group.heap, {key, keyBytes}, payloadBytes);
  Offset node = treap.find(map.root);
  if (node == 0) {
    node = treap.makeNode();
    map.root = treap.insert(map.root, node);
  }
  return group.heap.write(node) + sizeof(Node);
}

void orderedErase(KeyGroup& group, OrderedMap& map, const char* key, size_t keyBytes, uint32_t payloadBytes) {
  map.root = Treap(group.heap, {key, keyBytes}, payloadBytes).erase(map.root);
}

const char* orderedEnd(const KeyGroup& group, const OrderedMap& map, bool last) {
  const char* node = group.heap.read(map.root);
  while (const Offset child = reinterpret_cast<const Node*>(node)->children[last])
    node = group.heap.read(child);
  return node + sizeof(Node);
}

char* appendTextKey(char* out, const char* data, size_t size) {
  // Two zeros end the text, so a zero within it is followed by something greater.
  for (const char byte : std::string_view(data, size)) {
    *out++ = byte;
    if (byte == 0) *out++ = 1;
  }
  *out++ = 0;
  *out++ = 0;
  return out;
}

}  // namespace headrace::rt
