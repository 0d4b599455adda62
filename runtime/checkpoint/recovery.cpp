#include "runtime/checkpoint/recovery.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/io.h"
#include "runtime/checkpoint/rearrange.h"

namespace headrace::rt {
namespace {

const std::string* firstMissing(const std::vector<std::string>& needed,
                                const std::vector<std::string>& present) {
  const auto missing = std::ranges::find_if(
      needed, [&](const std::string& one) { return std::ranges::count(present, one) == 0; });
  return missing == needed.end() ? nullptr : &*missing;
}

bool holdsAnything(const stored::State& state) {
  return std::ranges::any_of(state.sides, [](const stored::Side& side) { return !side.groups.empty(); });
}

bool fitsStage(const stored::State& state, const StageSpec& stage) {
  for (const stored::Side& side : state.sides) {
    for (const auto& [number, group] : side.groups) {
      if (group.tables.size() != stage.stateTables || (number != 0 && stage.input != StageSpec::Input::Hash))
        return false;
    }
  }
  return state.sides.size() == stage.inputs.size() && state.timers.empty() != stage.clock.has_value();
}

/// Why state of the same name cannot serve a stage, if it cannot.
std::optional<std::string> obstacle(const stored::State& state, const StageSpec& stage, bool sameZone) {
  const StateSpec &stored = state.spec, &wanted = *stage.state;
  if (stored.shape != wanted.shape)
    return fmt::format("it was kept as `{}`, and is now needed as `{}`", stored.shape, wanted.shape);
  if (const std::string* column = firstMissing(wanted.columns, stored.columns))
    return fmt::format("it does not hold `{}`, which is now needed", *column);
  if (const std::string* test = firstMissing(stored.predicates, wanted.predicates))
    return fmt::format("it holds only the rows that passed `{}`, and the others are now needed too", *test);
  if (stored.isLocal && !sameZone) return "its windows are in another 'table.local-time-zone'";
  if (!fitsStage(state, stage) || !Rearrangement::between(stored, wanted))
    return "it holds other columns than are now needed, and cannot be rearranged";
  return std::nullopt;
}

class Planner {
 public:
  Planner(Recovery& recovery, const JobSpec& job, const JobTables& tables)
      : recovery_(recovery), checkpoint_(recovery.checkpoint), job_(job), tables_(tables) {}

  absl::Status plan() {
    std::vector<stored::Table> sources;
    for (const stored::Source& source : checkpoint_.sources) sources.push_back(source.table);
    recovery_.sources = matchTables(sources, tables_.sources, "reads");
    recovery_.sinks = matchTables(checkpoint_.sinks, tables_.sinks, "writes");
    recovery_.states.resize(job_.stages.size());
    if (!checkpoint_.started) return absl::OkStatus();
    if (!moved_.empty()) {
      return refuse(
          fmt::format("this checkpoint belongs to another job, which {}\nGive this job a folder of its "
                      "own. If its tables have only moved, set 'execution.state-recovery.path' to this "
                      "file once.",
                      moved_));
    }
    if (checkpoint_.finished && checkpoint_.fingerprint != job_.fingerprint) {
      return refuse(
          fmt::format("this checkpoint belongs to another job, which has finished writing table '{}' "
                      "with another query\nGive this job a folder of its own, or remove {}.",
                      checkpoint_.sinks.front().name, recovery_.folder.path()));
    }
    for (size_t index = 0; index < checkpoint_.sinks.size(); ++index) {
      if (checkpoint_.sinks[index].pending.empty() || isTaken(recovery_.sinks, index)) continue;
      return refuse(
          fmt::format("this checkpoint holds rows for table '{}' that may not have been committed\n"
                      "Start and stop the job once with its INSERT into that table.",
                      checkpoint_.sinks[index].name));
    }
    if (checkpoint_.finished) return absl::OkStatus();
    for (size_t index = 0; index < sources.size(); ++index) {
      if (!isTaken(recovery_.sources, index))
        lost_.push_back(
            fmt::format("the position in table '{}': the job no longer reads it", sources[index].name));
    }
    if (checkpoint_.fingerprint != job_.fingerprint) noteEdits();
    matchStates();
    if (!lost_.empty() && !recovery_.rules.mayDropState) {
      return refuse(
          fmt::format("the job has changed, and cannot keep all of this checkpoint's state:\n  - {}\n"
                      "To drop that and keep the rest, set '{}' = 'true'.",
                      absl::StrJoin(lost_, "\n  - "), kDropStateSetting));
    }
    for (const std::string& lost : lost_) recovery_.notes.push_back("dropping " + lost);
    return absl::OkStatus();
  }

