#include "runtime/checkpoint/rearrange.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "runtime/state/linked_list.h"
#include "runtime/state/ordered_map.h"

namespace headrace::rt {
namespace {

constexpr uint32_t kLargestEntry = 16 << 20;

using Moves = std::vector<Rearrangement::Move>;

/// The offsets of the bytes that are in no field.
std::vector<uint32_t> ownBytes(const EntryLayout& layout) {
  std::vector<uint32_t> offsets;
  uint32_t next = 0;
  for (const EntryLayout::Field& field : layout.fields) {
    while (next < field.offset) offsets.push_back(next++);
    next += field.size;
  }
  while (next < layout.size) offsets.push_back(next++);
  return offsets;
}

std::optional<Moves> movesBetween(const StateSpec& stored, const EntryLayout& from, const StateSpec& wanted,
                                  const EntryLayout& to) {
  if (to.size > from.size || from.size > kLargestEntry) return std::nullopt;
  const std::vector<uint32_t> sources = ownBytes(from), targets = ownBytes(to);
  if (sources.size() != targets.size() || from.holder != to.holder) return std::nullopt;
  Moves moves;
  for (size_t index = 0; index < sources.size(); ++index) {
    const bool goesOn =
        index != 0 && sources[index] == sources[index - 1] + 1 && targets[index] == targets[index - 1] + 1;
    goesOn ? void(++moves.back().size) : moves.push_back({sources[index], targets[index], 1});
  }
  // An entry may hold a column several times, as in a running total and in the part that is added to it.
  std::vector<EntryLayout::Field> unused = from.fields;
  for (const EntryLayout::Field& field : to.fields) {
    const auto found = std::ranges::find_if(unused, [&](const EntryLayout::Field& other) {
      return other.size == field.size &&
             std::ranges::equal(other.columns, field.columns, [&](uint32_t old, uint32_t now) {
               return stored.columns[old] == wanted.columns[now];
             });
    });
    if (found == unused.end()) return std::nullopt;
    moves.push_back({found->offset, field.offset, field.size});
    unused.erase(found);
  }
  return moves;
}

void move(const Moves& moves, char* entry, std::string& scratch) {
  scratch.clear();
  for (const auto [from, to, size] : moves) scratch.append(entry + from, size);
  for (const char* next = scratch.data(); const auto [from, to, size] : moves)
    std::memcpy(entry + to, std::exchange(next, next + size), size);
}

}  // namespace

std::optional<Rearrangement> Rearrangement::between(const StateSpec& stored, const StateSpec& wanted) {
  Rearrangement made;
  if (stored.columns == wanted.columns) return made;
  if (wanted.entries.empty() || stored.entries.size() != wanted.entries.size()) return std::nullopt;
  for (size_t side = 0; side < wanted.entries.size(); ++side) {
    const StateSpec::Entries &from = stored.entries[side], &to = wanted.entries[side];
    const std::optional<Moves> entry = movesBetween(stored, from.entry, wanted, to.entry),
                               item = movesBetween(stored, from.item, wanted, to.item);
    if (!entry || !item) return std::nullopt;
    made.sides_.push_back({*entry, *item, to.entry.holder, to.entry.holderOffset});
  }
  return made;
}

void Rearrangement::apply(KeyGroup& group, size_t side) const {
  if (sides_.empty()) return;
  const Side& moves = sides_[side];
  std::string scratch;
  group.tables.front().forEach([&](Offset offset) {
    char* entry = group.heap.write(offset);
    move(moves.entry, entry, scratch);
    if (moves.holder == EntryLayout::Holder::Map) {
      const auto& map = *reinterpret_cast<const OrderedMap*>(entry + moves.holderOffset);
      for (size_t rank = 0; rank < map.size; ++rank) move(moves.item, orderedAt(group, map, rank), scratch);
    } else if (moves.holder == EntryLayout::Holder::List) {
      for (char* member = entry + moves.holderOffset; reinterpret_cast<const Links*>(member)->next != 0;) {
        member = group.heap.write(reinterpret_cast<const Links*>(member)->next);
        move(moves.item, member, scratch);
      }
    }
  });
}

}  // namespace headrace::rt
