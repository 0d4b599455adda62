#include <fast_float/fast_float.h>
#include <strings.h>

#include <initializer_list>
#include <limits>
#include <string_view>

#include "runtime/values/parse.h"

namespace headrace::rt {
namespace {

bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

/// Takes a sign, if there is one, and says whether it is a minus.
bool takeSign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

std::string_view takeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && isDigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Stops growing at the highest number that it can give.
uint64_t saturatedValue(std::string_view digits) {
  uint64_t value = 0;
  for (const char digit : digits) {
    if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digit - '0', &value)) {
      return std::numeric_limits<uint64_t>::max();
    }
  }
  return value;
}

bool isAmong(String text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == text.size && strncasecmp(word.data(), text.data, word.size()) == 0;
  });
}

}  // namespace

std::optional<bool> parseAnyBoolean(String text, Spelling spelling) {
  const bool isCast = spelling == Spelling::Cast;
  if (!isCast) text = withoutBlanks(text);
  if (isAmong(text, {"true"}) || (isCast && isAmong(text, {"t", "yes", "y", "1"}))) return true;
  if (isAmong(text, {"false"}) || (isCast && isAmong(text, {"f", "no", "n", "0"}))) return false;
  return std::nullopt;
}

std::optional<int64_t> parseAnyInteger(String text, Spelling spelling) {
  std::string_view rest = withoutBlanks(text).view();
  const bool negative = takeSign(rest);
  const std::string_view whole = takeDigits(rest);
  const bool hasFraction = spelling == Spelling::Cast && take(rest, '.') && !takeDigits(rest).empty();
  const uint64_t size = saturatedValue(whole);
  const uint64_t limit = uint64_t{std::numeric_limits<int64_t>::max()} + negative;
  if (!rest.empty() || (whole.empty() && !hasFraction) || size > limit) return std::nullopt;
  return static_cast<int64_t>(negative ? -size : size);
}

template <Floating T>
std::optional<T> parseAnyFloating(String text) {
  std::string_view rest = withoutBlanks(text).view();
  const bool negative = takeSign(rest);
  if (rest.empty()) return std::nullopt;
  T size = 0;
  if (isDigit(rest.front()) || rest.front() == '.') {
    const auto [end, error] = fast_float::from_chars(rest.begin(), rest.end(), size);
    // Java allows the suffix of its own literals.
    const std::string_view suffix(end, rest.end());
    const bool ended = suffix.empty() || isAmong({suffix.data(), suffix.size()}, {"d", "f"});
    if (error == std::errc::invalid_argument || !ended) return std::nullopt;
  } else if (rest == "Infinity") {
    size = std::numeric_limits<T>::infinity();
  } else if (rest == "NaN") {
    return std::numeric_limits<T>::quiet_NaN();
  } else {
    return std::nullopt;
  }
  return negative ? -size : size;
}

template std::optional<float> parseAnyFloating(String text);
template std::optional<double> parseAnyFloating(String text);

std::optional<Decimal> parseAnyDecimal(String text, ResultType type) {
  std::string_view rest = withoutBlanks(text).view();
  const bool negative = takeSign(rest);
  const std::string_view whole = takeDigits(rest);
  const std::string_view fraction = take(rest, '.') ? takeDigits(rest) : std::string_view();
  int64_t exponent = 0;
  if (take(rest, 'e') || take(rest, 'E')) {
    const bool downwards = takeSign(rest);
    const std::string_view digits = takeDigits(rest);
    if (digits.empty()) return std::nullopt;
    constexpr uint64_t kBeyondAnyText = uint64_t{1} << 60;
    exponent = static_cast<int64_t>(std::min(saturatedValue(digits), kBeyondAnyText)) * (downwards ? -1 : 1);
  }
  if (!rest.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  // The digits still to be kept. The one after them rounds.
  int64_t wanted = std::ssize(whole) + exponent + type.scale;
  Int128 size = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (wanted > 0) {
        if (size >= kPowersOfTen[kMaxDigits - 1]) return std::nullopt;
        size = size * 10 + (digit - '0');
      } else if (wanted == 0) {
        size += digit >= '5';
      }
      --wanted;
    }
  }
  const auto zeros = static_cast<int32_t>(std::clamp<int64_t>(wanted, 0, kMaxDigits));
  return rescale({withSign(size, negative), kMaxDigits + 1, type.scale - zeros}, type);
}

}  // namespace headrace::rt
