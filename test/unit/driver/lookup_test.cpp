#include <gtest/gtest.h>

#include "test/unit/driver/compiled_query.h"

namespace headrace::driver {
namespace {

/// Stands for a database. It notes each question, and answers with more rows than it was asked for.
class KeyedFile final : public rt::LookupSource {
 public:
  KeyedFile(const rt::TableSpec& table, Caching caching, std::string& asked)
      : table_(table), caching_(caching), asked_(asked) {}

  std::optional<Caching> caching() const override { return caching_; }
  connectors::OpenedSource find(std::span<const std::string> key) const override {
    asked_ += table_.columns[table_.primaryKey.front()].name + "=" + key.front() + " ";
    if (key.front() == "13") return absl::UnavailableError("no connection");
    return connectors::openSource(table_, {});
  }

 private:
  const rt::TableSpec& table_;
  Caching caching_;
  std::string& asked_;
};

class LookupByKey : public testing::Test {
 protected:
  CompiledQuery::Outcome run(std::string_view probes, rt::LookupSource::Caching caching) {
    const TemporaryFile left(probes), right("one,1\nuno,1\ntwo,2\n");
    const auto with = [](const TemporaryFile& file) {
      return " WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '" + file.path() + "');";
    };
    const CompiledQuery query("CREATE TABLE l (n BIGINT, now AS PROCTIME())" + with(left) +
                                  "CREATE TABLE r (word STRING, id INT)" + with(right) +
                                  "SELECT n, word FROM l LEFT JOIN r FOR SYSTEM_TIME AS OF l.now ON n = id",
                              codegen::Effort::Low, "csv");
    asked_.clear();
    return query.run({.blockBytes = 1, .lookup = [&](const rt::TableSpec& table) {
                        return std::make_unique<KeyedFile>(table, caching, asked_);
                      }});
  }

  std::string asked_;
};

TEST_F(LookupByKey, AsksOnceForEachKeyThatItsCacheLacks) {
  constexpr std::string_view kProbes = "1\n2\n1\n3\n3\n2\n";
  const std::string rows = "1,one\n1,uno\n2,two\n1,one\n1,uno\n3,\n3,\n2,two\n";
  EXPECT_EQ(run(kProbes, {100, std::nullopt}).rows, rows);
  EXPECT_EQ(asked_, "id=1 id=2 id=3 ");
  EXPECT_EQ(run(kProbes, {2, std::nullopt}).rows, rows);
  EXPECT_EQ(asked_, "id=1 id=2 id=3 id=2 ");
  EXPECT_EQ(run(kProbes, {100, std::chrono::milliseconds(0)}).rows, rows);
  EXPECT_EQ(asked_, "id=1 id=2 id=1 id=3 id=3 id=2 ");
}

TEST_F(LookupByKey, FailsAtTheJoin) {
  const std::string error = run("13\n", {100, std::nullopt}).error;
  EXPECT_TRUE(error.starts_with("test.sql:1:") &&
              error.find("the lookup failed: no connection") != std::string::npos)
      << error;
}

}  // namespace
}  // namespace headrace::driver
