#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/functions/json_build.h"
#include "runtime/functions/json_query.h"
#include "runtime/json/json_number.h"
#include "runtime/json/json_path.h"
#include "test/unit/runtime/samples.h"

namespace headrace::rt {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view part, int count) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

class Json : public testing::Test, public Samples {
 public:
  Context context;

  /// The value that a path finds, as JSON; or "empty", or the error.
  std::string find(std::string_view document, const std::string& spelt) {
    context.arena.rewind();
    const JsonPath path(spelt);
    const auto found = jsonQuery(context, text(document), Prepared(path), JsonWrapper::Unconditional,
                                 JsonFallback::Null, JsonFallback::Error);
    if (!found.ok()) return context.error().substr(context.error().find("': ") + 1);
    return *found ? std::string((*found)->view().substr(1, (*found)->size - 2)) : "empty";
  }

  std::string value(int depth) {
    const int kind = between(depth > 0 ? 0 : 2, 2);
    if (kind == 2) {
      return pick({"1", "-0", "2.50", "1e3", "true", "null", R"("")", R"("]\"\u00e9")",
                   R"("a string that takes more than one vector")"});
    }
    std::string items;
    for (int count = between(0, 4); count > 0; --count) {
      items += std::string(items.empty() ? "" : pick({",", " ,\n"})) +
               (kind == 0 ? pick({R"("a":)", R"("b" : )", R"("\u0061":)", R"("ab":)"}) : "") +
               value(depth - 1);
    }
    return kind == 0 ? "{" + items + "}" : "[ " + items + "]";
  }
};

TEST_F(Json, OnePassFindsWhatTheTreeHas) {
  int found = 0;
  for (int round = 0; round < 10'000; ++round) {
    std::string document = value(3);
    if (round % 4 == 0) document.replace(bits() % document.size(), 1, pick({"", ",", "\"", "}", "\\", "e"}));
    const std::string spelt = "lax $" + joined({".a", ".b", "[0]", "[1]"}, 3);
    const std::string inOnePass = find(document, spelt);

    JsonNode root;
    const JsonNode* node = parseJson(context.arena, text(document), root) == nullptr ? &root : nullptr;
    ASSERT_EQ(isJson(text(document), JsonShape::Value), node != nullptr) << document;
    if (node == nullptr) {
      ASSERT_EQ(inOnePass, "empty") << document;
    } else if (node->kind != JsonNode::Kind::Null) {
      const path::Outcome inTree = path::evaluate(context, path::parse(spelt), root, document.size());
      const bool has = inTree.value.kind != JsonNode::Kind::Null;
      ASSERT_EQ(inOnePass, has ? writeJson(context.arena, inTree.value, SIZE_MAX)->view() : "empty")
          << spelt << " of " << document;
      found += has;
    }
  }
  EXPECT_GT(found, 1000);
}

TEST_F(Json, WrittenTextIsAFixedPointAndNoPartOfItIsValid) {
  for (int round = 0; round < 1000; ++round) {
    const std::string written = find("[" + value(3) + "]", "$");
    ASSERT_EQ(find(written, "$"), written);
    // The rest of the text stays in the slack.
    const String whole = text(written);
    ASSERT_FALSE(isJson(String{whole.data, bits() % whole.size}, JsonShape::Value)) << written;
  }
}

TEST_F(Json, QuotingComesUndone) {
  EXPECT_EQ((*jsonQuote(context, text("😀/\x01"))).view(), R"("\ud83d\ude00\/\u0001")");
  for (int round = 0; round < 2000; ++round) {
    const std::string original =
        joined({"plain words", "\"", "\\", "/", "\n", "\x1F", "é", "茶", "😀", "u"}, 12);
    ASSERT_EQ(jsonUnquote(context, *jsonQuote(context, text(original))).view(), original);
  }
}

TEST_F(Json, NumbersKeepTheirValueAndOrder) {
  const auto number = [&] {
    return std::string(pick({"", "-"})) + pick({"0", "1", "10", "25", "250"}) +
           pick({"", ".0", ".5", ".50", ".00000025"}) + pick({"", "e0", "E+1", "e-1", "e-7", "e2"});
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string left = number();
    const std::string right = number();
    ASSERT_TRUE(compareJsonNumbers(left, right) == (std::stod(left) <=> std::stod(right)))
        << left << " " << right;
    ASSERT_EQ(std::stod(std::string(canonicalJsonNumber(context.arena, text(left)).view())), std::stod(left));
  }
  EXPECT_TRUE(std::is_lt(compareJsonNumbers("9007199254740992", "9007199254740993")));
}

