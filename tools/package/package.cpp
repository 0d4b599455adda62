#include "tools/package/package.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <sstream>

// Each is taken apart by a structured binding, which stops compiling when a member is added and not stored.
namespace headrace::rt {

template <class Archive>
void serialize(Archive& archive, ColumnSpec& column) {
  auto& [name, kind, typeName, precision, scale, nullable, fields] = column;
  archive(name, kind, typeName, precision, scale, nullable, fields);
}

template <class Archive>
void serialize(Archive& archive, TableSpec& table) {
  auto& [name, columns, options, updating, metadata, parts, primaryKey, partitionKeys, overwrite,
         fixedPartition, hint] = table;
  archive(name, columns, options, updating, metadata, parts, primaryKey, partitionKeys, overwrite,
          fixedPartition, hint);
}

template <class Archive>
void serialize(Archive& archive, MessagePart& part) {
  auto& [prefix, columns, table] = part;
  archive(prefix, columns, table);
}

template <class Archive>
void serialize(Archive& archive, StageSpec& stage) {
  auto& [input, source, inputs, outputs, stateTables, scratchTables, drains, limits, hasWatermark, clock,
         fires, holdsBack, prunes, state] = stage;
  archive(input, source, inputs, outputs, stateTables, scratchTables, drains, limits, hasWatermark, clock,
          fires, holdsBack, prunes, state);
}

template <class Archive>
void serialize(Archive& archive, ErrorSite& site) {
  auto& [place, excerpt] = site;
  archive(place, excerpt);
}

template <class Archive>
void serialize(Archive& archive, JobSpec& job) {
  auto& [name, sources, readFirst, sinks, lookups, stages, channels, sites, settings, fingerprint] = job;
  archive(name, sources, readFirst, sinks, lookups, stages, channels, sites, settings, fingerprint);
}

}  // namespace headrace::rt

namespace headrace {

template <class Archive>
void serialize(Archive& archive, Package& package) {
  auto& [jobs, defaults, cpu, sharedObject] = package;
  archive(jobs, defaults, cpu, sharedObject);
}

namespace {

struct Footer {
  uint64_t size;
  uint64_t checksum;
};

#ifdef __x86_64__
constexpr CpuLevel kCpuLevels[] = {
    {"x86-64", [] { return true; }},
    {"x86-64-v2", [] { return __builtin_cpu_supports("x86-64-v2") != 0; }},
    {"x86-64-v3", [] { return __builtin_cpu_supports("x86-64-v3") != 0; }},
    {"x86-64-v4", [] { return __builtin_cpu_supports("x86-64-v4") != 0; }},
};
constexpr std::string_view kDefaultCpu = "x86-64-v2";
#else
constexpr CpuLevel kCpuLevels[] = {{"generic", [] { return true; }}};
constexpr std::string_view kDefaultCpu = "generic";
#endif

}  // namespace

std::string symbolPrefix(size_t index, const rt::JobSpec& job) {
  const rt::Options& sink = job.sinks.front().options;
  return fmt::format("job{}_{}", index, sink.at("connector") == "result" ? sink.at("format") + "_" : "");
}

std::string pack(const Package& package) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(package);
  std::string bytes = std::move(stream).str();
  const Footer footer{bytes.size(), XXH3_64bits(bytes.data(), bytes.size())};
  return bytes.append(reinterpret_cast<const char*>(&footer), sizeof footer);
}

std::optional<Package> unpack(std::string_view executable) {
  Footer footer{};
  if (executable.size() < sizeof footer) return std::nullopt;
  executable.remove_suffix(sizeof footer);
  std::memcpy(&footer, executable.data() + executable.size(), sizeof footer);
  if (footer.size > executable.size()) return std::nullopt;
  const std::string bytes(executable.substr(executable.size() - footer.size));
  if (XXH3_64bits(bytes.data(), bytes.size()) != footer.checksum) return std::nullopt;
  std::istringstream stream(bytes);
  Package package;
  cereal::BinaryInputArchive{stream}(package);
  return package;
}

std::span<const CpuLevel> cpuLevels() { return kCpuLevels; }
std::string_view defaultCpu() { return kDefaultCpu; }

}  // namespace headrace
