#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/state_spec.h"

// What a checkpoint holds. Users keep these for years: see docs/checkpoint-format.md before changing any.
namespace headrace::rt::stored {

constexpr uint32_t kVersion = 1;

/// Names some pages in the state log. Zero has none.
using Region = uint32_t;

struct Heap {
  Region region = 0;
  uint32_t pages = 0;
  std::map<uint32_t, uint32_t> longRuns;  // the first of several adjoining pages, and their count
  uint64_t next = 0;
  uint64_t limit = 0;
  uint32_t largestEntry = 1;
  std::vector<uint32_t> freeLists;

  HEADRACE_STORED(region, pages, longRuns, next, limit, largestEntry, freeLists)
};

struct Index {
  Region region = 0;
  uint32_t slots = 0;
  uint32_t size = 0;
  uint32_t oldest = 0;
  uint32_t newest = 0;

  HEADRACE_STORED(region, slots, size, oldest, newest)
};

struct Group {
  Heap heap;
  std::vector<Index> tables;
  std::vector<uint32_t> arrivals;

  HEADRACE_STORED(heap, tables, arrivals)
};

struct Side {
  bool inputEnded = false;
  std::map<uint32_t, Group> groups;  // those that hold anything

  HEADRACE_STORED(inputEnded, groups)
};

struct Timer {
  int64_t time = 0;
  uint64_t hash = 0;
  uint32_t entry = 0;
  uint32_t side = 0;

  HEADRACE_STORED(time, hash, entry, side)
};

/// One owner's. Of those in the chunks, the ones that the watermark has passed do not count.
struct Timers {
  Heap heap;
  std::vector<uint32_t> chunks;
  uint32_t inLastChunk = 0;
  std::vector<Timer> overdue;

  HEADRACE_STORED(heap, chunks, inLastChunk, overdue)
};

struct State {
  StateSpec spec;
  std::vector<Side> sides;
  int64_t watermark = INT64_MIN;
  std::vector<Timers> timers;

  HEADRACE_STORED(spec, sides, watermark, timers)
};

struct Table {
  std::string name;
  /// Its path or its topic.
  std::string place;
  /// The connector's own bytes. Nothing until it has been opened.
  std::optional<std::string> position;
  /// A sink's transactions that may not have been committed, oldest first.
  std::vector<std::string> pending;

  HEADRACE_STORED(name, place, position, pending)
};

struct PartialRecord {
  std::string bytes;
  uint64_t offset = 0;
  uint64_t linesBefore = 0;

  HEADRACE_STORED(bytes, offset, linesBefore)
};

struct Source {
  Table table;
  /// Its place in the order in which sources take turns. Nothing once it has ended.
  std::optional<uint32_t> turn = 0;
  uint32_t turnsPassed = 0;
  int64_t watermark = 0;
  std::vector<int64_t> splitWatermarks;
  std::map<uint32_t, PartialRecord> partialRecords;  // by split

  HEADRACE_STORED(table, turn, turnsPassed, watermark, splitWatermarks, partialRecords)
};

struct Pace {
  struct Split {
    uint32_t source = 0;
    uint32_t split = 0;
    int64_t watermark = 0;
    uint64_t lastClaim = 0;

    HEADRACE_STORED(source, split, watermark, lastClaim)
  };

  uint64_t claims = 0;
  std::vector<Split> places;
  std::vector<Split> reports;

  HEADRACE_STORED(claims, places, reports)
};

/// How much of a state log belongs to a checkpoint.
struct LogExtent {
  uint64_t file = 0;
  uint64_t bytes = 0;
  uint64_t checksum = 0;
  Region lastRegion = 0;

  HEADRACE_STORED(file, bytes, checksum, lastRegion)
};

struct Checkpoint {
  std::string jobId;
  uint64_t number = 0;
  /// The paths that the job has been started from, each with the id and number of the checkpoint that was
  /// there.
  std::map<std::string, std::string> origins;
  std::string fingerprint;
  bool started = false;
  bool finished = false;
  uint32_t keyGroups = 0;
  /// See zoneOffsets.
  std::vector<int32_t> zone;
  int64_t processingTime = INT64_MIN;
  std::vector<Source> sources;
  std::vector<Table> sinks;
  Pace pace;
  std::vector<State> states;
  LogExtent log;

  HEADRACE_STORED(jobId, number, origins, fingerprint, started, finished, keyGroups, zone, processingTime,
                  sources, sinks, pace, states, log)
};

}  // namespace headrace::rt::stored
