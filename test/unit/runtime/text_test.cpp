#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "runtime/functions/encodings.h"
#include "runtime/functions/hashes.h"
#include "runtime/functions/letter_case.h"
#include "runtime/functions/regexp.h"
#include "runtime/functions/strings.h"
#include "runtime/functions/text_edit.h"
#include "runtime/functions/text_search.h"
#include "runtime/functions/urls.h"
#include "runtime/regex/regex.h"
#include "runtime/regex/similar.h"
#include "test/unit/runtime/samples.h"

namespace headrace::rt {
namespace {

using Codes = std::u32string;

std::string times(std::string_view unit, size_t count) {
  std::string text;
  while (count-- > 0) text += unit;
  return text;
}

std::string spelt(const Codes& codes) {
  std::string text;
  char bytes[4];
  for (const char32_t code : codes) text.append(bytes, putCharacter(bytes, code));
  return text;
}

class Text : public testing::Test, public Samples {
 public:
  Context context;

  /// Often ASCII alone, and often longer than a vector.
  Codes codes(int most) {
    const int kinds = pick({1, 2, 5, 8});
    Codes drawn(between(0, between(0, most)), 0);
    for (char32_t& code : drawn) code = U"ab Z7é水🌊"[between(0, kinds - 1)];
    return drawn;
  }
  String of(const Codes& codes) { return text(spelt(codes)); }
  Bytes bytes(std::string_view content) { return {text(content).data, content.size()}; }

  static std::string show(String value) { return std::string(value.view()); }
  static std::string show(Bytes value) { return std::string(value.view()); }
  static std::string show(int32_t value) { return std::to_string(value); }
  template <class T>
  static std::string show(const std::optional<T>& value) {
    return value ? show(*value) : "NULL";
  }
  template <class T>
  std::string show(const Fallible<T>& value) {
    return value.ok() ? show(*value) : context.error();
  }

