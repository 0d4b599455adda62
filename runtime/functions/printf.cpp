#include "runtime/functions/printf.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>
#include <vector>

#include "runtime/date_pattern/pattern.h"
#include "runtime/functions/hashes.h"
#include "runtime/functions/letter_case.h"
#include "runtime/functions/printf_numbers.h"
#include "runtime/functions/text_limit.h"
#include "runtime/prepared.h"
#include "runtime/values/format.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

/// A plain text, and the conversion after it if there is one.
struct Piece : Conversion {
  std::string before;
  bool capitals = false;
  /// Negative if it takes no value.
  int32_t argument = -1;
  /// The letter after a 't', and its pattern.
  char field = 0;
  std::optional<dates::Pattern> pattern;
};

constexpr std::pair<char, bool Conversion::*> kFlags[] = {
    {'-', &Conversion::leftJustified}, {'#', &Conversion::alternate}, {'+', &Conversion::plus},
    {' ', &Conversion::space},         {'0', &Conversion::zeros},     {',', &Conversion::grouped},
    {'(', &Conversion::parentheses}};

/// The flags that each conversion takes, and a '.' if it takes a precision.
constexpr std::pair<char, std::string_view> kAllowed[] = {
    {'b', "<-."},      {'h', "<-."},     {'s', "<-."},     {'c', "<-"},       {'t', "<-"},
    {'d', "<-+ 0,("},  {'o', "<-#+ 0("}, {'x', "<-#+ 0("}, {'e', "<-#+ 0(."}, {'f', "<-#+ 0,(."},
    {'g', "<-+ 0,(."}, {'a', "<-#+ 0."}, {'%', "-"},       {'n', ""}};

/// 's' and 'Q' count from 1970, so they have no pattern. 'C' is the front of its own.
constexpr std::pair<char, std::string_view> kTimeFields[] = {{'H', "HH"},
                                                             {'I', "hh"},
                                                             {'k', "H"},
                                                             {'l', "h"},
                                                             {'M', "mm"},
                                                             {'S', "ss"},
                                                             {'L', "SSS"},
                                                             {'N', "SSSSSSSSS"},
                                                             {'p', "a"},
                                                             {'z', "Z"},
                                                             {'Z', "z"},
                                                             {'s', ""},
                                                             {'Q', ""},
                                                             {'B', "MMMM"},
                                                             {'b', "MMM"},
                                                             {'h', "MMM"},
                                                             {'A', "EEEE"},
                                                             {'a', "EEE"},
                                                             {'C', "yyyy"},
                                                             {'Y', "yyyy"},
                                                             {'y', "yy"},
                                                             {'j', "DDD"},
                                                             {'m', "MM"},
                                                             {'d', "dd"},
                                                             {'e', "d"},
                                                             {'R', "HH:mm"},
                                                             {'T', "HH:mm:ss"},
                                                             {'r', "hh:mm:ss a"},
                                                             {'D', "MM/dd/yy"},
                                                             {'F', "yyyy-MM-dd"},
                                                             {'c', "EEE MMM dd HH:mm:ss z yyyy"}};

template <class Value, size_t Size>
const Value* lookUp(const std::pair<char, Value> (&table)[Size], char key) {
  const auto* found = std::ranges::find(table, key, &std::pair<char, Value>::first);
  return found == std::end(table) ? nullptr : &found->second;
}

bool takeMark(std::string_view& text, char mark) {
  const bool there = text.starts_with(mark);
  text.remove_prefix(there);
  return there;
}

/// -1 if there is none, or it is too large.
int32_t takeCount(std::string_view& text) {
  int32_t count = -1;
  if (text.starts_with('-')) return count;
  const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
  if (count >= 0) text = {end, text.end()};
  return count;
}

char takeLetter(std::string_view& text) {
  const char letter = text.empty() ? '\0' : text.front();
  text.remove_prefix(!text.empty());
  return letter;
}