 private:
  using Places = std::vector<std::optional<size_t>>;

  static bool isTaken(const Places& places, size_t index) { return std::ranges::count(places, index) != 0; }

  absl::Status refuse(std::string_view cause) const {
    return faultAt(recovery_.folder.checkpointPath(checkpoint_.number), cause);
  }

  Places matchTables(const std::vector<stored::Table>& stored, const std::vector<stored::Table>& wanted,
                     std::string_view verb) {
    Places places;
    for (const stored::Table& table : wanted) {
      const auto found = std::ranges::find(stored, table.name, &stored::Table::name);
      std::optional<size_t>& place = places.emplace_back();
      if (found == stored.end()) continue;
      const bool sameKind =
          found->place.substr(0, found->place.find(' ')) == table.place.substr(0, table.place.find(' '));
      const bool hasMoreTopics =
          table.place.starts_with("topic ") && table.place.starts_with(found->place + ';');
      if (found->place == table.place || hasMoreTopics || (recovery_.rules.named && sameKind)) {
        place = found - stored.begin();
      } else if (!recovery_.rules.named) {
        moved_ = fmt::format("{} table '{}' at {}, not at {}", verb, table.name, found->place, table.place);
      }
    }
    return places;
  }

  void noteEdits() {
    recovery_.notes.emplace_back("the job has been edited; the rows that it has written stay as they are");
    for (size_t index = 0; index < checkpoint_.sinks.size(); ++index) {
      if (!isTaken(recovery_.sinks, index))
        lost_.push_back(fmt::format("the INSERT into table '{}': this statement no longer has it",
                                    checkpoint_.sinks[index].name));
    }
    for (size_t index = 0; index < tables_.sinks.size(); ++index) {
      if (!recovery_.sinks[index])
        recovery_.notes.push_back(
            fmt::format("table '{}' gets only the changes from here on", tables_.sinks[index].name));
    }
  }

  void matchStates() {
    const bool sameZone = checkpoint_.zone == zoneOffsets(recovery_.rules.zone);
    std::vector<std::string> reasons(checkpoint_.states.size(), "nothing in the job computes it now");
    for (size_t stage = 0; stage < job_.stages.size(); ++stage) {
      const std::optional<StateSpec>& wanted = job_.stages[stage].state;
      if (!wanted) continue;
      // Of several that serve: the closest, and then one that no other stage has taken.
      const auto closeness = [&](size_t index) {
        const StateSpec& stored = checkpoint_.states[index].spec;
        return std::tuple(stored.predicates.size(), stored.columns == wanted->columns,
                          !isTaken(recovery_.states, index));
      };
      std::optional<size_t> best;
      for (size_t index = 0; index < checkpoint_.states.size(); ++index) {
        if (checkpoint_.states[index].spec.name != wanted->name) continue;
        if (std::optional<std::string> reason =
                obstacle(checkpoint_.states[index], job_.stages[stage], sameZone)) {
          reasons[index] = *std::move(reason);
        } else if (!best || closeness(index) > closeness(*best)) {
          best = index;
        }
      }
      recovery_.states[stage] = best;
      if (!best)
        recovery_.notes.push_back(wanted->label + " starts empty, and sees only the rows from here on");
    }
    for (size_t index = 0; index < checkpoint_.states.size(); ++index) {
      const stored::State& state = checkpoint_.states[index];
      if (holdsAnything(state) && !isTaken(recovery_.states, index))
        lost_.push_back(fmt::format("the state of {}: {}", state.spec.label, reasons[index]));
    }
  }

  Recovery& recovery_;
  const stored::Checkpoint& checkpoint_;
  const JobSpec& job_;
  const JobTables& tables_;
  std::string moved_;
  std::vector<std::string> lost_;
};

}  // namespace

std::vector<int32_t> zoneOffsets(const TimeZone& zone) {
  constexpr int64_t kJanuary2020 = 1'579'046'400'000, kJuly2020 = 1'594'771'200'000;
  return {zone.offsetAt(kJanuary2020), zone.offsetAt(kJuly2020)};
}

absl::StatusOr<Recovery> Recovery::plan(JobFolder folder, stored::Checkpoint checkpoint, const JobSpec& job,
                                        const JobTables& tables, Rules rules) {
  Recovery recovery{std::move(folder), std::move(checkpoint), std::move(rules)};
  HEADRACE_TRY(Planner(recovery, job, tables).plan());
  return recovery;
}

}  // namespace headrace::rt