  std::string marked(std::string_view subject, std::string_view pattern) {
    return show(regexpReplace(context, text(subject), Prepared<Regex>(Regex(pattern)), text("#")));
  }
  std::string count(std::string_view subject, std::string_view pattern) {
    return show(regexpCount(context, text(subject), Prepared<Regex>(Regex(pattern))));
  }
};

TEST_F(Text, SearchesAgreeWithPlainOnes) {
  for (int round = 0; round < 3000; ++round) {
    const Codes subject = codes(200);
    const Codes wanted = U'a' + codes(6);
    const Codes other = codes(4);
    SCOPED_TRACE(spelt(subject) + " / " + spelt(wanted));
    const int start = between(1, 9);
    const int nth = between(1, 6);

    size_t forwards = subject.find(wanted, start - 1);
    ASSERT_EQ(locate(of(wanted), of(subject), start), static_cast<int32_t>(forwards + 1));
    for (int i = 1; i < nth && forwards != Codes::npos; ++i) forwards = subject.find(wanted, forwards + 1);
    ASSERT_EQ(*findNth(context, of(subject), of(wanted), start, nth), static_cast<int32_t>(forwards + 1));
    ASSERT_EQ(findFirst(context, of(subject), of(wanted), -1),
              static_cast<int32_t>(subject.rfind(wanted) + 1));

    std::vector<Codes> pieces;
    Codes replaced;
    size_t at = 0;
    for (size_t found = 0; (found = subject.find(wanted, at)) != Codes::npos; at = found + wanted.size())
      replaced += pieces.emplace_back(subject.substr(at, found - at)) + other;
    replaced += pieces.emplace_back(subject.substr(at));
    ASSERT_EQ(show(replace(context, of(subject), of(wanted), of(other))), spelt(replaced));
    ASSERT_EQ(show(splitIndex(of(subject), of(wanted), nth - 1)),
              subject.empty() || nth > std::ssize(pieces) ? "NULL" : spelt(pieces[nth - 1]));
  }
}

TEST_F(Text, EditsCountCodePoints) {
  for (int round = 0; round < 2000; ++round) {
    const Codes subject = codes(90);
    const Codes filler = codes(40) + U'.';
    const size_t length = between(0, 150);
    SCOPED_TRACE(spelt(subject));
    Codes padding;
    while (padding.size() + subject.size() < length) padding += filler[padding.size() % filler.size()];
    ASSERT_EQ(show(padStart(context, of(subject), length, of(filler))),
              spelt((padding + subject).substr(0, length)));
    ASSERT_EQ(show(padEnd(context, of(subject), length, of(filler))),
              spelt((subject + padding).substr(0, length)));
    ASSERT_EQ(show(repeat(context, of(subject), length % 7)), times(spelt(subject), length % 7));
    ASSERT_EQ(show(reverseText(context, of(subject))), spelt({subject.rbegin(), subject.rend()}));
    ASSERT_EQ(show(overlay(context, of(subject), of(filler), length + 1, 3)),
              spelt(length < subject.size() ? Codes(subject).replace(length, 3, filler) : subject));

    Codes title = subject;
    uint32_t hash = 0;
    for (size_t i = 0; i < title.size(); ++i) {
      const bool inWord = i > 0 && Codes(U"abZ7").find(subject[i - 1]) != Codes::npos;
      if (title[i] > '9' && title[i] < 0x80) title[i] = inWord ? title[i] | 0x20 : title[i] & ~0x20;
      forEachUtf16Unit(subject[i], [&](char16_t unit) { hash = 31 * hash + unit; });
    }
    ASSERT_EQ(show(capitalize(context, of(subject))), spelt(title));
    ASSERT_EQ(javaHash(of(subject)), static_cast<int32_t>(hash));
  }
  EXPECT_EQ(firstCode(text("é")), 0xE9);
}

TEST_F(Text, EncodingsComeBack) {
  for (int round = 0; round < 1000; ++round) {
    const String subject = of(codes(70));
    ASSERT_EQ(show(fromBase64(context, *toBase64(context, subject))), subject.view());
    ASSERT_EQ(show(fromHex(context, *toHex(context, subject))), subject.view());
    ASSERT_EQ(show(urlDecode(context, *urlEncode(context, subject))), subject.view());
    const Charset charset(pick({"utf8", "UTF-16", "UTF-16BE", "utf-16le"}));
    ASSERT_EQ(show(charset.decode(context, *charset.encode(context, subject))), subject.view());
    const uint64_t number = bits() >> between(0, 63);
    ASSERT_EQ(std::stoull(show(toBinary(context, number)), nullptr, 2), number);
    ASSERT_EQ(std::stoull(show(toHex(context, number)), nullptr, 16), number);
  }
}

TEST_F(Text, AnyBytesDecodeToUtf8) {
  for (int round = 0; round < 3000; ++round) {
    const Bytes input = bytes(joined(
        {"a", "\x80", "\xA0", "\xBF", "\xC0", "\xC3", "\xD8", "\xDC", "\xE0", "\xED", "\xF0", "\xF4", "\xFF"},
        9));
    const String decoded =
        *Charset(pick({"UTF-8", "UTF-8", "UTF-16", "ASCII", "latin1"})).decode(context, input);
    Codes read;
    for (const char* at = decoded.data; at < decoded.end();) read += takeCharacter(at);
    ASSERT_EQ(spelt(read), decoded.view());
    for (const char32_t code : read) ASSERT_TRUE(code <= kLastCharacter && !isSurrogate(code));
  }
}

TEST_F(Text, FailuresNameTheValue) {
  const std::string tooLong = "the result for 'ab' would be longer than 64 MiB, which is the limit";
  EXPECT_EQ(show(repeat(context, text("ab"), INT64_MAX)), tooLong);
  EXPECT_EQ(show(padStart(context, text("ab"), INT64_MAX, text("水a"))), tooLong);
  EXPECT_EQ(show(repeat(context, text(""), INT64_MAX)), "");
  const String large = text(times("a", 9000));
  EXPECT_FALSE(replace(context, large, text("a"), large).ok());
  EXPECT_FALSE(replace(context, large, text(""), large).ok());
  EXPECT_FALSE(regexpReplace(context, large, Prepared<Regex>(Regex("a")), large).ok());
  for (const char* digits : {"Q", "QQ=", "Q===", "QQ==QQ==", "QQ Q"})
    EXPECT_EQ(show(fromBase64(context, text(digits))), "'" + std::string(digits) + "' is not base64");
  EXPECT_EQ(show(sha2(context, text(""), 100)), "a SHA-2 digest has 224, 256, 384 or 512 bits, not 100");
  EXPECT_EQ(show(findNth(context, large, large, 1, 0)),
            "INSTR counts occurrences from 1, so there is no number 0");
  EXPECT_TRUE(Charset("utf-9").fault().starts_with("the character set 'utf-9' is unknown"));
}

TEST_F(Text, OverlappingOccurrencesAreNotComparedAgain) {
  EXPECT_EQ(*findNth(context, text(times("ab", 1'000'000)), text(times("ab", 500'000)), 1, 500'000), 999'999);
}

TEST_F(Text, UuidsDiffer) {
  std::set<std::string> seen;
  for (int i = 0; i < 1000; ++i) seen.insert(show(randomUuid(context)));
  EXPECT_EQ(seen.size(), 1000);
}

TEST_F(Text, FaultyPatternsSayWhy) {
  const std::pair<std::string, std::string_view> faults[] = {
      {"(a", "a ')' is missing"},
      {"a)", "a ')' has no '('"},
      {"[a", "a ']' is missing"},
      {"[z-a]", "a range of characters is backwards"},
      {"a**", "a '*' has nothing to repeat"},
      {"a{", "a '{' must begin a count, as in {2} or {2,5}"},
      {"a{3,2}", "{3,2} is backwards"},
      {"a\\", "it ends in a backslash"},
      {"\\y", "\\y has no meaning there"},
      {"\\u12", "\\u must be followed by four hexadecimal digits"},
      {"\\x{110000}", "\\x must be followed by a character's code"},
      {"\\p{Leek}", "\\p{Leek} is unknown"},
      {"\\p{InOgham}", "\\p{InOgham} is unknown, or not supported yet"},
      {"(?P<a>b)", "a '(?' begins neither a kind of group nor flags"},
      {"(?<a_b>c)", "a group's name must be a letter, then letters or digits"},
      {"(?<a>b)(?<a>c)", "two groups are named 'a'"},
      {"\\k<a>", "no group is named 'a'"},
      {"(?<=a+)b",
       "a lookbehind with no longest match, or more than 1024 ways to match, is not supported yet"},
      {times("(", 100'000), "it is nested more than 100 deep"},
      {times("[", 100'000), "it is nested more than 100 deep"},
      {"((a{1000}){1000}){1000}", "regular expression is too large"}};
  for (const auto& [pattern, fault] : faults) EXPECT_EQ(Regex(pattern).fault(), fault);
  EXPECT_EQ(marked("", "(a"), "cannot use the regular expression '(a': a ')' is missing");
  EXPECT_FALSE(regexpExtract(context, text(""), Prepared<Regex>(Regex("(a")), 5).ok());
  EXPECT_EQ(SimilarPattern("a)(b").fault(), "cannot use the SIMILAR TO pattern 'a)(b': a ')' has no '('");
  EXPECT_NE(SimilarPattern("a!b", "!").fault(), "");
  EXPECT_NE(SimilarPattern("a", "").fault(), "");
}

TEST_F(Text, HardPatternsEndInAnAnswerOrAnError) {
  const std::string run = times("a", 100'000);
  EXPECT_EQ(count(run.substr(0, 50) + "!", "(a+)+$"), "0");
  EXPECT_EQ(count(run + "é", "(a|aa)+$"), "0");
  EXPECT_EQ(count(run, "(a|b)*(?!.)"), "2");
  EXPECT_EQ(count(times("a ", 100'000), "\\s+"), "100000");
  std::string words = "x";
  for (int i = 0; i < 15'000; ++i) words += "|w" + std::to_string(i) + "w";
  EXPECT_EQ(marked("a w14999w", words), "a #");
  for (const char* pattern : {"a*[bc]|a", "(?:(?=a*[bc])|a)*[de]", "(a*)\\1[bc]"})
    EXPECT_TRUE(count(run, pattern).ends_with("it backtracks too much")) << pattern;
}

TEST_F(Text, NoShortCutOfPcre2ChangesAMatch) {
  EXPECT_EQ(marked("ba", "(?:ba|b)a*[ab]"), "#");
  EXPECT_EQ(marked("a", "(?=a)b?a"), "#");
  EXPECT_EQ(marked("aaaa", "(?>a+|\\w)a"), "aaaa");
}

// A long text passes by the brief search, and a lookahead rules RE2 out.
TEST_F(Text, EveryEngineFindsTheSameMatches) {
  const std::string filler = times("~", 1100);
  for (int round = 0; round < 400; ++round) {
    std::string pattern;
    for (int parts = between(1, 4); parts > 0; --parts) {
      pattern +=
          pick({"a", "ab", "é", "(a|b)", "(?:ba|b)", "[ab&&[^b]]", "\\s", "\\w", "\\p{L}", "\\R", "(?i:A)"});
      pattern += pick({"", "", "", "+", "+?", "{1,2}", "b?", "a*", "$", "\\b", "\\B", "(?m:$)", "\\n(?m:^)"});
    }
    const std::string subject =
        "~" +
        joined({"a", "a", "b", "ab", " ", "\n", round % 2 == 0 ? "\r" : "a", round % 3 == 0 ? "é" : "b"}, 12);
    SCOPED_TRACE(pattern + " / " + subject);
    const std::string expected = filler + marked(subject, pattern);
    ASSERT_EQ(marked(filler + subject, pattern), expected);
    ASSERT_EQ(marked(filler + subject, "(?=)(?:" + pattern + "|(?!))"), expected);
  }
}

}  // namespace
}  // namespace headrace::rt
