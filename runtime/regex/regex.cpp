#include "runtime/regex/regex.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

using regex::Backtracker;
using regex::Dialect;
using regex::Node;
using regex::Outcome;

constexpr size_t kLongestPattern = 1 << 20;
constexpr size_t kLongestBriefText = 1024;
constexpr int64_t kAllowancePerByte = 64;
constexpr int64_t kAutomatonBytes = 256 << 20;
constexpr int64_t kMeteredSteps = 200'000'000;

bool endsInLineBreak(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"\n", "\r", "\u0085", "\u2028", "\u2029"},
      [&](std::string_view ending) { return text.ends_with(ending); });
}

}  // namespace

Regex::Regex(std::string_view pattern, Extent extent) : pattern_(pattern) {
  try {
    if (pattern.size() > kLongestPattern) throw regex::Refusal{"it is longer than 1 MiB"};
    syntax_ = regex::parse(pattern);
    if (extent == Extent::WholeText) {
      syntax_.root = {.parts = {{.kind = Node::Kind::Anchor, .text = "\\A"},
                                std::move(syntax_.root),
                                {.kind = Node::Kind::Anchor, .text = "\\z"}}};
    }
    landmark_ = findLandmark(syntax_);
    landmark_.text.reserve(landmark_.text.size() + kSlack);
    if (landmark_.complete) return;
    brief_.emplace(translate(syntax_, Dialect::Pcre2), Backtracker::Limit::Brief);
    if (!brief_->fault().empty() && !automaton().usable()) fault_ = brief_->fault();
  } catch (const regex::Refusal& refusal) {
    fault_ = refusal.reason;
  }
}

Failure Regex::fail(Context& context) const {
  return context.fail(
      fmt::format("cannot use the regular expression {}: {}", quoteForMessage(pattern_), fault_));
}

regex::Automaton& Regex::automaton() const {
  return automaton_ ? *automaton_ : automaton_.emplace(translate(syntax_, Dialect::Re2));
}

Backtracker& Regex::metered() const {
  return metered_ ? *metered_
                  : metered_.emplace(translate(syntax_, Dialect::Pcre2), Backtracker::Limit::Metered);
}

Matches::Matches(const Regex& regex, String text, int32_t group)
    : regex_(regex),
      search_{.text = text, .group = group},
      automatonAllowance_(kAutomatonBytes + kAllowancePerByte * std::ssize(text.view())),
      meteredAllowance_(kMeteredSteps + kAllowancePerByte * std::ssize(text.view())),
      brief_(text.size <= kLongestBriefText),
      failed_(!regex.fault_.empty()) {}

bool Matches::next() {
  if (failed_ || search_.from > search_.text.size) return false;
  const Outcome outcome = find();
  failed_ = outcome == Outcome::GaveUp;
  if (outcome != Outcome::Found) return false;
  search_.from = search_.match.end() - search_.text.data;
  // After an empty match Java moves on by a character, while \G stays behind.
  search_.mustAdvance = search_.match.size == 0 && regex_.syntax_.continues;
  if (search_.match.size == 0 && !search_.mustAdvance)
    search_.from += search_.from < search_.text.size ? characterSize(*search_.match.data) : 1;
  return true;
}

Outcome Matches::find() {
  const String text = search_.text;
  if (const regex::Landmark& landmark = regex_.landmark_; !landmark.text.empty()) {
    const char* start = text.data + search_.from;
    const char* found = findText(textFrom(start, text), {landmark.text.data(), landmark.text.size()});
    if (found == nullptr) return Outcome::None;
    if (landmark.complete) {
      search_.captured = search_.match = {found, landmark.text.size()};
      return Outcome::Found;
    }
    start = found - std::min<int64_t>(landmark.reach, found - start);
    while (continuesCharacter(*start)) ++start;
    search_.from = start - text.data;
  }
  if (brief_) {
    const Outcome outcome = regex_.brief_->find(search_, meteredAllowance_);
    if (outcome != Outcome::GaveUp) return outcome;
    brief_ = false;
  }
  // To choose one match RE2 may read on to the end, so finding them all may take it quadratic time.
  automatonAllowance_ -= static_cast<int64_t>(text.size - search_.from);
  if (automatonAllowance_ >= 0 && automatonAgrees()) return regex_.automaton().find(search_);
  return regex_.metered().find(search_, meteredAllowance_);
}

bool Matches::automatonAgrees() {
  if (!automatonAgrees_) {
    const regex::Fidelity fidelity = regex_.syntax_.fidelity;
    const std::string_view text = search_.text.view();
    const auto plain = [&] { return !text.empty() && isAscii(search_.text) && text.find('\r') == text.npos; };
    automatonAgrees_ = regex_.automaton().usable() &&
                       (fidelity == regex::Fidelity::Always || !endsInLineBreak(text)) &&
                       (fidelity != regex::Fidelity::Plain || plain());
  }
  return *automatonAgrees_;
}

Failure Matches::fail(Context& context) const {
  if (!regex_.fault_.empty()) return regex_.fail(context);
  const std::string& fault = regex_.metered().fault();
  return context.fail(fmt::format("cannot match the regular expression {} against {}: {}",
                                  quoteForMessage(regex_.pattern_), quoteForMessage(search_.text.view()),
                                  fault.empty() ? "it backtracks too much" : fault));
}

}  // namespace headrace::rt