template <class T>
void appendText(std::string& out, T value) {
  char text[kMaxFormattedBytes + kSlack];
  if constexpr (OneOf<T, String>) {
    out += value.view();
  } else if constexpr (OneOf<T, bool>) {
    out += value ? "true" : "false";
  } else if constexpr (OneOf<T, Timestamp, Instant>) {
    out.append(text, formatTimestampIso(text, {value.millis, value.nanos, value.precision}));
  } else {
    out.append(text, formatValue(text, value));
  }
}

void appendTime(Context& context, std::string& out, const Piece& piece, Instant instant) {
  if (piece.field == 's' || piece.field == 'Q')
    return appendText(out, instant.millis / (piece.field == 's' ? 1000 : 1));
  std::string_view text = piece.pattern->print(context.arena, instant, context.session.zone).view();
  if (piece.field == 'p') text = text == "AM" ? "am" : "pm";
  out += piece.field == 'C' ? text.substr(0, text.size() - 2) : text;
}

/// False if the conversion does not suit the value.
template <class T>
bool appendValue(Context& context, std::string& out, const Piece& piece, T value) {
  switch (piece.letter) {
    case 's': appendText(out, value); return true;
    case 'h': return appendNumber(out, {.letter = 'x'}, hashCode(value), 32);
    case 'b':
      if constexpr (OneOf<T, bool>) {
        appendText(out, value);
      } else {
        appendText(out, true);
      }
      return true;
    case 'c':
      if constexpr (OneOf<T, int8_t, int16_t, int32_t>) {
        const auto code = static_cast<char32_t>(value);
        char bytes[4];
        if (code <= kLastCharacter) out.append(bytes, putCharacter(bytes, isSurrogate(code) ? U'?' : code));
        return code <= kLastCharacter;
      }
      return false;
    case 't':
      if constexpr (OneOf<T, int64_t>) appendTime(context, out, piece, {value, 0, 3});
      if constexpr (OneOf<T, Instant>) appendTime(context, out, piece, value);
      if constexpr (OneOf<T, Timestamp>)
        appendTime(context, out, piece, context.session.zone.toInstant(value));
      return OneOf<T, int64_t, Instant, Timestamp>;
    default:
      if constexpr (Integer<T>) return appendNumber(out, piece, value, 8 * sizeof(T));
      if constexpr (OneOf<T, float, double, Decimal>) return appendNumber(out, piece, value);
      return false;
  }
}

bool appendValue(Context& context, std::string& out, const Piece& piece, const std::optional<Any>& value) {
  if (!value) {
    out += piece.letter == 'b' ? "false" : "null";
    return true;
  }
  return visit(*value, [&]<class T>(T typed) {
    // The binder casts the other types to STRING.
    if constexpr (Number<T> || OneOf<T, bool, String, Timestamp, Instant>)
      return appendValue(context, out, piece, typed);
    return false;
  });
}

/// Cuts what `out` has from `start` on to the precision, and gives it its case and its width.
void finishField(Context& context, std::string& out, size_t start, const Piece& piece, bool isText) {
  const bool cut = isText && piece.precision >= 0;
  if (!cut && !piece.capitals && piece.width < 0) return;
  out.reserve(out.size() + kSlack);
  String field{out.data() + start, out.size() - start};
  if (cut) field = firstCharacters(field, piece.precision);
  if (piece.capitals) field = upper(context, field);
  const int64_t spaces = std::max<int64_t>(piece.width - static_cast<int64_t>(countCharacters(field)), 0);
  if (piece.capitals) out.replace(start, std::string::npos, field.view());
  out.resize(start + field.size);
  out.insert(piece.leftJustified ? out.size() : start, spaces, ' ');
}

}  // namespace

class PrintFormat {
 public:
  explicit PrintFormat(std::string_view format) : format_(format) {
    while (valid_ && !format.empty()) {
      Piece& piece = pieces_.emplace_back();
      piece.before = format.substr(0, format.find('%'));
      format.remove_prefix(piece.before.size());
      if (takeMark(format, '%')) valid_ = readConversion(format, piece);
    }
  }

