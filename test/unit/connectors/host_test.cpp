#include <gmock/gmock.h>

#include <cstdlib>

#include "tools/host/prepare.h"
#include "tools/host/progress.h"
#include "tools/host/settings.h"

namespace headrace::host {
namespace {

using testing::HasSubstr;

TEST(Settings, AreChecked) {
  const char* const cases[][3] = {
      {"paralelism.default", "2", "did you mean 'parallelism.default'?"},
      {"parallelism.default", "0", "must be from 1 to 32768"},
      {"parallelism.default", "many", "must be a whole number"},
      {"execution.runtime-mode", "bach", "one of 'streaming', 'batch'"},
      {"headrace.turbo", "true", "unknown setting"},
      {"headrace.source.block-size", "0", "from 1 byte to 64 mb"},
      {"table.local-time-zone", "Atlantis/Harbour", "must be a time zone"},
      {"table.local-time-zone", "GMT+19", "must be a time zone"},
      {"table.exec.emit.early-fire.enabled", "true", "not supported yet; remove it to run without firing"},
      {"table.exec.state.tll", "1 h", "did you mean"},
      {"table.exec.legacy-cast-behaviour", "enabled", "not supported yet"},
  };
  for (const auto& [key, value, expected] : cases)
    EXPECT_THAT(checkSetting(key, value).value_or(""), HasSubstr(expected));

  const char* const accepted[][2] = {
      {"input", "a.csv"},
      {"table.exec.source.idle-timeout", "0 s"},
      {"table.exec.legacy-cast-behaviour", "disabled"},
      {"table.local-time-zone", "UTC"},
      {"table.local-time-zone", "GMT-03:30"},
      {"execution.runtime-mode", "BATCH"},
      {"table.exec.mini-batch.allow-latency", "2 s"},
      {"taskmanager.memory.process.size", "4g"},
  };
  for (const auto& [key, value] : accepted) EXPECT_EQ(checkSetting(key, value), std::nullopt);
  EXPECT_TRUE(hasNoEffect("pipeline.object-reuse") && hasNoEffect("table.optimizer.agg-phase-strategy"));
  EXPECT_FALSE(hasNoEffect("pipeline.max-parallelism") || hasNoEffect("input"));
}

TEST(Settings, NoMoreThreadsThanKeyGroups) {
  EXPECT_EQ(readRunSettings({{"parallelism.default", "8"}}).parallelism, 8);
  EXPECT_EQ(readRunSettings({{"parallelism.default", "8"}, {"pipeline.max-parallelism", "3"}}).parallelism,
            3);
}

TEST(Prepare, FillsInOnce) {
  ::setenv("HEADRACE_TEST_FOLDER", "${a}", 1);
  EXPECT_EQ(*fillIn("${env:HEADRACE_TEST_FOLDER}/${a}$x${", {{"a", "${b}"}}), "${a}/${b}$x${");
  EXPECT_EQ(fillIn("${env:HEADRACE_TEST_UNSET}", {}).status().message(),
            "the environment variable HEADRACE_TEST_UNSET is not set");
}

TEST(Prepare, SetWinsOverDefinesAndFilledValuesAreChecked) {
  rt::JobSpec job;
  job.sources = {{.name = "g", .options = {{"connector", "datagen"}, {"number-of-rows", "${rows}"}}}};
  job.sinks = {{.options = {{"connector", "result"}}}};
  const HostOptions options{{{"rows", "many"}}, "json"};
  EXPECT_THAT(std::string(prepareJob(job, {}).status().message()),
              HasSubstr("table 'g': ${rows} has no value"));
  EXPECT_EQ(prepareJob(job, options).status().message(),
            "headrace: error: table 'g': 'number-of-rows' must be a whole number, not 'many'");
  job.settings["rows"] = "5";
  const rt::JobSpec prepared = *prepareJob(job, options);
  EXPECT_EQ(prepared.sources[0].options.at("number-of-rows"), "5");
  EXPECT_EQ(prepared.sinks[0].options.at("format"), "json");
}

TEST(Progress, ShowsBytesShareAndRate) {
  EXPECT_EQ(describeProgress(1'200'000'000, 4'000'000'000, 2), "1.2 GB of 4.0 GB (30%), 600.0 MB/s");
  EXPECT_EQ(describeProgress(999'990, std::nullopt, 1), "1.0 MB, 1.0 MB/s");
}

}  // namespace
}  // namespace headrace::host
