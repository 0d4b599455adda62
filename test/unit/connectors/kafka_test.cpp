// The connector's option checks, and faults that librdkafka's mock cluster injects. test/kafka has the rest.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "connectors/kafka/message.h"
#include "connectors/registry.h"

namespace headrace::connectors::kafka {
namespace {

using testing::HasSubstr;

// An option whose value is "-" is taken out.
rt::TableSpec tableWith(rt::Options options) {
  options.insert({{"connector", "kafka"},
                  {"topic", "t"},
                  {"properties.bootstrap.servers", "127.0.0.1:1"},
                  {"format", "raw"},
                  {"scan.startup.mode", "earliest-offset"}});
  std::erase_if(options, [](const auto& option) { return option.second == "-"; });
  return {.name = "k", .columns = {{"v", TypeKind::VarChar, "STRING", 0, 0, true, {}}}, .options = options};
}

std::string faultOf(const rt::Options& options, Role role) {
  rt::TableSpec table = tableWith(options);
  return checkTable(table, role).value_or(OptionFault{}).message;
}

TEST(KafkaOptions, AreRefusedWithAReason) {
  const struct {
    rt::Options options;
    const char* expected;
    Role role = Role::Source;
  } cases[] = {
      {{{"topic", "-"}}, "needs the option 'topic' or 'topic-pattern'"},
      {{{"topic-pattern", "a"}}, "cannot both be set"},
      {{{"topic", "a,b"}}, "with ';' between them"},
      {{{"topic", "-"}, {"topic-pattern", "("}}, "'topic-pattern': "},
      {{{"properties.bootstrap.servers", "-"}}, "needs the option 'properties.bootstrap.servers'"},
      {{{"properties.bootstrap.servers", "ann:word@host"}}, "with no login"},
      {{{"properties.bootstrap.servers", "-"}, {"properties.bootstrap.server", "a"}},
       "did you mean 'properties.bootstrap.servers'?"},
      {{{"group.id", "g"}}, "did you mean 'properties.group.id'?"},
      {{{"properties.acks", "most"}}, "bad value for 'properties.acks'", Role::Sink},
      {{{"properties.auto.offset.reset", "first"}}, "'earliest', 'latest' or 'none'"},
      {{{"properties.partitioner.class", "a.B"}}, "names a Java class"},
      {{{"properties.security.protocol", "SASL_SSL"}}, "GSSAPI, is not supported yet"},
      {{{"properties.security.protocol", "SASL_SSL"}, {"properties.sasl.mechanism", "PLAIN"}},
       "needs a user name"},
      {{{"properties.sasl.jaas.config", "a.Krb5LoginModule required;"}}, "is not supported yet"},
      {{{"properties.sasl.jaas.config", "a.PlainLoginModule required username=\"a\" password=\"b"}},
       "must be like"},
      {{{"scan.startup.mode", "-"}},
       "'group-offsets' by default, which needs the option 'properties.group.id'"},
      {{{"scan.bounded.mode", "timestamp"}}, "needs the option 'scan.bounded.timestamp-millis'"},
      {{{"scan.startup.mode", "specific-offsets"}, {"scan.startup.specific-offsets", "0:5"}}, "must be like"},
      {{{"value.format", "raw"}}, "cannot both be set"},
      {{{"format", "-"}, {"value.format", "avro"}}, "the avro format is not supported yet"},
      {{{"format", "-"}, {"value.format", "raw"}, {"raw.charset", "utf-8"}},
       "did you mean 'value.raw.charset'?"},
      {{{"key.format", "raw"}}, "needs the option 'key.fields'"},
      {{{"key.fields", "v"}}, "needs the option 'key.format'"},
      {{{"key.format", "raw"}, {"key.fields", "w"}}, "not a physical column"},
      {{{"key.format", "raw"}, {"key.fields", "${columns}"}}, "the job is compiled for it"},
      {{{"key.format", "csv"}, {"key.fields", "v"}, {"key.csv.field-delimiter", "ab"}},
       "'key.csv.field-delimiter' must be one"},
      {{{"key.format", "raw"}, {"key.fields", "v"}, {"key.fields-prefix", "v"}}, "'EXCEPT_KEY'"},
      {{{"sink.partitioner", "a.B"}}, "no Java class", Role::Sink},
      {{{"topic", "a;b"}}, "METADATA FROM 'topic'", Role::Sink},
  };
  for (const auto& [options, expected, role] : cases)
    EXPECT_THAT(faultOf(options, role), HasSubstr(expected));
}

TEST(KafkaOptions, MayBeJavasOrStillUnknown) {
  const rt::Options options = {{"properties.max.poll.records", "10"},
                               {"properties.fetch.max.wait.ms", "10"},
                               {"properties.send.buffer.bytes", "-1"},
                               {"properties.ssl.endpoint.identification.algorithm", ""},
                               {"properties.linger.ms", "${linger}"},
                               {"properties.security.protocol", "SASL_SSL"},
                               {"properties.sasl.mechanism", "PLAIN"},
                               {"properties.sasl.jaas.config", "${env:LOGIN}"},
                               {"topic", "${topic}"}};
  EXPECT_EQ(faultOf(options, Role::Source), "");
  EXPECT_EQ(faultOf(options, Role::Sink), "");
}

class KafkaFaults : public testing::Test {
 protected:
  enum Request : int16_t { Produce = 0, Fetch = 1, OffsetCommit = 8 };

