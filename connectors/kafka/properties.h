#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "connectors/registry.h"

struct rd_kafka_conf_s;

// A table's 'properties.*' have the names of Java's client, or librdkafka's own.
namespace headrace::connectors::kafka {

/// Finds what is wrong with them, without opening a file. No message holds a secret.
std::optional<OptionFault> checkProperties(const rt::Options& options, Role role, Placeholders placeholders);

using Configuration = std::unique_ptr<rd_kafka_conf_s, void (*)(rd_kafka_conf_s*)>;

/// For checked options. A status holds only the cause.
absl::StatusOr<Configuration> configure(const rt::Options& options, Role role);

// What properties.cpp needs from security.cpp.

struct Property {
  std::string value;
  std::string option;  // where it came from, or empty for a default
};
/// By librdkafka's names.
using Properties = std::map<std::string, Property>;

/// Puts a user name and password in place of 'sasl.jaas.config', and checks that the login is whole.
std::optional<OptionFault> translateLogin(Properties& properties);
/// Gives PEM text the line breaks that Java lets a user write as spaces.
std::string withLineBreaks(const std::string& pem);
/// Sets up the files that 'ssl.truststore.location' and 'ssl.keystore.location' name.
absl::Status openStores(const rt::Options& options, rd_kafka_conf_s* configuration);

}  // namespace headrace::connectors::kafka
