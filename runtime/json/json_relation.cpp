#include "runtime/json/json_relation.h"

#include <algorithm>
#include <string>

#include "runtime/json/json_number.h"
#include "runtime/values/parse.h"
#include "runtime/values/text.h"

namespace headrace::rt {
namespace {

using Kind = JsonNode::Kind;
using Side = const JsonNode*;

bool is(Side side, Kind kind) { return side != nullptr && side->kind == kind; }

/// Inside arrays and objects, 1 and 1.0 differ.
bool same(const JsonNode& left, const JsonNode& right) {
  if (left.kind != right.kind || left.items.size() != right.items.size()) return false;
  if (left.kind != Kind::Object) {
    return left.text.view() == right.text.view() && std::ranges::equal(left.items, right.items, same);
  }
  return std::ranges::all_of(left.items, [&](const JsonNode& item) {
    const JsonNode* other = right.member(item.key);
    return other != nullptr && same(item, *other);
  });
}

bool spellsNumber(String text) {
  return text.view().find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
         parseAnyFloating<double>(text).has_value();
}

/// Between a number and a string, the left side says whether they are compared as numbers or as text.
bool equal(Side left, Side right) {
  if (is(left, Kind::Number) &&
      (is(right, Kind::Number) || (is(right, Kind::String) && spellsNumber(right->text)))) {
    return std::is_eq(compareJsonNumbers(left->text.view(), right->text.view()));
  }
  if (is(left, Kind::String) && is(right, Kind::Number)) return left->text.view() == right->text.view();
  return left != nullptr && right != nullptr && same(*left, *right);
}

bool identical(Side left, Side right) {
  return left != nullptr && is(right, left->kind) && equal(left, right);
}

template <bool (*Test)(std::partial_ordering)>
bool ordered(Side left, Side right) {
  if (left == nullptr || !is(right, left->kind)) return false;
  if (left->kind == Kind::Number) return Test(compareJsonNumbers(left->text.view(), right->text.view()));
  return left->kind == Kind::String && Test(compareLikeJava(left->text.view(), right->text.view()));
}

constexpr bool below(std::partial_ordering order) { return std::is_lt(order); }
constexpr bool atMost(std::partial_ordering order) { return std::is_lteq(order); }

bool among(Side value, Side list) {
  return is(list, Kind::Array) &&
         std::ranges::any_of(list->items, [&](const JsonNode& item) { return equal(value, &item); });
}

bool contains(Side whole, Side part) {
  if (is(whole, Kind::String) && is(part, Kind::String)) return findText(whole->text, part->text) != nullptr;
  return among(part, whole);
}

/// Whether both are arrays, and each item of the first is, or is not, among the second.
template <bool Wanted>
bool eachAmong(Side items, Side list) {
  return is(items, Kind::Array) && is(list, Kind::Array) &&
         std::ranges::all_of(items->items,
                             [&](const JsonNode& item) { return among(&item, list) == Wanted; });
}

bool anyAmong(Side items, Side list) {
  return is(items, Kind::Array) && is(list, Kind::Array) && !eachAmong<false>(items, list);
}

bool hasSize(Side value, Side size) {
  if (!(is(value, Kind::String) || is(value, Kind::Array)) || !is(size, Kind::Number)) return false;
  const size_t count = value->items.size() + (value->kind == Kind::String ? countCharacters(value->text) : 0);
  return std::is_eq(compareJsonNumbers(std::to_string(count), size->text.view()));
}

bool isEmpty(Side value, Side wanted) {
  if (value == nullptr || !(value->kind == Kind::String || value->isContainer()) ||
      !is(wanted, Kind::Boolean)) {
    return false;
  }
  return (value->text.size + value->items.size() == 0) == (wanted->text.view() == "true");
}

template <bool (*Holds)(Side, Side)>
bool negated(Side left, Side right) {
  return !Holds(left, right);
}

template <bool (*Holds)(Side, Side)>
bool swapped(Side first, Side second) {
  return Holds(second, first);
}

constexpr JsonRelation kRelations[] = {{"==", equal},
                                       {"!=", negated<equal>},
                                       {"===", identical},
                                       {"!==", negated<identical>},
                                       {"<", ordered<below>},
                                       {"<=", ordered<atMost>},
                                       {">", swapped<ordered<below>>},
                                       {">=", swapped<ordered<atMost>>},
                                       {"in", among},
                                       {"nin", negated<among>},
                                       {"contains", contains},
                                       {"all", swapped<eachAmong<true>>},
                                       {"subsetof", eachAmong<true>},
                                       {"anyof", anyAmong},
                                       {"noneof", eachAmong<false>},
                                       {"size", hasSize},
                                       {"empty", isEmpty}};

}  // namespace

const JsonRelation* findJsonRelation(std::string_view name) {
  const JsonRelation* relation = std::ranges::find(kRelations, name, &JsonRelation::name);
  return relation == std::end(kRelations) ? nullptr : relation;
}

}  // namespace headrace::rt
