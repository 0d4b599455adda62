#include "connectors/json/json_templates.h"

#include <algorithm>
#include <cstring>

#include "connectors/json/json_values.h"
#include "runtime/values/cpu_levels.h"

namespace headrace::connectors {
namespace {

using Vector = rt::ByteVector<32>;

// What a miss costs, and what making a template does, beside the gain from one record.
constexpr int32_t kCostOfMiss = 1;
constexpr int32_t kCostOfMaking = 32;
constexpr uint32_t kRecordsOfRest = 4096;

}  // namespace

struct TemplateReading {
  using Hole = JsonTemplate::Hole;

  [[gnu::always_inline]] static const char* read(const JsonTemplate* known, const char* at,
                                                 JsonIndex* index) {
    const char* const base = index->base();
    const int32_t* const stops = index->seek(index->cursor, at);
    *known->record_ = {at, 0, Span::Form::Object};
    for (const JsonTemplate::Step& step : known->steps_) {
      if ((~Vector(at).equals(Vector(step.bytes)) & step.compared) != 0) return nullptr;
      const char* start = at + step.size;
      if (step.hole == Hole::Text) {
        *step.span = spanOf(start, at = base + stops[step.stop], Span::Form::Plain);
      } else if (step.hole < Hole::Object) {
        at = base + stops[step.stop] - step.back;
        Span::Form form = Span::Form::Plain;
        const int64_t digits = std::countr_zero(~uint64_t{Vector(start).digits()});
        if (start + digits != at || digits == 0 || (*start == '0' && digits > 1)) [[unlikely]] {
          if (skipShortValue(start, step.hole == Hole::BareInteger, form) != at) return nullptr;
        }
        *step.span = spanOf(start, at, form);
      } else {
        at = start;
        if (step.hole == Hole::Object) *step.span = {start - 1, 0, Span::Form::Object};
      }
    }
    index->cursor = stops + known->steps_.back().stop;
    return at;
  }
};

const char* JsonTemplate::read(const char* at, JsonIndex& index) const {
  return empty() ? nullptr : rt::withBestVectors<TemplateReading::read>(this, at, &index);
}

JsonTemplate JsonTemplate::of(std::string_view line, Span& record, std::vector<Value> values) {
  JsonTemplate made;
  made.record_ = &record;
  uint32_t stops = 0;
  auto quotesLeft = 2 * std::ssize(values);
  const char* at = line.data();
  const auto addBytesUpTo = [&](const char* end) -> Step& {
    do {
      const std::string_view bytes(at, std::min<size_t>(end - at, sizeof(Vector)));
      stops += std::ranges::count_if(bytes, JsonIndex::isStop);
      quotesLeft -= std::ranges::count(bytes, '"');
      Step& step = made.steps_.emplace_back(Step{.compared = Vector::first(bytes.size()),
                                                 .size = static_cast<uint32_t>(bytes.size()),
                                                 .stop = stops,
                                                 .hole = Hole::None});
      at += bytes.copy(step.bytes, bytes.size());
    } while (at != end);
    return made.steps_.back();
  };

  std::ranges::sort(values, {}, [](const Value& value) { return value.span->data; });
  for (const auto [span, wantsInteger] : values) {
    // A key whose span is not set counts as null.
    if (span->form == Span::Form::Null) continue;
    if (span->form == Span::Form::Nested) return {};
    // A span is set only once the bytes have shown what kind of value it is, since a later try may not set
    // it.
    const bool isObject = span->form == Span::Form::Object;
    Step& step = addBytesUpTo(span->data + isObject);
    at += span->size;
    step.span = span;
    if (isObject) {
      step.hole = Hole::Object;
    } else if (span->data[-1] == '"') {
      step.hole = Hole::Text;
      quotesLeft += 2;
    } else {
      step.hole = wantsInteger ? Hole::BareInteger : Hole::Bare;
      step.back = std::find_if(at, line.end(), JsonIndex::isStop) - at;
    }
  }
  addBytesUpTo(line.end());
  return quotesLeft == 0 ? made : JsonTemplate();
}

const char* JsonTemplates::tryOthers(const char* at, JsonIndex& index) {
  for (auto* other = recent_.begin() + 1; other != recent_.end(); ++other) {
    if (const char* end = other->read(at, index)) {
      std::rotate(recent_.begin(), other, other + 1);
      return end;
    }
  }
  if ((credit_ -= kCostOfMiss) < 0) {
    rest_ = kRecordsOfRest;
    credit_ = static_cast<int32_t>(recent_.size()) * kCostOfMaking;
  }
  return nullptr;
}

void JsonTemplates::add(JsonTemplate made) {
  credit_ -= kCostOfMaking;
  if (made.empty()) return;
  std::shift_right(recent_.begin(), recent_.end(), 1);
  recent_.front() = std::move(made);
}

}  // namespace headrace::connectors
