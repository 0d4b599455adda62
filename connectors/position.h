#pragma once

#include <fmt/core.h>

#include "base/io.h"
#include "connectors/connector.h"
#include "runtime/checkpoint/encoding.h"

// What connectors store is part of the checkpoint format: see docs/checkpoint-format.md.
namespace headrace::connectors {

template <class Stored>
absl::Status readStored(const rt::TableSpec& table, std::string_view bytes, Stored& into) {
  std::optional<Stored> stored = rt::decode<Stored>(bytes);
  if (!stored)
    return faultAt("headrace",
                   fmt::format("table '{}' is of another kind than in the checkpoint", table.name));
  into = *std::move(stored);
  return absl::OkStatus();
}

/// Leaves `into` as it is if the table has no position.
template <class Position>
absl::Status readPosition(const rt::TableSpec& table, const Continuity& continuity, Position& into) {
  return continuity.position ? readStored(table, *continuity.position, into) : absl::OkStatus();
}

}  // namespace headrace::connectors
