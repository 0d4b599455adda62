#pragma once

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "runtime/job_spec.h"

// Random rows, and the many ways to spell them in a file. None of it uses Headrace's own writers.
namespace headrace::driver {

class Chance {
 public:
  explicit Chance(uint32_t seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }
  bool oneIn(size_t cases) { return below(cases) == 0; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937 engine_;
};

/// As its characters.
using Text = std::vector<std::string>;

/// Often it looks like the start of a record.
inline Text randomText(Chance& chance) {
  static const Text kCharacters = {"a",  "b",  "n", "7",  " ", ",", ",",  ";",  "\t",
                                   "\"", "\"", "'", "\\", "/", "#", "\n", "\n", "\r",
                                   "{",  "}",  "[", "]",  ":", "é", "¦",  "日", "🙂"};
  Text text;
  const bool tame = chance.oneIn(3);
  for (size_t left = chance.below(chance.oneIn(12) ? 80 : 7); left > 0; --left)
    text.push_back(kCharacters[chance.below(tame ? 4 : kCharacters.size())]);
  return text;
}

inline std::string joined(const Text& parts, const std::string& separator = "") {
  std::string whole;
  for (const std::string& part : parts) whole += (&part == parts.data() ? "" : separator) + part;
  return whole;
}

inline std::string shown(const std::optional<Text>& text) {
  if (!text) return "\\N";
  std::string cell;
  for (const std::string& character : *text) {
    const size_t special = std::string_view("\\\t\n\r").find(character);
    cell += special == std::string_view::npos ? character : std::string{'\\', "\\tnr"[special]};
  }
  return cell;
}

/// The text of a file, and the changelog of its (first STRING, n BIGINT, last STRING).
struct Sample {
  rt::Options options;
  std::string bytes;
  std::string rows;
  /// Of the one value of `n` that is no number, and the rows before it.
  std::string badPlace;
  std::string rowsBeforeBad;
};

/// What the two formats share. Row `bad` gets an `n` that is no number.
class FileMaker {
 protected:
  static constexpr std::string_view kBadNumber = "12kg";

  struct Row {
    std::optional<Text> first;
    std::optional<std::string> n;
    std::optional<Text> last;
  };

  explicit FileMaker(uint32_t seed) : chance_(seed) {}

  Row nextRow(bool nullTexts, bool bad) {
    const auto text = [&] {
      return nullTexts && chance_.oneIn(6) ? std::nullopt : std::optional(randomText(chance_));
    };
    Row row{text(), std::nullopt, text()};
    if (!bad && !chance_.oneIn(6))
      row.n = std::to_string((static_cast<int64_t>(chance_.below(2000)) - 1000) << chance_.below(50));
    if (bad) sample_.rowsBeforeBad = sample_.rows;
    sample_.rows += fmt::format("+I\t{}\t{}\t{}\n", shown(row.first), row.n.value_or("\\N"), shown(row.last));
    if (bad) row.n = kBadNumber;
    return row;
  }

  Sample finish() {
    std::string& bytes = sample_.bytes;
    if (bytes.ends_with('\n') && chance_.oneIn(3)) bytes.pop_back();
    if (const size_t bad = bytes.find(kBadNumber); bad != std::string::npos) {
      const std::string before = absl::StrReplaceAll(bytes.substr(0, bad), {{"\r\n", "\n"}, {"\r", "\n"}});
      const auto startsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
      sample_.badPlace =
          fmt::format("{}:{}", std::ranges::count(before, '\n') + 1,
                      std::ranges::count_if(before.substr(before.rfind('\n') + 1), startsCharacter) + 1);
    }
    return sample_;
  }

  Chance chance_;
  Sample sample_;
};

class CsvMaker : FileMaker {
 public:
  /// Even seeds keep to the usual dialect.
  explicit CsvMaker(uint32_t seed) : FileMaker(seed) {
    if (seed % 2 == 0) return;
    rt::Options& options = sample_.options;
    options["csv.field-delimiter"] = delimiter_ = chance_.pick({",", ";", "\t", " ", "¦"});
    options["csv.quote-character"] = quote_ = chance_.pick({"\"", "'"});
    if (chance_.oneIn(2)) options["csv.escape-character"] = escape_ = "\\";
    if (chance_.oneIn(2)) options["csv.null-literal"] = null_ = "NULL";
    if (chance_.oneIn(2)) options["csv.comment-prefix"] = comment_ = "#";
  }

  Sample make(size_t rows, std::optional<size_t> bad = std::nullopt) {
    std::string& bytes = sample_.bytes;
    const std::string usualEnd = chance_.pick({"\n", "\n", "\r\n"});
    const auto endLine = [&] { bytes += chance_.oneIn(10) ? chance_.pick({"\n", "\r\n", "\r"}) : usualEnd; };
    if (chance_.oneIn(4)) bytes += "\xEF\xBB\xBF\n";
    const bool header = chance_.oneIn(3);
    for (size_t index = 0; index < rows + header; ++index) {
      while (chance_.oneIn(8)) {
        if (chance_.oneIn(2)) bytes += !comment_.empty() ? "# it's \"odd\\" : delimiter_ == " " ? "\t" : "  ";
        endLine();
      }
      if (header && index == 0) {
        bytes += joined({"First", quote_ + "n" + quote_, "last"}, delimiter_);
      } else {
        const Row row = nextRow(!null_.empty(), index - header == bad);
        const std::string n = row.n.value_or(null_);
        const std::string around = n != kBadNumber && chance_.oneIn(5) ? quote_ : "";
        bytes += joined({field(row.first), around + n + around, field(row.last)}, delimiter_);
      }
      endLine();
    }
    return finish();
  }

