#include "runtime/regex/engines.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <utility>

namespace headrace::rt::regex {
namespace {

constexpr uint32_t kBriefSteps = 4096;
constexpr size_t kFirstStack = 32 << 10;
constexpr size_t kLargestStack = 256 << 20;

template <auto Free>
struct Freeing {
  void operator()(auto* object) const { Free(object); }
};
template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

}  // namespace

struct Backtracker::State {
  Translation translation;
  Owned<pcre2_code, pcre2_code_free> code;
  Owned<pcre2_match_data, pcre2_match_data_free> data;
  Owned<pcre2_match_context, pcre2_match_context_free> context;
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack;
  const size_t* offsets = nullptr;
  int64_t allowance = 0;
  size_t position = 0;

  /// The stretch that Java's `group` has, given the offsets of the first `count` of PCRE2's.
  std::optional<String> captured(const char* text, int32_t group, const size_t* bounds, size_t count) const {
    for (size_t i = count; i-- > 0;) {
      if (translation.groups[i] == group && bounds[2 * i] != PCRE2_UNSET)
        return String{text + bounds[2 * i], bounds[2 * i + 1] - bounds[2 * i]};
    }
    return std::nullopt;
  }

  /// About how many bytes the next item compares if it is a back-reference, which may fail without moving.
  int64_t comparisons(const pcre2_callout_block& step) const {
    constexpr std::string_view kReference = "\\k<g";
    const std::string_view item = std::string_view(translation.pattern).substr(step.pattern_position);
    if (!item.starts_with(kReference)) return 0;
    int32_t group = 0;
    std::from_chars(item.begin() + kReference.size(), item.end(), group);
    const auto* text = reinterpret_cast<const char*>(step.subject);
    const String wanted =
        captured(text, group, step.offset_vector, step.capture_top).value_or(String{text, 0});
    const auto alike = [](char left, char right) {
      return (left | 0x20) == (right | 0x20) || (left & 0x80) != 0;
    };
    return std::mismatch(wanted.data, wanted.end(), text + step.current_position, text + step.subject_length,
                         alike)
               .first -
           wanted.data;
  }

  /// Runs before each item. PCRE2's own limit starts afresh at each place, and misses the bytes of a run.
  static int meter(pcre2_callout_block* step, void* self) {
    State& state = *static_cast<State*>(self);
    const auto moved =
        static_cast<int64_t>(step->current_position - std::exchange(state.position, step->current_position));
    state.allowance -= 1 + std::abs(moved) + state.comparisons(*step);
    return state.allowance < 0 ? PCRE2_ERROR_CALLOUT : 0;
  }
};

Backtracker::Backtracker(const Translation& translation, Limit limit)
    : state_(new State{.translation = translation}) {
  const bool metered = limit == Limit::Metered;
  // The short cuts of PCRE2 10.42 miss the match of (?=a)b?a in "a", and find false ones in atomic groups.
  const uint32_t options = PCRE2_UTF | PCRE2_DOTALL | PCRE2_DUPNAMES | (metered ? PCRE2_AUTO_CALLOUT : 0) |
                           (translation.regular ? 0 : PCRE2_NO_START_OPTIMIZE);
  int error = 0;
  size_t offset = 0;
  state_->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translation.pattern.data()),
                                   translation.pattern.size(), options, &error, &offset, nullptr));
  if (state_->code) error = pcre2_jit_compile(state_->code.get(), PCRE2_JIT_COMPLETE);
  if (error != 0) {
    PCRE2_UCHAR message[256];
    fault_.assign(message, message + pcre2_get_error_message(error, message, sizeof(message)));
    return;
  }
  state_->data.reset(pcre2_match_data_create_from_pattern(state_->code.get(), nullptr));
  state_->offsets = pcre2_get_ovector_pointer(state_->data.get());
  state_->context.reset(pcre2_match_context_create(nullptr));
  pcre2_set_match_limit(state_->context.get(), metered ? std::numeric_limits<int32_t>::max() : kBriefSteps);
  if (metered) {
    state_->stack.reset(pcre2_jit_stack_create(kFirstStack, kLargestStack, nullptr));
    pcre2_jit_stack_assign(state_->context.get(), nullptr, state_->stack.get());
    pcre2_set_callout(state_->context.get(), State::meter, state_.get());
  }
}

Backtracker::~Backtracker() = default;

Outcome Backtracker::find(Search& search, int64_t& allowance) {
  if (!fault_.empty()) return Outcome::GaveUp;
  State& state = *state_;
  state.allowance = allowance;
  state.position = search.from;
  const int groups = pcre2_jit_match(
      state.code.get(), reinterpret_cast<PCRE2_SPTR>(search.text.data), search.text.size, search.from,
      search.mustAdvance ? PCRE2_NOTEMPTY_ATSTART : 0, state.data.get(), state.context.get());
  allowance = state.allowance;
  if (groups < 0) return groups == PCRE2_ERROR_NOMATCH ? Outcome::None : Outcome::GaveUp;
  search.match = {search.text.data + state.offsets[0], state.offsets[1] - state.offsets[0]};
  search.captured = state.captured(search.text.data, search.group, state.offsets, groups);
  return Outcome::Found;
}

struct Automaton::State {
  State(const Translation& translation, const RE2::Options& options)
      : program(translation.pattern, options), groups(translation.groups.size()) {}

  RE2 program;
  std::vector<re2::StringPiece> groups;
};

Automaton::Automaton(const Translation& translation) {
  RE2::Options options(RE2::Quiet);
  options.set_dot_nl(true);
  options.set_max_mem(64 << 20);
  state_ = std::make_unique<State>(translation, options);
}

Automaton::~Automaton() = default;

bool Automaton::usable() const { return state_->program.ok(); }

Outcome Automaton::find(Search& search) {
  std::vector<re2::StringPiece>& groups = state_->groups;
  if (!state_->program.Match(search.text.view(), search.from, search.text.size, RE2::UNANCHORED,
                             groups.data(), search.group + 1)) {
    return Outcome::None;
  }
  const re2::StringPiece captured = groups[search.group];
  search.match = {groups[0].data(), groups[0].size()};
  search.captured =
      captured.data() == nullptr ? std::nullopt : std::optional(String{captured.data(), captured.size()});
  return Outcome::Found;
}

}  // namespace headrace::rt::regex
