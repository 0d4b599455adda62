#include "runtime/json/json_steps.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

#include "runtime/values/format.h"
#include "runtime/values/parse.h"

namespace headrace::rt::path {
namespace {

using Kind = JsonNode::Kind;

enum class Mode : uint8_t {
  Lax,
  Strict,     // a missing key or a value of the wrong kind is a fault, while the path is definite
  Demanding,  // a missing key always is: a filter's test for existence
};

/// Where in its path a step stands.
struct Place {
  Mode mode;
  bool isLast;
  bool afterDefinite;
  bool afterDescent;
};

/// The lists of all the paths that are under way lie on one stack. Each step adds its list after the one
/// before.
class Evaluator {
 public:
  Evaluator(Context& context, const JsonNode& document, size_t size, std::vector<const JsonNode*>& stack)
      : context_(context),
        arena_(context.arena),
        document_(document),
        stack_(stack),
        allowance_(kLeastAllowance + kAllowancePerByte * static_cast<int64_t>(size)) {
    stack.clear();
  }

  Outcome run(const Parsed& path) {
    const JsonNode* value = follow(path.steps, document_, path.lax ? Mode::Lax : Mode::Strict);
    if (allowance_ < 0) context_.fail("this JSON path passes the same values too many times");
    if (allowance_ < 0 || failed_) return {Outcome::Kind::Failed};
    if (error_ != nullptr) return {.kind = Outcome::Kind::Error, .reason = error_};
    return value == nullptr ? Outcome{Outcome::Kind::Missing} : Outcome{Outcome::Kind::Found, *value};
  }

 private:
  /// How many values a path may pass. One descent passes each value once, but each further one multiplies
  /// that.
  static constexpr int64_t kLeastAllowance = 4'000'000;
  static constexpr int64_t kAllowancePerByte = 16;

  bool stopped() const { return missing_ || error_ != nullptr || failed_ || allowance_ < 0; }

  /// Null if it finds nothing.
  const JsonNode* follow(const Steps& steps, const JsonNode& start, Mode mode) {
    const auto base = std::ssize(stack_);
    add(start);
    bool definite = true;
    bool afterDescent = false;
    for (const Step& step : steps.list) {
      const Place place{mode, &step == &steps.list.back(), definite, afterDescent};
      const auto end = std::ssize(stack_);
      const bool gathers = std::holds_alternative<Gathering>(step);
      if (gathers) add(gather(base));
      for (ptrdiff_t i = base; i < end && !stopped(); ++i) {
        std::visit([&](const auto& form) { apply(form, *stack_[i], place); }, step);
      }
      stack_.erase(stack_.begin() + base, stack_.begin() + end);
      definite = gathers || (definite && isDefinite(step, place.isLast));
      afterDescent = std::holds_alternative<Descent>(step);
    }
    const JsonNode* value = nullptr;
    if (!stopped() && (!definite || std::ssize(stack_) > base))
      value = definite ? stack_.back() : &gather(base);
    stack_.resize(base);
    missing_ = false;
    return value;
  }

  void add(const JsonNode& value) {
    stack_.push_back(&value);
    --allowance_;
  }

  const JsonNode& keep(const JsonNode& value) { return arena_.allocate<JsonNode>(1).front() = value; }

  const JsonNode& gather(ptrdiff_t base) {
    const std::span<JsonNode> items = arena_.allocate<JsonNode>(stack_.size() - base);
    std::transform(stack_.begin() + base, stack_.end(), items.begin(),
                   [](const JsonNode* item) { return *item; });
    return keep(jsonArray(items));
  }

  bool require(const JsonNode& value, Kind kind, Place place) {
    if (value.kind != kind && place.afterDefinite && place.mode != Mode::Lax) missing_ = true;
    return value.kind == kind;
  }

  void apply(const Keys& keys, const JsonNode& value, Place place) {
    if (!require(value, Kind::Object, place)) return;
    const auto base = std::ssize(stack_);
    for (const std::string& name : keys.names) {
      if (const JsonNode* member = value.member(name)) add(*member);
    }
    const size_t found = stack_.size() - base;
    const bool isSingle = keys.names.size() == 1;
    if (found < keys.names.size() &&
        (place.mode == Mode::Demanding || (place.mode == Mode::Strict && place.afterDefinite && isSingle))) {
      missing_ = true;
    }
    if (isSingle || !place.isLast) return;
    const std::span<JsonNode> members = arena_.allocate<JsonNode>(found);
    for (size_t i = 0; i < found; ++i) members[i] = *stack_[base + i];
    stack_.resize(base);
    if (!place.afterDescent || found == keys.names.size()) add(keep(jsonObject(arena_, members)));
  }

  void addItem(const JsonNode& array, int64_t index) {
    if (index < 0) index += std::ssize(array.items);
    if (index >= 0 && index < std::ssize(array.items)) add(array.items[index]);
  }

  void apply(const Indexes& indexes, const JsonNode& value, Place place) {
    if (!require(value, Kind::Array, place)) return;
    for (const int32_t index : indexes.places) addItem(value, index);
  }

  void apply(const Slice& slice, const JsonNode& value, Place place) {
    if (!require(value, Kind::Array, place)) return;
    // With both bounds, each index between them counts from the end if it is negative: [1:-1] is empty.
    const int64_t count = std::ssize(value.items);
    const int64_t from = slice.from.value_or(0);
    int64_t to = slice.to.value_or(from < 0 ? 0 : count);
    if (!slice.from && to < 0) to += count;
    for (int64_t index = std::max(from, -count); index < std::min(to, count); ++index) addItem(value, index);
  }