// Flink's own answers are in the conformance cases. For these it fails, or loses values.
TEST_F(Json, PathsBeyondFlink) {
  constexpr std::string_view kItems =
      R"([{"n": 1, "t": ["x", "y"]}, {"n": -2, "t": []}, {"n": 3, "t": ["y"]}])";
  EXPECT_EQ(find(kItems, "$[?(@.n in [3, -2.0])].n"), "[-2,3]");
  EXPECT_EQ(find(kItems, "$[?(@.n nin [3] && 'y' in @.t)].n"), "[1]");
  EXPECT_EQ(find(kItems, "$[?(@.t subsetof ['y', 'z'])].n"), "[-2,3]");
  EXPECT_EQ(find(kItems, "$[?(@.t anyof ['x'] || @.t empty true)].n"), "[1,-2]");
  EXPECT_EQ(find(kItems, "$[?(@.t noneof ['x'] && @.t size 1)].n"), "[3]");
  EXPECT_EQ(find(kItems, "$[?(@.t all ['y', 'x'])].n"), "[1]");
  EXPECT_EQ(find(kItems, "$[?(@.t =~ /X/i)].n"), "[1]");
  EXPECT_EQ(find(kItems, R"($[?(@ == {'t': ["y"], 'n': 3})].n)"), "[3]");
  EXPECT_EQ(find(kItems, "$[?(@.t[0] && !@.t[1])].n"), "[3]");
  EXPECT_EQ(find(kItems, "$..*.n"), "[1,-2,3]");
  EXPECT_EQ(find("[-3, -2]", "$.max()"), "-2.0");
  EXPECT_EQ(find(R"({"it's\n": 1})", R"($['it\'s\n'])"), "1");
}

TEST_F(Json, FaultsSayWhatIsWrong) {
  EXPECT_THAT(find("{}", "$.a b"), HasSubstr("brackets around a key with spaces"));
  EXPECT_THAT(find("{}", "$[?(@.a = 1)]"), HasSubstr("expected an operator"));
  EXPECT_THAT(find("{}", "$[0"), HasSubstr("expected ']' at the end of the path"));
  EXPECT_THAT(find("{}", "$.concat('a')"), HasSubstr("not supported yet"));
  EXPECT_THAT(find("{", "$.a"), HasSubstr("it is not valid JSON"));
  EXPECT_FALSE(normalJson(context, text("[1 2]")).ok());
  EXPECT_EQ(context.error(), "'[1 2]' is not valid JSON: expected ',' or ']'");
}

TEST_F(Json, AnyPathGivesAnAnswer) {
  for (int round = 0; round < 10'000; ++round) {
    const std::string spelt =
        joined({"$", "@", ".", "..", "a", "[",  "]",  "[?(", ")]", "(",  ")", "'",        "\\",
                "*", ":", ",", "-1", " ", "==", "=~", "/",   "!",  "&&", "{", "length()", "lax "},
               9);
    ASSERT_NE(find(R"({"a": [{"a": 1}, "a"]})", spelt), "") << spelt;
  }
}

TEST_F(Json, NestingAndWorkAreLimited) {
  const auto nested = [](int depth) { return repeated("[", depth) + repeated("]", depth); };
  EXPECT_EQ(find(nested(1000), "$"), nested(1000));
  EXPECT_THAT(find(nested(1001), "$"), HasSubstr("it is not valid JSON"));
  EXPECT_FALSE(isJson(text(nested(100'000)), JsonShape::Value));
  EXPECT_THAT(find(nested(1000), "$..*..*..*..*"), HasSubstr("too many times"));
  EXPECT_THAT(find("[]", "$" + repeated("[?(@", 100'000)), HasSubstr("at most 100 deep"));
  EXPECT_THAT(find("[]", "$[?(" + repeated("!(", 100'000)), HasSubstr("at most 100 deep"));
}

}  // namespace
}  // namespace headrace::rt