 private:
  std::string field(const std::optional<Text>& text) {
    if (!text) return null_;
    const auto ends = [&](const std::string& character) {
      return character == delimiter_ || character == "\n" || character == "\r";
    };
    const bool startsBadly = !text->empty() && (text->front() == quote_ || text->front() == comment_);
    const bool escaping = !escape_.empty() && chance_.oneIn(2);
    const bool quoted = startsBadly || (!escaping && std::ranges::any_of(*text, ends)) || chance_.oneIn(4);
    std::string inside;
    for (const std::string& character : *text) {
      if (character == escape_ || (escaping && (ends(character) || character == quote_))) {
        inside += escape_;
      } else if (quoted && character == quote_) {
        inside += quote_;
      }
      inside += character;
    }
    return quoted ? quote_ + inside + quote_ : inside;
  }

  std::string delimiter_ = ",";
  std::string quote_ = "\"";
  std::string escape_;
  std::string null_;
  std::string comment_;
};

/// `last` is the field of a ROW column, `inner`.
class JsonMaker : FileMaker {
 public:
  explicit JsonMaker(uint32_t seed) : FileMaker(seed), layout_(static_cast<Layout>(seed % 4)) {}

  Sample make(size_t rows, std::optional<size_t> bad = std::nullopt) {
    const bool inArray = chance_.oneIn(3);
    Text records;
    for (size_t index = 0; index < rows; ++index) {
      const Row row = nextRow(true, index == bad);
      Text members, inner;
      add(members, "first", row.first ? std::optional(string(*row.first)) : std::nullopt);
      add(members, "n", row.n && (index == bad || chance_.oneIn(8)) ? '"' + *row.n + '"' : row.n);
      add(inner, "last", row.last ? std::optional(string(*row.last)) : std::nullopt);
      add(members, "inner", row.last || chance_.oneIn(2) ? std::optional(object(inner, 2)) : std::nullopt);
      records.push_back(object(members, 2));
    }
    const std::string lineEnd = chance_.pick({"\n", "\r\n", "\n\n"});
    sample_.bytes = inArray ? list('[', records, ']') : joined(records, lineEnd) + lineEnd;
    return finish();
  }

 private:
  enum class Layout : uint8_t { Compact, Spaced, Pretty, Erratic };

  std::string gap(const std::string& spaced, const std::string& pretty) {
    if (layout_ == Layout::Erratic)
      return chance_.pick({"", "", " ", "\n", "\t", "\r\n", std::string(33, ' ')});
    return layout_ == Layout::Compact ? "" : layout_ == Layout::Spaced ? spaced : pretty;
  }

  std::string list(char open, const Text& items, char close) {
    std::string whole = open + gap("", "\n  ");
    for (const std::string& item : items)
      whole += (&item == items.data() ? "" : gap("", "") + ',' + gap(" ", "\n  ")) + item;
    return whole + gap("", "\n") + close;
  }

  std::string member(const std::string& key, const std::string& value) {
    return key + gap("", "") + ':' + gap(" ", " ") + value;
  }

  void add(Text& members, const std::string& name, const std::optional<std::string>& value) {
    Text key;
    for (const char letter : name) key.emplace_back(1, letter);
    if (value || chance_.oneIn(2)) members.push_back(member(string(key), value.value_or("null")));
  }

  std::string object(Text members, int depth) {
    while (depth > 0 && chance_.oneIn(4)) {
      const std::string key = chance_.oneIn(2) ? chance_.pick({"\"firs\"", "\"nn\"", "\"\""})
                                               : "\"x" + string(randomText(chance_)).substr(1);
      members.push_back(member(key, anyValue(depth - 1)));
    }
    for (size_t index = 1; index < members.size(); ++index) {
      if (chance_.oneIn(4)) std::swap(members[index], members[chance_.below(index)]);
    }
    return list('{', members, '}');
  }

  std::string anyValue(int depth) {
    switch (chance_.below(depth > 0 ? 4 : 2)) {
      case 0: return chance_.pick({"null", "true", "false", "0", "-1.5e+3", "[]", "{}"});
      case 1: return string(randomText(chance_));
      case 2: return list('[', {anyValue(depth), anyValue(depth - 1)}, ']');
      default: return object({member("\"n\"", anyValue(depth - 1))}, depth);
    }
  }

  std::string string(const Text& text) {
    static const rt::Options kShort = {
        {"\"", "\\\""}, {"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}};
    static const rt::Options kOptional = {{"/", "\\/"},     {"n", "\\u006e"},  {"\"", "\\u0022"},
                                          {"é", "\\u00E9"}, {"日", "\\u65e5"}, {"🙂", "\\ud83d\\uDE42"}};
    std::string inside;
    for (const std::string& character : text) {
      const rt::Options& escapes = kOptional.contains(character) && chance_.oneIn(5) ? kOptional : kShort;
      inside += escapes.contains(character) ? escapes.at(character) : character;
    }
    return '"' + inside + '"';
  }

  Layout layout_;
};

}  // namespace headrace::driver
