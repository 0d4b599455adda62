#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/check.h"
#include "codegen/generate.h"
#include "codegen/llvm/compile.h"
#include "codegen/llvm/jit.h"
#include "codegen/llvm/parallel.h"
#include "connectors/connector.h"
#include "runtime/exec/job.h"
#include "tools/driver/script.h"

namespace headrace::driver {

/// A file that holds some bytes for as long as this lives.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view bytes)
      : path_(std::filesystem::temp_directory_path() / "headrace-XXXXXX") {
    const int descriptor = ::mkstemp(path_.data());
    HEADRACE_CHECK(::write(descriptor, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()));
    ::close(descriptor);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  ~TemporaryFile() { ::unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// A script that ends in a SELECT, compiled once and run in this process as often as a test likes.
class CompiledQuery {
 public:
  struct Run {
    /// Laid over the options of the first source, and of the result. Generated code depends on neither.
    rt::Options source;
    rt::Options result;
    size_t blockBytes = connectors::Surroundings().blockBytes;
    uint32_t parallelism = 1;
    rt::Session session;
    /// For a query with a lookup join.
    std::function<std::unique_ptr<rt::LookupSource>(const rt::TableSpec&)> lookup;
    std::chrono::milliseconds idleTimeout{0};
    /// In place of the connectors.
    std::function<std::unique_ptr<rt::Source>(const rt::TableSpec&)> open;
  };
  struct Outcome {
    std::string rows;  // with no header
    std::string notes;
    std::string error;
  };

  /// `format` is as for --output. Throws ir::Diagnostic.
  CompiledQuery(const std::string& sql, codegen::Effort effort, const std::string& format = "changelog") {
    const std::vector<Job> jobs = planScript(std::make_shared<const ir::SourceFile>("test.sql", sql), {});
    spec_ = jobs.back().spec;
    spec_.sinks.front().options["format"] = format;
    codegen::Module module = codegen::generate(jobs.back().stages, spec_);
    const codegen::Target target{effort, ""};
    code_ = codegen::loadObjects(codegen::buildObjects(module, target, 1));
  }

  Outcome run(const Run& how) const {
    rt::JobSpec spec = spec_;
    for (const auto& [key, value] : how.source) spec.sources.front().options[key] = value;
    for (const auto& [key, value] : how.result) spec.sinks.front().options[key] = value;
    Outcome outcome;
    rt::Endpoints endpoints;
    for (const rt::TableSpec& table : spec.sources) {
      auto source =
          how.open ? how.open(table) : connectors::openSource(table, {how.parallelism, how.blockBytes});
      if (!source.ok()) return {.error = std::string(source.status().message())};
      endpoints.sources.push_back(*std::move(source));
    }
    for (const rt::TableSpec& table : spec.lookups) endpoints.lookups.push_back(how.lookup(table));
    endpoints.sinks.push_back(std::make_unique<Capture>(spec.sinks.front(), outcome.rows));
    const auto note = [&](const std::string& line) { outcome.notes += line + '\n'; };
    rt::JobControl control;
    outcome.error = std::string(
        rt::runJob(
            spec, code_, endpoints,
            {.parallelism = how.parallelism,
             .watermarkRules = [&](auto&) { return rt::WatermarkRules{.idleTimeout = how.idleTimeout}; },
             .session = how.session,
             .note = note},
            control)
            .message());
    return outcome;
  }

 private:
  class Capture final : public rt::Sink {
   public:
    Capture(const rt::TableSpec& table, std::string& rows) : rows_(rows) {
      if (table.options.at("format") != "changelog")
        encoder_ = connectors::formatOf(table).makeEncoder(table);
    }

    const void* encoder() const override { return encoder_.get(); }
    absl::Status write(std::string_view rows) override {
      rows_ += rows;
      return absl::OkStatus();
    }
    absl::Status flush() override { return absl::OkStatus(); }
    absl::StatusOr<std::unique_ptr<rt::Transaction>> seal(bool /*last*/) override { return nullptr; }

   private:
    std::string& rows_;
    std::shared_ptr<const void> encoder_;
  };

  rt::JobSpec spec_;
  rt::JobCode code_;
};

}  // namespace headrace::driver
