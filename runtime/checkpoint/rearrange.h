#pragma once

#include <optional>
#include <vector>

#include "runtime/state/key_group.h"
#include "runtime/state_spec.h"

namespace headrace::rt {

/// Turns stored entries into those of a plan that needs some of their columns, in any order. It works in
/// place, so all that refers to an entry stays right. What a dropped column owned is not freed.
class Rearrangement {
 public:
  /// Nothing if the stored state cannot be made into the wanted one.
  static std::optional<Rearrangement> between(const StateSpec& stored, const StateSpec& wanted);

  void apply(KeyGroup& group, size_t side) const;

  struct Move {
    uint32_t from;
    uint32_t to;
    uint32_t size;
  };

 private:
  struct Side {
    std::vector<Move> entry;
    std::vector<Move> item;
    EntryLayout::Holder holder;
    uint32_t holderOffset;
  };

  std::vector<Side> sides_;  // none if all stays as it is
};

}  // namespace headrace::rt