  KafkaFaults() { rd_kafka_mock_topic_create(cluster_, "t", 1, 1); }
  ~KafkaFaults() override {
    rd_kafka_mock_cluster_destroy(cluster_);
    rd_kafka_destroy(owner_);
  }

  static rd_kafka_t* makeOwner() {
    rd_kafka_conf_t* quiet = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(quiet, nullptr);
    return rd_kafka_new(RD_KAFKA_PRODUCER, quiet, nullptr, 0);
  }

  void inject(Request request, std::vector<rd_kafka_resp_err_t> errors) {
    rd_kafka_mock_push_request_errors_array(cluster_, request, errors.size(), errors.data());
  }

  rt::TableSpec table(rt::Options options, Role role) const {
    options.insert({{"properties.bootstrap.servers", rd_kafka_mock_cluster_bootstraps(cluster_)},
                    {"properties.fetch.error.backoff.ms", "1"},
                    {"properties.fetch.max.wait.ms", "1"},
                    {"scan.bounded.mode", "latest-offset"}});
    rt::TableSpec checked = tableWith(options);
    EXPECT_FALSE(checkTable(checked, role));
    return checked;
  }

  /// A message for each letter. Gives the failure's text, if any.
  std::string write(std::string_view letters, const rt::Options& options = {}, bool brokerGoes = false) {
    const rt::TableSpec spec = table(options, Role::Sink);
    auto sink = openSink(spec, {});
    if (!sink.ok()) return std::string(sink.status().message());
    if (brokerGoes) rd_kafka_mock_broker_set_down(cluster_, 1);
    rt::Batch batch;
    for (const char& letter : letters) {
      beginMessage(batch);
      addPiece(batch, Piece::Value, {&letter, 1});
      endMessage(batch, 0);
    }
    absl::Status status = (*sink)->write(batch.bytes.view());
    if (status.ok()) status = (*sink)->seal(true).status();
    return std::string(status.message());
  }

  /// All the values, and then the failure's text, if any.
  std::string read(const rt::Options& options = {}) {
    const rt::TableSpec spec = table(options, Role::Source);
    auto source = openSource(spec, {});
    if (!source.ok()) return std::string(source.status().message());
    std::string values;
    for (rt::Block block;;) {
      const auto poll = (*source)->claim(block, std::chrono::milliseconds(10));
      if (!poll.ok()) return values + std::string(poll.status().message());
      if (*poll == rt::Source::Poll::Ended) {
        const auto read = (*source)->acknowledge(true);
        return values + std::string(read ? read->commit().message() : "");
      }
      if (*poll == rt::Source::Poll::NothingYet) continue;
      for (const char* at = block.bytes.data(); at != block.bytes.view().end(); at = Message::at(at).end())
        values += Message::at(at)[Piece::Value];
      (*source)->passed(block);
    }
  }

  rd_kafka_t* owner_ = makeOwner();
  rd_kafka_mock_cluster_t* cluster_ = rd_kafka_mock_cluster_new(owner_, 1);
};

TEST_F(KafkaFaults, ThatPassLoseAndRepeatNothing) {
  inject(Produce, {RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS, RD_KAFKA_RESP_ERR__TRANSPORT});
  ASSERT_EQ(write("abc"), "");
  inject(Fetch, {RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR__TRANSPORT});
  inject(OffsetCommit, {RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS});
  EXPECT_EQ(read({{"properties.group.id", "g"}}), "abc");
  EXPECT_EQ(read({{"properties.group.id", "g"}, {"scan.startup.mode", "group-offsets"}}), "");
}

TEST_F(KafkaFaults, ThatLastFailTheJob) {
  const rt::Options quick = {{"properties.enable.idempotence", "false"}};
  ASSERT_EQ(write("a", quick), "");
  inject(Fetch, {RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED});
  EXPECT_THAT(read(), HasSubstr("cannot read topic 't', partition 0"));
  inject(OffsetCommit, {RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED});
  EXPECT_THAT(read({{"properties.group.id", "g"}}),
              HasSubstr("cannot commit offsets to group 'g': Group authorization failed"));
  inject(Produce, {RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED});
  EXPECT_THAT(write("b", quick), HasSubstr("cannot write to topic 't': Topic authorization failed"));
  EXPECT_THAT(write("c", {{"properties.delivery.timeout.ms", "100"}}, true),
              HasSubstr("cannot write to topic 't': Message timed out"));
}

TEST_F(KafkaFaults, IncludeATopicThatTheBrokerWillNotCreate) {
  rd_kafka_mock_topic_set_error(cluster_, "absent", RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
  EXPECT_THAT(write("a", {{"topic", "absent"}, {"properties.default.api.timeout.ms", "1000"}}),
              HasSubstr("topic 'absent' does not exist, and the broker does not create it"));
}

}  // namespace
}  // namespace headrace::connectors::kafka