  Fallible<std::optional<String>> apply(Context& context, Variadic<std::optional<Any>> values) const {
    if (!valid_) return std::nullopt;
    out_.clear();
    for (const Piece& piece : pieces_) {
      if (!piece.before.empty()) out_ += piece.before;
      if (piece.argument >= values.size()) return std::nullopt;
      const bool fraction = piece.letter != 's' && piece.letter != 'b' && piece.letter != 'h';
      if (std::max(piece.width, fraction ? piece.precision : 0) > int64_t{kMaxTextBytes})
        return failTooLong(context, format_);
      const size_t start = out_.size();
      const std::optional<Any> value = piece.argument < 0 ? std::nullopt : values[piece.argument];
      if (piece.argument >= 0) {
        if (!appendValue(context, out_, piece, value)) return std::nullopt;
      } else if (piece.letter != 0) {
        out_ += piece.letter == 'n' ? '\n' : '%';
      }
      finishField(context, out_, start, piece, !fraction || !value);
      if (out_.size() > kMaxTextBytes) return failTooLong(context, format_);
    }
    return context.arena.copy(out_);
  }

 private:
  /// [index$][flags][width][.precision]letter
  bool readConversion(std::string_view& format, Piece& piece) {
    std::string_view indexed = format;
    const int32_t index = takeCount(indexed);
    const bool hasIndex = index > 0 && takeMark(indexed, '$');
    if (hasIndex) format = indexed;
    std::string marks(format.substr(0, format.find_first_not_of("<-#+ 0,(")));
    format.remove_prefix(marks.size());
    piece.width = takeCount(format);
    if (takeMark(format, '.')) {
      marks += '.';
      piece.precision = takeCount(format);
      if (piece.precision < 0) return false;
    }
    const char letter = takeLetter(format);
    piece.capitals = std::string_view("BHSCTXEGA").find(letter) != std::string_view::npos;
    piece.letter = piece.capitals ? absl::ascii_tolower(letter) : letter;
    if (!applyMarks(marks, piece)) return false;
    if (piece.letter == 't') {
      piece.field = takeLetter(format);
      const std::string_view* pattern = lookUp(kTimeFields, piece.field);
      if (pattern == nullptr) return false;
      piece.pattern.emplace(*pattern, dates::Dialect::Strict);
    }
    if (piece.letter == '%' || piece.letter == 'n') return piece.letter == '%' || piece.width < 0;
    if (marks.find('<') == std::string::npos) lastArgument_ = hasIndex ? index - 1 : nextArgument_++;
    piece.argument = lastArgument_;
    return piece.argument >= 0;
  }

  static bool applyMarks(std::string_view marks, Piece& piece) {
    const std::string_view* allowed = lookUp(kAllowed, piece.letter);
    if (allowed == nullptr || marks.find_first_not_of(*allowed) != std::string_view::npos) return false;
    for (const char mark : marks) {
      if (std::ranges::count(marks, mark) > 1) return false;
      if (const auto* flag = lookUp(kFlags, mark)) piece.** flag = true;
    }
    return !(piece.plus && piece.space) && !(piece.leftJustified && piece.zeros) &&
           (piece.width >= 0 || (!piece.leftJustified && !piece.zeros));
  }

  std::string format_;
  std::vector<Piece> pieces_;
  bool valid_ = true;
  int32_t nextArgument_ = 0;
  int32_t lastArgument_ = -1;
  /// Kept from row to row for its room.
  mutable std::string out_;
};

template const PrintFormat& prepare<PrintFormat>(Context&, int32_t, String);

Fallible<std::optional<String>> formatValues(Context& context, Prepared<PrintFormat> format,
                                             Variadic<std::optional<Any>> values) {
  return format->apply(context, values);
}

}  // namespace headrace::rt
