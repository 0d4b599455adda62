#include "runtime/functions/text_kinds.h"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "runtime/values/byte_codes.h"
#include "runtime/values/parse.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

template <class AsciiTest>
bool isAll(std::optional<String> text, AsciiTest test, utf8proc_category_t first, utf8proc_category_t last) {
  if (!text || text->size == 0) return false;
  for (const char* at = text->data; at < text->end();) {
    if ((*at & 0x80) == 0) {
      if (!test(*at++)) return false;
    } else if (const auto category = utf8proc_category(static_cast<int32_t>(takeCharacter(at)));
               category < first || category > last) {
      return false;
    }
  }
  return true;
}

String withoutSign(String text) {
  const bool sign = text.view().starts_with('-') || text.view().starts_with('+');
  return {text.data + sign, text.size - sign};
}

/// Such as "0x1.8p3".
bool isHexadecimalFloat(std::string_view text) {
  if (text.size() < 5 || text[0] != '0' || (text[1] | 0x20) != 'x' ||
      (hexDigit(text[2]) < 0 && text[2] != '.'))
    return false;
  if ((text.back() | 0x20) == 'd' || (text.back() | 0x20) == 'f') text.remove_suffix(1);
  double value = 0;
  return text.find_first_of("pP") != std::string_view::npos &&
         std::from_chars(text.begin() + 2, text.end(), value, std::chars_format::hex).ptr == text.end();
}

}  // namespace

bool isAllLetters(std::optional<String> text) {
  const auto isLetter = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
  return isAll(text, isLetter, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

bool isAllDigits(std::optional<String> text) {
  const auto isDigit = [](char byte) { return byte >= '0' && byte <= '9'; };
  return isAll(text, isDigit, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_ND);
}

bool spellsNumber(std::optional<String> text) {
  return text && (isAllDigits(withoutSign(*text)) || parseAnyFloating<double>(*text) ||
                  isHexadecimalFloat(withoutSign(withoutBlanks(*text)).view()));
}

}  // namespace headrace::rt
