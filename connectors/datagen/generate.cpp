#include "connectors/datagen/generate.h"

#include <charconv>
#include <cstring>

#include "runtime/values/collection_builder.h"

namespace headrace::connectors {
namespace {

// Words 0 and 1 of a row's chance choose its length and whether it is NULL.
constexpr uint64_t kFirstFreeWord = 2;

// Fills whole words, of which the last may reach into the arena's slack.
rt::String fill(const Rule& rule, int64_t row, rt::Arena& arena, auto spell) {
  const auto length = static_cast<size_t>(rule.integer(row));
  char* out = arena.reserve(length);
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    const uint64_t word = spell(rule.bits(row, kFirstFreeWord + at));
    std::memcpy(out + at, &word, sizeof word);
  }
  return arena.keep(out + length);
}

// The low half of each byte as a hexadecimal digit.
uint64_t hexDigits(uint64_t word) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const uint64_t values = word & (kEachByte * 0xF);
  const uint64_t isLetter = ((values + kEachByte * 6) >> 4) & kEachByte;
  return values + kEachByte * '0' + isLetter * ('a' - '0' - 10);
}

}  // namespace

void DatagenDecoder::begin(const rt::Block& block) { now_ = block.claimedAt; }

__int128 makeUnscaled(const Rule& rule, int64_t row, int32_t scale) {
  if (rule.sequence) {
    __int128 unscaled = rule.integer(row);
    for (int32_t i = 0; i < scale; ++i) unscaled *= 10;
    return unscaled;
  }
  if (rule.span >> 64 == 0) return rule.low + rule.aboveLow(row);
  const unsigned __int128 chance =
      static_cast<unsigned __int128>(rule.bits(row)) << 64 | rule.bits(row, kFirstFreeWord);
  return static_cast<__int128>(rule.low + chance % (rule.span + 1));
}

rt::String makeText(const Rule& rule, int64_t row, rt::Arena& arena) {
  if (!rule.sequence) return fill(rule, row, arena, [](uint64_t word) { return hexDigits(word); });
  constexpr size_t kLongestNumber = 20;
  char* out = arena.reserve(kLongestNumber);
  return arena.keep(std::to_chars(out, out + kLongestNumber, rule.integer(row)).ptr);
}

rt::Bytes makeBytes(const Rule& rule, int64_t row, rt::Arena& arena) {
  const rt::String bytes = fill(rule, row, arena, [](uint64_t word) { return word; });
  return {bytes.data, bytes.size};
}

std::optional<rt::Any> generateList(rt::Context& context, const DatagenDecoder& decoder, int32_t index,
                                    int64_t row, const TypeInfo& type) {
  const Rule& rule = decoder.rule(index);
  if (rule.isNull(row)) return std::nullopt;
  rt::ListBuilder list(context.arena);
  const auto length = static_cast<uint64_t>(type.kind == TypeKind::Row ? 1 : rule.low);
  for (uint64_t entry = 0; entry < length; ++entry) {
    // Each entry counts as a row of its own.
    const auto itemRow = static_cast<int64_t>(row * length + entry);
    for (uint32_t child = 0; child < type.childCount; ++child) {
      const TypeInfo& item = type.child(child);
      const int32_t itemRule = rule.firstItem + static_cast<int32_t>(child);
      rt::visitKind(item.kind, [&]<class T>(std::type_identity<T>) {
        if constexpr (rt::Nested<T>) {
          list.add(generateList(context, decoder, itemRule, itemRow, item));
        } else {
          list.add(generate<T>(context, decoder, itemRule, itemRow, {item.precision, item.scale}));
        }
      });
    }
  }
  if (type.kind == TypeKind::Array || type.kind == TypeKind::Row) return list.finish<rt::Any>(type);
  return rt::withUniqueKeys(context.arena, list.finish<rt::Map>(type)).any();
}

}  // namespace headrace::connectors