  void apply(Wildcard /*step*/, const JsonNode& value, Place /*place*/) {
    for (const JsonNode& item : value.items) add(item);
  }

  void apply(Descent /*step*/, const JsonNode& value, Place /*place*/) { descend(value); }

  void descend(const JsonNode& value) {
    --allowance_;
    if (value.isContainer()) add(value);
    for (const JsonNode& item : value.items) descend(item);
  }

  void apply(const Selection& selection, const JsonNode& value, Place place) {
    const auto passes = [&](const JsonNode& item) {
      return !stopped() && test(*selection.filter, item, place.mode);
    };
    if (value.kind == Kind::Object) {
      if (passes(value)) add(value);
    } else if (value.kind != Kind::Array) {
      if (place.afterDefinite) error_ = "a filter needs an array or an object";
    } else if (!place.afterDescent || passes(value)) {
      for (const JsonNode& item : value.items) {
        if (passes(item)) add(item);
      }
    }
  }

  void apply(Gathering /*step*/, const JsonNode& /*value*/, Place /*place*/) {}

  void apply(Function function, const JsonNode& value, Place place) {
    if (!place.afterDescent) add(keep(call(function, value)));
  }

  template <class T>
  JsonNode number(T value) {
    return {.kind = Kind::Number,
            .text = arena_.keep(formatValue(arena_.reserve(kMaxFormattedBytes), value))};
  }

  JsonNode call(Function function, const JsonNode& value) {
    if (function == Function::Length)
      return value.isContainer() ? number(int64_t{std::ssize(value.items)}) : JsonNode();
    allowance_ -= std::ssize(value.items);
    if (function != Function::Keys) return summarize(function, value);
    if (value.kind != Kind::Object) return {};
    const std::span<JsonNode> keys = arena_.allocate<JsonNode>(value.items.size());
    std::ranges::transform(value.items, keys.begin(), [](const JsonNode& member) {
      return JsonNode{.kind = Kind::String, .text = {member.key.data(), member.key.size()}};
    });
    return jsonArray(keys);
  }

  JsonNode summarize(Function function, const JsonNode& array) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (const JsonNode& item : array.items) {
      if (item.kind != Kind::Number) continue;
      const double value = parseFloating<double>(item.text).value_or(0);
      ++count;
      sum += value;
      squares += value * value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    const double result = function == Function::Min   ? least
                          : function == Function::Max ? most
                          : function == Function::Sum ? sum
                          : function == Function::Avg
                              ? sum / count
                              : std::sqrt(squares / count - sum * sum / count / count);
    if (array.kind != Kind::Array || count == 0) error_ = "its function needs an array with numbers";
    JsonNode node = number(result);
    if (!std::isfinite(result)) node.kind = Kind::String;
    return node;
  }

  const JsonNode* valueOf(const Operand& operand, const JsonNode& item, Mode mode) {
    static constexpr JsonNode kNull;
    const auto* steps = std::get_if<Steps>(&operand);
    if (steps == nullptr) return &std::get<JsonNode>(operand);
    const JsonNode* value = follow(*steps, steps->fromRoot ? document_ : item, mode);
    return value == nullptr && mode == Mode::Lax ? &kNull : value;
  }

  /// An array matches if any item does. What has no text matches as an empty one.
  bool matches(const Regex& pattern, const JsonNode* value) {
    const auto matchesWhole = [&](const JsonNode& item) {
      Matches search(pattern, item.text.size == 0 ? arena_.copy("") : item.text);
      if (!failed_ && search.next()) return true;
      if (search.failed()) search.fail(context_);
      failed_ = failed_ || search.failed();
      return false;
    };
    if (value != nullptr && value->kind == Kind::Array)
      return std::ranges::any_of(value->items, matchesWhole);
    return matchesWhole(value == nullptr ? JsonNode() : *value);
  }

  bool test(const Filter& filter, const JsonNode& item, Mode mode) {
    const auto holds = [&](const Filter& part) { return test(part, item, mode); };
    switch (filter.kind) {
      case Filter::Kind::Any: return std::ranges::any_of(filter.parts, holds);
      case Filter::Kind::All: return std::ranges::all_of(filter.parts, holds);
      case Filter::Kind::None: return std::ranges::none_of(filter.parts, holds);
      case Filter::Kind::Exists: return valueOf(filter.left, item, Mode::Demanding) != nullptr;
      case Filter::Kind::Match: return matches(*filter.pattern, valueOf(filter.left, item, mode));
      case Filter::Kind::Relation: break;
    }
    return filter.relation->holds(valueOf(filter.left, item, mode), valueOf(filter.right, item, mode));
  }

  Context& context_;
  Arena& arena_;
  const JsonNode& document_;
  std::vector<const JsonNode*>& stack_;
  int64_t allowance_;
  /// Ends the path that is being followed. The others end the whole evaluation.
  bool missing_ = false;
  const char* error_ = nullptr;
  bool failed_ = false;
};

}  // namespace

bool isDefinite(const Step& step, bool isLast) {
  if (const auto* keys = std::get_if<Keys>(&step)) return keys->names.size() == 1 || isLast;
  if (const auto* indexes = std::get_if<Indexes>(&step)) return indexes->places.size() == 1;
  return std::holds_alternative<Function>(step);
}

Outcome evaluate(Context& context, const Parsed& path, const JsonNode& document, size_t size) {
  thread_local std::vector<const JsonNode*> stack;
  return Evaluator(context, document, size, stack).run(path);
}

}  // namespace headrace::rt::path
