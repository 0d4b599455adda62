#pragma once

#include <cereal/cereal.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/state_spec.h"

// The bytes of cereal's binary archive. Its own reader would believe any size, and allocate that much.
namespace headrace::rt {

class Encoder : public cereal::OutputArchive<Encoder, cereal::AllowEmptyClassElision> {
 public:
  Encoder() : OutputArchive(this) {}

  void pass(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }

  std::string bytes;
};

class CheckedDecoder : public cereal::InputArchive<CheckedDecoder, cereal::AllowEmptyClassElision> {
 public:
  explicit CheckedDecoder(std::string_view bytes) : InputArchive(this), rest(bytes) {}

  void require(uint64_t size) const {
    if (size > rest.size()) throw cereal::Exception("too short");
  }
  void pass(void* data, size_t size) {
    require(size);
    rest.remove_prefix(rest.copy(static_cast<char*>(data), size));
  }

  std::string_view rest;
};

template <class Archive>
concept StoredArchive = std::same_as<Archive, Encoder> || std::same_as<Archive, CheckedDecoder>;

template <class Number>
  requires std::is_arithmetic_v<Number>
void save(Encoder& out, const Number& number) {
  out.pass(&number, sizeof number);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
void load(CheckedDecoder& in, Number& number) {
  std::conditional_t<std::same_as<Number, bool>, uint8_t, Number> bits{};
  in.pass(&bits, sizeof bits);
  number = bits;
}

template <StoredArchive Archive, class Value>
void serialize(Archive& archive, cereal::NameValuePair<Value>& named) {
  archive(named.value);
}

template <StoredArchive Archive, class Size>
void serialize(Archive& archive, cereal::SizeTag<Size>& tag) {
  archive(tag.size);
  if constexpr (std::same_as<Archive, CheckedDecoder>) archive.require(tag.size);
}

template <StoredArchive Archive, class Pointer>
void serialize(Archive& archive, cereal::BinaryData<Pointer>& binary) {
  if (binary.size != 0) archive.pass(binary.data, binary.size);
}

}  // namespace headrace::rt

CEREAL_SETUP_ARCHIVE_TRAITS(headrace::rt::CheckedDecoder, headrace::rt::Encoder)

namespace headrace::rt {

template <class Value>
std::string encode(const Value& value) {
  Encoder out;
  out(value);
  return std::move(out.bytes);
}

/// Nothing unless the bytes are just one such value.
template <class Value>
std::optional<Value> decode(std::string_view bytes) {
  CheckedDecoder in(bytes);
  Value value{};
  try {
    in(value);
  } catch (const cereal::Exception&) {
    return std::nullopt;
  }
  return in.rest.empty() ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace headrace::rt
