// Logins and certificates, as Java's client is told of them.
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <vector>

#include "base/io.h"
#include "connectors/kafka/properties.h"

namespace headrace::connectors::kafka {
namespace {

constexpr size_t kLargestStoreBytes = 16 << 20;

// The words and quoted values of: PlainLoginModule required username="ann" password="...";
std::optional<std::vector<std::string>> jaasWords(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n=;";
  std::vector<std::string> words;
  for (size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) != std::string_view::npos;) {
    std::string& word = words.emplace_back();
    const char quote = text[at];
    if (quote != '"' && quote != '\'') {
      word = text.substr(at, text.find_first_of(kSeparators, at) - at);
      at += word.size();
      continue;
    }
    for (++at; at < text.size() && text[at] != quote; ++at) {
      at += text[at] == '\\' && at + 1 < text.size();
      word += text[at];
    }
    if (at++ == text.size()) return std::nullopt;
  }
  return words;
}

std::optional<OptionFault> translateJaas(const Property& jaas, Properties& properties) {
  const auto fault = [&](std::string_view message) {
    return OptionFault{jaas.option, false, std::string(message)};
  };
  const std::vector<std::string> words = jaasWords(jaas.value).value_or(std::vector<std::string>());
  if (!words.empty() && words[0].ends_with("LoginModule") && !words[0].ends_with("PlainLoginModule") &&
      !words[0].ends_with("ScramLoginModule"))
    return fault("a login module other than PlainLoginModule and ScramLoginModule is not supported yet");
  for (size_t index = 2; index + 1 < words.size(); index += 2) {
    if (words[index] == "username" || words[index] == "password")
      properties["sasl." + words[index]] = {words[index + 1], jaas.option};
    if (words[index] == "tokenauth") return fault("a login with a delegation token is not supported yet");
  }
  if (properties.contains("sasl.username") && properties.contains("sasl.password")) return std::nullopt;
  return fault(
      R"('properties.sasl.jaas.config' must be like: ...PlainLoginModule required username="..." password="...";)");
}

void set(rd_kafka_conf_t* configuration, const char* name, const std::string& value) {
  rd_kafka_conf_set(configuration, name, value.c_str(), nullptr, 0);
}

// Java reads a store by what it holds, whatever its 'type' says, and so do we.
absl::StatusOr<std::string> readStore(const std::string& path) {
  absl::StatusOr<std::string> bytes = readFile(path, kLargestStoreBytes);
  if (!bytes.ok())
    return absl::InvalidArgumentError(absl::StrJoin(absl::StrSplit(bytes.status().message(), "error: "), ""));
  if (bytes->starts_with("\xFE\xED\xFE\xED") || bytes->starts_with("\xCE\xCE\xCE\xCE")) {
    return absl::InvalidArgumentError(fmt::format(
        "{0} is in Java's own JKS format; convert it once with: keytool -importkeystore -srckeystore {0} "
        "-destkeystore {0}.p12 -deststoretype PKCS12",
        path));
  }
  return bytes;
}

bool isPem(const std::string& store) { return store.find("-----BEGIN ") != std::string::npos; }

absl::Status openTrustStore(const std::string& path, const rt::Options& options,
                            rd_kafka_conf_t* configuration) {
  const absl::StatusOr<std::string> store = readStore(path);
  if (!store.ok()) return store.status();
  // librdkafka opens it with the key's password.
  const std::optional<std::string> keyPassword = textOption(options, "properties.ssl.key.password");
  set(configuration, "ssl.key.password",
      textOption(options, "properties.ssl.truststore.password").value_or(""));
  char cause[512];
  const rd_kafka_conf_res_t result = rd_kafka_conf_set_ssl_cert(
      configuration, RD_KAFKA_CERT_CA, isPem(*store) ? RD_KAFKA_CERT_ENC_PEM : RD_KAFKA_CERT_ENC_PKCS12,
      store->data(), store->size(), cause, sizeof cause);
  set(configuration, "ssl.key.password", keyPassword.value_or(""));
  if (result == RD_KAFKA_CONF_OK) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "cannot open the trust store {}; is 'properties.ssl.truststore.password' right? {}", path, cause));
}

}  // namespace

std::optional<OptionFault> translateLogin(Properties& properties) {
  if (const auto jaas = properties.extract("sasl.jaas.config")) {
    if (auto fault = translateJaas(jaas.mapped(), properties)) return fault;
  }
  const auto protocol = properties.find("security.protocol");
  if (protocol == properties.end() || !absl::AsciiStrToUpper(protocol->second.value).starts_with("SASL"))
    return std::nullopt;
  const auto mechanism = properties.find("sasl.mechanism");
  const std::string choices = "'PLAIN', 'SCRAM-SHA-256' or 'SCRAM-SHA-512'";
  if (mechanism == properties.end()) {
    return OptionFault{
        protocol->second.option, true,
        "the default SASL mechanism, GSSAPI, is not supported yet; set 'properties.sasl.mechanism' to " +
            choices};
  }
  auto& [name, option] = mechanism->second;
  absl::AsciiStrToUpper(&name);
  if (name == "GSSAPI" || name == "OAUTHBEARER" || name == "AWS_MSK_IAM")
    return OptionFault{option, true, fmt::format("the SASL mechanism {} is not supported yet", name)};
  if (name != "PLAIN" && name != "SCRAM-SHA-256" && name != "SCRAM-SHA-512")
    return OptionFault{option, true, fmt::format("'{}' must be {}", option, choices)};
  if (properties.contains("sasl.username") && properties.contains("sasl.password")) return std::nullopt;
  return OptionFault{
      option, true,
      fmt::format("{} needs a user name and a password, in 'properties.sasl.jaas.config'", name)};
}

std::string withLineBreaks(const std::string& pem) {
  if (pem.find("Proc-Type:") != std::string::npos) return pem;
  std::vector<std::string> parts = absl::StrSplit(pem, "-----");
  for (size_t body = 0; body < parts.size(); body += 2) {
    const std::string lines =
        absl::StrJoin(absl::StrSplit(parts[body], absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()), "\n");
    parts[body] = "\n" + lines + "\n";
  }
  return absl::StrJoin(parts, "-----");
}

absl::Status openStores(const rt::Options& options, rd_kafka_conf_t* configuration) {
  if (!absl::AsciiStrToUpper(textOption(options, "properties.security.protocol").value_or(""))
           .ends_with("SSL"))
    return absl::OkStatus();
  const auto given = [&](const char* name) { return options.contains(std::string("properties.") + name); };
  if (const auto path = textOption(options, "properties.ssl.truststore.location")) {
    HEADRACE_TRY(openTrustStore(*path, options, configuration));
  } else if (!given("ssl.ca.location") && !given("ssl.ca.pem") && !given("ssl.truststore.certificates")) {
    set(configuration, "ssl.ca.location", "probe");  // a compiled job may run on another distribution
  }
  if (const auto path = textOption(options, "properties.ssl.keystore.location")) {
    const absl::StatusOr<std::string> store = readStore(*path);
    if (!store.ok()) return store.status();
    if (isPem(*store)) set(configuration, "ssl.certificate.location", *path);
    set(configuration, isPem(*store) ? "ssl.key.location" : "ssl.keystore.location", *path);
  }
  return absl::OkStatus();
}

}  // namespace headrace::connectors::kafka
