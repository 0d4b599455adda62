#include "connectors/kafka/properties.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <vector>

#include "base/io.h"
#include "base/suggest.h"
#include "runtime/context.h"

namespace headrace::connectors::kafka {
namespace {

constexpr std::string_view kPrefix = "properties.";

struct Pair {
  std::string_view name;
  std::string_view value;
};

// Java's defaults where librdkafka's differ, and what keeps a lone message from waiting.
constexpr Pair kDefaults[] = {
    {"client.id", "headrace"},           {"socket.nagle.disable", "true"},
    {"socket.keepalive.enable", "true"}, {"reconnect.backoff.max.ms", "1000"},
    {"enable.metrics.push", "false"},  // with it, closing often takes a second
};
constexpr Pair kSourceDefaults[] = {
    {"isolation.level", "read_uncommitted"},
    {"auto.offset.reset", "error"},
    {"check.crcs", "true"},
    {"fetch.wait.max.ms", "100"},  // any other request to a broker waits behind a fetch
    {"fetch.queue.backoff.ms", "5"},
    {"fetch.interval.ms", "6"},  // see cmake/librdkafka.patch
};
constexpr Pair kSinkDefaults[] = {
    {"linger.ms", "0"},
    {"partitioner", "murmur2_random"},
    {"delivery.timeout.ms", "120000"},
    {"message.max.bytes", "1048576"},
    {"queue.buffering.max.kbytes", "32768"},
};

constexpr Pair kRenamed[] = {
    {"client.id.prefix", "client.id"},
    {"fetch.max.wait.ms", "fetch.wait.max.ms"},
    {"max.request.size", "message.max.bytes"},
    {"buffer.memory", "queue.buffering.max.kbytes"},
    {"send.buffer.bytes", "socket.send.buffer.bytes"},
    {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
    {"ssl.truststore.certificates", "ssl.ca.pem"},
    {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
    {"ssl.keystore.key", "ssl.key.pem"},
    // librdkafka's second names for those that are looked at here.
    {"queue.buffering.max.ms", "linger.ms"},
    {"message.timeout.ms", "delivery.timeout.ms"},
    {"request.required.acks", "acks"},
    {"message.send.max.retries", "retries"},
    {"max.in.flight", "max.in.flight.requests.per.connection"},
    {"sasl.mechanisms", "sasl.mechanism"},
};

// These are read elsewhere, or tune Java's client, or concern the membership of a group, which no job joins.
constexpr std::string_view kNotPassedOn[] = {"auto.commit.interval.ms",
                                             "auto.include.jmx.reporter",
                                             "client.dns.lookup",
                                             "commit.offsets.on.checkpoint",
                                             "compression.gzip.level",
                                             "compression.lz4.level",
                                             "compression.zstd.level",
                                             "default.api.timeout.ms",
                                             "enable.auto.commit",
                                             "enable.metrics.push",
                                             "exclude.internal.topics",
                                             "flink.partition-discovery.interval-millis",
                                             "group.instance.id",
                                             "group.protocol",
                                             "group.remote.assignor",
                                             "heartbeat.interval.ms",
                                             "key.deserializer",
                                             "key.serializer",
                                             "max.block.ms",
                                             "max.poll.interval.ms",
                                             "max.poll.records",
                                             "metadata.max.idle.ms",
                                             "metadata.recovery.rebootstrap.trigger.ms",
                                             "metadata.recovery.strategy",
                                             "metric.reporters",
                                             "metrics.num.samples",
                                             "metrics.recording.level",
                                             "metrics.sample.window.ms",
                                             "partition.assignment.strategy",
                                             "partition.discovery.interval.ms",
                                             "partitioner.adaptive.partitioning.enable",
                                             "partitioner.availability.timeout.ms",
                                             "register.consumer.metrics",
                                             "register.producer.metrics",
                                             "session.timeout.ms",
                                             "socket.connection.setup.timeout.max.ms",
                                             "ssl.enabled.protocols",
                                             "ssl.keymanager.algorithm",
                                             "ssl.keystore.location",
                                             "ssl.keystore.type",
                                             "ssl.protocol",
                                             "ssl.trustmanager.algorithm",
                                             "ssl.truststore.location",
                                             "ssl.truststore.password",
                                             "ssl.truststore.type",
                                             "transaction.timeout.ms",
                                             "value.deserializer",
                                             "value.serializer",
                                             "zookeeper.connect"};

constexpr std::string_view kNotYetPrefixes[] = {"transactional.id", "sasl.oauthbearer.", "sasl.login.",
                                                "partitioner.ignore.keys", "plugin.library.paths"};

template <class Range>
void addDefaults(Properties& properties, const Range& defaults) {
  for (const auto& [name, value] : defaults) properties.emplace(name, Property{std::string(value), ""});
}

bool namesJavaClass(std::string_view name) {
  return name.ends_with(".class") || name.ends_with(".classes") || name == "security.providers" ||
         name == "config.providers" || name == "ssl.provider";
}

std::optional<OptionFault> respell(const rt::Options& options, const std::string& name, Property& property) {
  std::string& value = property.value;
  if (name == "auto.offset.reset") {
    absl::AsciiStrToLower(&value);
    if (value != "earliest" && value != "latest" && value != "none")
      return badValue(options, property.option, "'earliest', 'latest' or 'none'");
    if (value == "none") value = "error";
  } else if (name == "bootstrap.servers") {
    if (value.empty() || value.find('@') != std::string::npos)
      return OptionFault{property.option, true,
                         fmt::format("'{}' must be a list of host:port, with no login", property.option)};
  } else if (property.option == "properties.buffer.memory") {
    const std::optional<int64_t> bytes = integerOption(options, property.option);
    if (!bytes) return badValue(options, property.option, "a number of bytes");
    value = std::to_string(std::max<int64_t>(*bytes / 1024, 1));
  } else if (name.ends_with(".buffer.bytes") && value == "-1") {
    value = "0";
  } else if (name == "ssl.endpoint.identification.algorithm" && value.empty()) {
    value = "none";
  } else if (name.ends_with(".pem")) {
    value = withLineBreaks(value);
  }
  return std::nullopt;
}

// As in Java, idempotence gives way to a setting that rules it out, unless the user has asked for it too.
bool allowsIdempotence(const Properties& properties) {
  const auto value = [&](const char* name, const char* otherwise) {
    return properties.contains(name) ? absl::AsciiStrToLower(properties.at(name).value) : otherwise;
  };
  const std::string acks = value("acks", "all");
  const std::string inFlight = value("max.in.flight.requests.per.connection", "5");
  return (acks == "all" || acks == "-1") && value("retries", "1") != "0" && inFlight.size() == 1 &&
         inFlight <= "5";
}

OptionFault unknownProperty(const std::string& option, rd_kafka_conf_t* configuration) {
  std::vector<std::string> known = {"properties.sasl.jaas.config"};
  const auto add = [&](std::string_view name) { known.push_back(fmt::format("{}{}", kPrefix, name)); };
  for (const Pair& pair : kRenamed) add(pair.name), add(pair.value);
  for (const std::string_view name : kNotPassedOn) add(name);
  for (const char* name :
       {"bootstrap.servers", "group.id", "sasl.username", "sasl.password", "compression.type",
        "ssl.ca.location", "ssl.key.password", "ssl.keystore.password", "auto.offset.reset"})
    add(name);
  size_t count = 0;
  const char** dump = rd_kafka_conf_dump(configuration, &count);  // those that have a value
  for (size_t index = 0; index < count; index += 2) add(dump[index]);
  rd_kafka_conf_dump_free(dump, count);
  return {option, false,
          fmt::format("unknown Kafka property {}{}", rt::quoteForMessage(option), didYouMean(option, known))};
}

std::optional<OptionFault> apply(const rt::Options& options, Role role, Placeholders placeholders,
                                 rd_kafka_conf_t* configuration) {
  const auto pending = [&](const Property& property) {
    return placeholders == Placeholders::Pending && !findPlaceholder(property.value).empty();
  };
  Properties properties;
  for (const auto& [option, value] : options) {
    if (!option.starts_with(kPrefix)) continue;
    std::string name = option.substr(kPrefix.size());
    if (std::ranges::count(kNotPassedOn, name) != 0) continue;
    if (namesJavaClass(name))
      return OptionFault{option, false,
                         fmt::format("'{}' names a Java class, and no Java runs here", option)};
    if (std::ranges::any_of(kNotYetPrefixes,
                            [&](std::string_view prefix) { return name.starts_with(prefix); }))
      return OptionFault{option, false, fmt::format("the option '{}' is not supported yet", option)};
    if (const Pair* renamed = std::ranges::find(kRenamed, name, &Pair::name); renamed != std::end(kRenamed))
      name = renamed->value;
    Property& property = properties[name] = {value, option};
    if (pending(property)) continue;
    if (auto fault = respell(options, name, property)) return fault;
  }
  const auto pendingLogin = [&](const auto& entry) {
    return (entry.first.starts_with("sasl.") || entry.first == "security.protocol") && pending(entry.second);
  };
  if (std::ranges::any_of(properties, pendingLogin)) {
    properties.erase("sasl.jaas.config");
  } else if (auto fault = translateLogin(properties)) {
    return fault;
  }

  addDefaults(properties, kDefaults);
  if (role == Role::Source) {
    addDefaults(properties, kSourceDefaults);
  } else {
    addDefaults(properties, kSinkDefaults);
    properties.emplace("enable.idempotence", Property{allowsIdempotence(properties) ? "true" : "false", ""});
  }
  for (const auto& [name, property] : properties) {
    char cause[512];
    const rd_kafka_conf_res_t result =
        rd_kafka_conf_set(configuration, name.c_str(), property.value.c_str(), cause, sizeof cause);
    if (result == RD_KAFKA_CONF_UNKNOWN) return unknownProperty(property.option, configuration);
    if (result != RD_KAFKA_CONF_OK && !pending(property))
      return OptionFault{property.option, true,
                         fmt::format("bad value for '{}': {}", property.option,
                                     std::string(absl::StripAsciiWhitespace(cause)))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<OptionFault> checkProperties(const rt::Options& options, Role role, Placeholders placeholders) {
  const Configuration configuration(rd_kafka_conf_new(), rd_kafka_conf_destroy);
  return apply(options, role, placeholders, configuration.get());
}

absl::StatusOr<Configuration> configure(const rt::Options& options, Role role) {
  Configuration configuration(rd_kafka_conf_new(), rd_kafka_conf_destroy);
  if (const auto fault = apply(options, role, Placeholders::Filled, configuration.get()))
    return absl::InvalidArgumentError(fault->message);
  HEADRACE_TRY(openStores(options, configuration.get()));
  return configuration;
}

}  // namespace headrace::connectors::kafka
