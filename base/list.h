#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

// How a value is encoded inside another. An encoding holds no address and no padding, and does not depend on
// nullability, lengths or field names, so it is hashed, compared, sent and stored as a string is.
//
//   a number or a time    its fields, as in its struct: encodedWidth(kind) bytes
//   a text or bytes       themselves
//   an ARRAY or a ROW     a list of its elements or fields
//   a MAP or a MULTISET   a list of key, value, key, value; or of element, count, element, count
//
// A list is its items' encodings, then a word for each item that says where it ends and whether it is NULL,
// then a word that counts them. The empty list has no bytes at all.
namespace headrace::list {

using Word = uint32_t;
constexpr Word kNull = Word{1} << 31;
/// What a function lets a list grow to. It leaves room below kNull for one more item.
constexpr size_t kMaxBytes = size_t{1} << 30;

inline Word wordAt(const char* address) {
  Word word = 0;
  std::memcpy(&word, address, sizeof(word));
  return word;
}

inline size_t count(std::string_view list) { return list.empty() ? 0 : wordAt(list.end() - sizeof(Word)); }

inline std::optional<std::string_view> item(std::string_view list, size_t index) {
  const char* word = list.end() - (count(list) + 1 - index) * sizeof(Word);
  const Word end = wordAt(word);
  if ((end & kNull) != 0) return std::nullopt;
  const Word begin = index == 0 ? 0 : wordAt(word - sizeof(Word)) & ~kNull;
  return std::string_view(list.data() + begin, end - begin);
}

}  // namespace headrace::list
