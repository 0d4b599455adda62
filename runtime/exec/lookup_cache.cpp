#include "runtime/exec/lookup_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/exec/stage_runner.h"
#include "runtime/exec/unfinished_record.h"

namespace headrace::rt {
namespace {

constexpr uint32_t kSparseness = 4;
constexpr std::chrono::milliseconds kPatience{100};

}  // namespace

LookupCache::LookupCache(const Table& table, const Session& session, PagePool& pool)
    : rows(pool, 1, kSparseness), isWhole(!table.caching), table_(table) {
  frame_.context.session = session;
  frame_.lookups = {this};
}

absl::Status LookupCache::fetch() {
  if (!isWhole && rows.tables.front().size() >= table_.caching->mostKeys) clear(rows);
  if (!isWhole && rows.tables.front().size() == 0) oldest_ = frame_.context.session.clock();
  const absl::StatusOr<std::unique_ptr<Source>> source = table_.source.find(std::exchange(key, {}));
  return source.ok() ? read(**source) : source.status();
}

void LookupCache::expire() {
  if (isWhole || !table_.caching->lifetime) return;
  if (frame_.context.session.clock() - oldest_ >= table_.caching->lifetime->count()) clear(rows);
}

absl::Status LookupCache::read(Source& source) {
  const std::unique_ptr<Decoder> decoder = source.makeDecoder();
  Block block;
  UnfinishedRecord unfinished;
  frame_.block = &block;
  frame_.decoder = decoder.get();
  for (bool noted = false;;) {
    const absl::StatusOr<Source::Poll> poll = source.claim(block, kPatience);
    if (!poll.ok() || *poll == Source::Poll::Ended) return poll.status();
    if (*poll == Source::Poll::NothingYet) continue;
    if (absl::Status loaded = source.load(block); !loaded.ok()) return loaded;
    if (!unfinished.empty()) unfinished.prependTo(block);

    std::fill_n(block.bytes.reserve(0), kSlack, 0);
    decoder->outcome = {};
    decoder->begin(block);
    table_.fill(&frame_);
    decoder->end();
    const Decoder::Outcome& outcome = decoder->outcome;
    if (frame_.fault) return failureOf(table_.job, frame_);
    if (outcome.fault) return recordError(source, block, *outcome.fault);
    const std::optional<RecordFault>& remark = outcome.firstIgnored ? outcome.firstIgnored : outcome.remark;
    if (remark && isWhole && table_.note && !std::exchange(noted, true)) {
      table_.note(fmt::format("{}: note: {}{}", source.locate(block, remark->offset),
                              outcome.firstIgnored ? "ignored: " : "", remark->message));
    }
    if (outcome.leftover != 0) unfinished.keep(block, outcome.leftover);
  }
}

void addToLookupKey(LookupCache& cache, const char* data, size_t size) { cache.key.emplace_back(data, size); }

bool fetchKey(LookupCache& cache, Context& context, uint64_t hash) {
  cache.hashOfKey = hash;
  const absl::Status status = cache.fetch();
  if (!status.ok()) context.fail(fmt::format("the lookup failed: {}", std::string(status.message())));
  return status.ok();
}

}  // namespace headrace::rt
