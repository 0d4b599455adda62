#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "base/check.h"
#include "base/io.h"
#include "connectors/datagen/generate.h"
#include "connectors/registry.h"
#include "connectors/result/table_view.h"

namespace headrace::connectors {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Poll = rt::Source::Poll;
namespace fs = std::filesystem;

rt::ColumnSpec column(const std::string& name, TypeKind kind, int32_t precision = 0, int32_t scale = 0) {
  return {name, kind, "T", precision, scale, true, {}};
}
rt::ColumnSpec text(const std::string& name) { return column(name, TypeKind::VarChar, INT32_MAX); }

std::string faultOf(const rt::Options& options, Role role = Role::Source,
                    Placeholders placeholders = Placeholders::Pending) {
  rt::TableSpec table{
      .name = "t", .columns = {column("n", TypeKind::TinyInt), text("word")}, .options = options};
  const auto fault = checkTable(table, role, placeholders);
  return fault ? fault->key + ": " + fault->message : "";
}

rt::Options with(rt::Options options, const rt::Options& base) {
  options.insert(base.begin(), base.end());
  return options;
}
rt::Options files(const rt::Options& more) {
  return with(more, {{"connector", "filesystem"}, {"path", "p"}, {"format", "csv"}});
}
rt::Options older(const rt::Options& more) {
  return with(more, {{"connector.type", "filesystem"}, {"connector.path", "p"}, {"format.type", "csv"}});
}
rt::Options datagen(const rt::Options& more) { return with(more, {{"connector", "datagen"}}); }

std::string messageOf(const absl::Status& status) { return std::string(status.message()); }

TEST(Options, ReadFlinksSpellings) {
  const auto duration = [](const std::string& value) { return durationOption({{"k", value}}, "k"); };
  EXPECT_EQ(duration("250"), 250ms);
  EXPECT_EQ(duration(" 2 S"), 2s);
  EXPECT_EQ(duration("3min"), 3min);
  for (const char* bad : {"", "s", "-1 s", "1.5 s", "2 weeks", "1 s|sec", "9223372036854775807 d"}) {
    EXPECT_EQ(duration(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(sizeOption({{"k", "64MB"}}, "k"), 64 << 20);
  EXPECT_EQ(numberOption({{"k", "NaN"}}, "k"), std::nullopt);
  EXPECT_TRUE(booleanOption({{"k", "TRUE"}}, "k"));
  EXPECT_TRUE(booleanOption({}, "k", true));
}

TEST(Options, FaultsSayWhatToDo) {
  const std::pair<rt::Options, const char*> cases[] = {
      {{{"conector", "print"}}, "conector: unknown option 'conector'; did you mean 'connector'?"},
      {{{"connector", "jdbc"}}, "the jdbc connector is not supported yet"},
      {{{"connector", "filesytem"}}, "did you mean 'filesystem'?"},
      {{{"connector", "values"}}, "unknown connector 'values'"},
      {{{"connector", "print"}}, "cannot read from table 't'"},
      {{{"connector", "filesystem"}, {"format", "csv"}}, "needs the option 'path'"},
      {files({{"format", "parquet"}}), "the parquet format is not supported yet"},
      {files({{"format", "${f}"}}), "'format' cannot hold ${...}"},
      {files({{"csv.feild-delimiter", ";"}}), "did you mean 'csv.field-delimiter'?"},
      {files({{"field-delimiter", ";"}}), "did you mean 'csv.field-delimiter'?"},
      {files({{"csv.allow-comments", "yes"}}), "must be 'true' or 'false', not 'yes'"},
      {files({{"source.monitor-interval", "1 s"}}), "not supported yet"},
      {files({{"path", "s3://bucket/key"}}), "s3:// file system is not supported yet"},
      {files({{"path", "file://data/a.csv"}}), "a path that begins with '/'"},
      {older({{"format.feild-delimiter", ";"}}),
       "format.feild-delimiter: unknown option 'format.feild-delimiter'"},
      {older({{"format.ignore-first-line", "1"}}), "'format.ignore-first-line' must be"},
      {older({{"path", "p"}}), "write 'connector.path'"},
      {datagen({{"fields.n.mni", "1"}}), "did you mean 'fields.n.min'?"},
      {datagen({{"fields.wrod.length", "1"}}), "names no column of the table; did you mean 'word'?"},
      {datagen({{"fields.word.min", "1"}}), "does not apply"},
      {datagen({{"fields.n.min", "5"}, {"fields.n.max", "4"}}), "a whole number from 5 to 127"},
      {datagen({{"fields.n.kind", "sequence"}}), "needs both 'fields.n.start' and 'fields.n.end'"},
      {datagen({{"rows-per-second", "0"}}), "from 1 to"},
  };
  for (const auto& [options, expected] : cases) EXPECT_THAT(faultOf(options), HasSubstr(expected));
  EXPECT_EQ(faultOf(files({{"source.monitor-interval", "1 s"}}), Role::Sink), "");
}

TEST(Options, PlaceholdersWaitUntilTheyAreFilled) {
  const rt::Options options = datagen({{"number-of-rows", "${n}"}});
  EXPECT_EQ(faultOf(options), "");
  EXPECT_THAT(faultOf(options, Role::Source, Placeholders::Filled), HasSubstr("must be a whole number"));
}

TEST(Options, OlderSpellingIsTranslatedOnce) {
  rt::TableSpec table{.name = "t",
                      .columns = {text("s")},
                      .options = older({{"format.field-delimiter", ";"}, {"update-mode", "append"}})};
  const rt::Options expected = files({{"csv.field-delimiter", ";"},
                                      {"csv.disable-quote-character", "true"},
                                      {"headrace.write-mode", "NO_OVERWRITE"}});
  for (const Role role : {Role::Source, Role::Sink, Role::Source}) {
    EXPECT_FALSE(checkTable(table, role));
    EXPECT_EQ(table.options, expected);
  }
}

class Tables : public testing::Test {
 protected:
  Tables() { HEADRACE_CHECK(::mkdtemp(folder_.data()) != nullptr); }
  ~Tables() override { fs::remove_all(folder_); }

  std::string at(const std::string& name) const { return folder_ + "/" + name; }
  void put(const std::string& name, const std::string& bytes) const {
    fs::create_directories(fs::path(at(name)).parent_path());
    std::ofstream(at(name)) << bytes;
  }
  std::vector<std::string> namesIn(const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(at(name))) names.push_back(entry.path().filename());
    return names;
  }

  const rt::TableSpec& checked(const rt::Options& options, Role role,
                               const std::vector<rt::ColumnSpec>& columns = {text("s")}) {
    rt::TableSpec& table =
        *tables_.emplace_back(new rt::TableSpec{.name = "t", .columns = columns, .options = options});
    EXPECT_FALSE(checkTable(table, role));
    return table;
  }
  auto source(const std::string& path, size_t blockBytes = 1 << 20) {
    return openSource(checked(files({{"path", path}}), Role::Source), {.blockBytes = blockBytes});
  }
  auto sink(const rt::Options& options) { return openSink(checked(options, Role::Sink), {}); }
  auto folderSink(const std::string& name) { return sink(files({{"path", at(name)}})); }

  // All the bytes, or the report of a fault. Checks what every block promises.
  static std::string readAll(const absl::StatusOr<std::unique_ptr<rt::Source>>& opened) {
    if (!opened.ok()) return messageOf(opened.status());
    std::string all;
    rt::Block block;
    uint64_t offset = 0;
    while (true) {
      const absl::StatusOr<Poll> poll = (*opened)->claim(block, 10ms);
      if (!poll.ok()) return messageOf(poll.status());
      if (*poll == Poll::Ended) break;
      if (*poll == Poll::NothingYet) continue;
      if (const absl::Status status = (*opened)->load(block); !status.ok()) return messageOf(status);
      EXPECT_EQ(block.offset, offset);
      EXPECT_TRUE(block.bytes.size() == 0 || block.bytes.view().ends_with('\n'));
      offset = block.last ? 0 : offset + block.bytes.size();
      all += block.bytes.view();
    }
    EXPECT_EQ(offset, 0) << "no block was the last";
    return all;
  }

  static void commit(rt::Sink& sink, std::string_view rows) {
    ASSERT_TRUE(sink.write(rows).ok());
    const auto sealed = sink.seal(false);
    ASSERT_TRUE(sealed.ok());
    ASSERT_TRUE(*sealed == nullptr || ((*sealed)->prepare().ok() && (*sealed)->commit().ok()));
  }

 private:
  std::string folder_ = testing::TempDir() + "headrace-XXXXXX";
  std::vector<std::unique_ptr<rt::TableSpec>> tables_;
};

TEST_F(Tables, BlocksCoverAFileAtEverySize) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::string bytes;
    const size_t longest = round % 4 == 0 ? 5000 : 6;
    for (size_t lines = random() % 6; lines > 0; --lines) bytes.append(random() % longest, 'x') += '\n';
    bytes.append(random() % 2 * (random() % longest), 'y');
    put("a", bytes);
    if (!bytes.empty() && !bytes.ends_with('\n')) bytes += '\n';
    for (size_t size = longest / 100 + 1; size <= bytes.size() + 1; size += size / 8 + 1) {
      ASSERT_EQ(readAll(source(at("a"), size)), bytes) << "round " << round << ", blocks of " << size;
    }
  }
}

TEST_F(Tables, BlocksDoNotDependOnTheOrderOfLoads) {
  const std::string bytes = std::string(9000, 'a') + "\nb\n" + std::string(7000, 'c') + "\n";
  put("a", bytes);
  const auto opened = source(at("a"), 500);
  std::vector<rt::Block> blocks((bytes.size() + 499) / 500);
  for (rt::Block& block : blocks) ASSERT_EQ(*(*opened)->claim(block, 0ms), Poll::Ready);
  for (size_t i = 0; i < blocks.size(); ++i) ASSERT_TRUE((*opened)->load(blocks[i * 7 % blocks.size()]).ok());
  std::string all;
  for (const rt::Block& block : blocks) {
    EXPECT_EQ(block.offset, all.size());
    all += block.bytes.view();
  }
  EXPECT_EQ(all, bytes);
}

TEST_F(Tables, FoldersAreReadInOrderWithoutHiddenNamesOrLoops) {
  for (const char* name : {"in/b", "in/a/z", "in/c", "in/.d", "in/_e/f"}) put(name, name);
  put("in/empty", "");
  fs::create_directory_symlink("..", at("in/a/up"));
  EXPECT_EQ(readAll(source("file://" + at("in"))), "in/a/z\nin/b\nin/c\n");
  put("in/x.GZ", "x");
  EXPECT_THAT(readAll(source(at("in"))), HasSubstr("x.GZ: error: compressed files are not supported yet"));
}

TEST_F(Tables, ManyFilesNeedFewDescriptors) {
  for (int i = 0; i < 200; ++i) put("in/" + std::to_string(i), "abc\n");
  rlimit before{};
  ::getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few{32, before.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  const std::string all = readAll(source(at("in"), 3));
  ::setrlimit(RLIMIT_NOFILE, &before);
  EXPECT_EQ(all.size(), 800);
}

TEST_F(Tables, MissingPathsGetASuggestion) {
  put("data/orders.csv", "1\n");
  for (const char* path : {"data/ordres.csv", "dtaa/orders.csv", "data/orders"}) {
    EXPECT_THAT(readAll(source(at(path))), HasSubstr("did you mean '" + at("data/orders.csv") + "'?"));
  }
  EXPECT_THAT(readAll(source(at("data/*.csv"))), HasSubstr("not a pattern"));
}

TEST_F(Tables, FilesThatChangeAreErrors) {
  put("a", "one\ntwo\n");
  const auto shrunk = source(at("a"));
  const auto replaced = source(at("a"));
  fs::resize_file(at("a"), 4);
  EXPECT_THAT(readAll(shrunk), HasSubstr("a: error: the file shrank"));
  put("b", "uno\ndos\n");
  fs::rename(at("b"), at("a"));
  EXPECT_THAT(readAll(replaced), HasSubstr("a: error: the file changed"));
}

TEST_F(Tables, OverlongLinesAreRefusedWithTheirPlace) {
  put("a", "short\nlong\rline");
  fs::resize_file(at("a"), rt::kMaxRecordBytes + 100);
  EXPECT_THAT(readAll(source(at("a"))),
              testing::AllOf(HasSubstr("a:2:1: error: this line is longer"), HasSubstr("carriage returns")));
}

TEST_F(Tables, PlacesCountCharacters) {
  put("a", "one\ntwo\nné,x\n");
  const auto opened = source(at("a"));
  rt::Block block;
  block.offset = 4;
  block.bytes.append("two\nné,x\n");
  EXPECT_EQ((*opened)->locate(block, 8), at("a") + ":3:4");
}

TEST_F(Tables, PipesHandOverWholeLinesAtOnce) {
  ASSERT_EQ(::mkfifo(at("p").c_str(), 0600), 0);
  const auto opened = source(at("p"));
  EXPECT_THAT(readAll(source(at("p"))), HasSubstr("a pipe can be read only once"));
  rt::Source& pipe = **opened;
  rt::Block block;
  EXPECT_EQ(*pipe.claim(block, 0ms), Poll::NothingYet);
  {
    const Descriptor writer(::open(at("p").c_str(), O_WRONLY));
    ASSERT_TRUE(writeAll(writer.get(), "one\ntwo\nthr", "").ok());
    ASSERT_EQ(*pipe.claim(block, 1h), Poll::Ready);
    EXPECT_EQ(block.bytes.view(), "one\ntwo\n");
    EXPECT_EQ(*pipe.claim(block, 1ms), Poll::NothingYet);
    ASSERT_TRUE(writeAll(writer.get(), "ee", "").ok());
  }
  ASSERT_EQ(*pipe.claim(block, 1h), Poll::Ready);
  EXPECT_EQ(block.bytes.view(), "three\n");
  EXPECT_TRUE(block.last);
  EXPECT_EQ(pipe.locate(block, 2), at("p") + ":3:3");
  EXPECT_EQ(*pipe.claim(block, 0ms), Poll::Ended);
}

TEST_F(Tables, PartsAppearOnCommitAndInOrder) {
  const std::string large = std::string(100'000, 'x') + "\n";
  {
    const auto first = folderSink("out/deep");
    ASSERT_TRUE((*first)->write("1\n").ok());
    ASSERT_TRUE((*first)->write(large).ok());
    EXPECT_EQ(readAll(source(at("out"))), "");
    commit(**first, "2\n");
    commit(**folderSink("out/deep"), "3\n");
    commit(**first, "4\n");
    ASSERT_TRUE((*first)->write(large).ok());
  }
  EXPECT_EQ(readAll(source(at("out"))), "1\n" + large + "2\n3\n4\n");
  EXPECT_EQ(namesIn("out/deep").size(), 3);
}

TEST_F(Tables, NoRowsLeaveAnEmptyFolder) {
  commit(**folderSink("out"), "");
  EXPECT_THAT(namesIn("out"), IsEmpty());
  EXPECT_EQ(readAll(source(at("out"))), "");
}

TEST_F(Tables, AFailedWriteNamesItsFileAndLeavesNothing) {
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const absl::Status status = (*folderSink("out/deep"))->write(std::string(100'000, '\n'));
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(messageOf(status),
              testing::AllOf(HasSubstr("out/deep/.part-"), HasSubstr("cannot write: File too large")));
  EXPECT_THAT(namesIn(""), IsEmpty());
}

TEST_F(Tables, OlderSinksWriteOneFileAndOverwriteOnlyWhenAsked) {
  const rt::Options options = older({{"connector.path", at("out.txt")}});
  {
    const auto first = sink(options);
    EXPECT_THAT(messageOf(sink(options).status()), HasSubstr("two INSERTs write this one file"));
    commit(**first, "1\n");
    commit(**first, "2\n");
    ASSERT_TRUE((*first)->write(std::string(100'000, '\n')).ok());
  }
  {
    const auto overtaken = sink(older({{"connector.path", at("late.txt")}}));
    std::ofstream(at("late.txt")) << "theirs\n";
    EXPECT_THAT(messageOf((*(*overtaken)->seal(true))->commit()), HasSubstr("File exists"));
    std::filesystem::remove(at("late.txt"));
  }
  EXPECT_EQ(readAll(source(at("out.txt"))), "1\n2\n");
  EXPECT_THAT(messageOf(sink(options).status()), HasSubstr("already exists"));
  EXPECT_THAT(messageOf(folderSink("out.txt").status()), HasSubstr("this is a file"));
  commit(**sink(with({{"format.write-mode", "OVERWRITE"}}, options)), "3\n");
  EXPECT_EQ(readAll(source(at("out.txt"))), "3\n");
  EXPECT_THAT(namesIn(""), ElementsAre("out.txt"));
}

TEST_F(Tables, PrintLabelsEachRow) {
  testing::internal::CaptureStderr();
  commit(**sink({{"connector", "print"}, {"print-identifier", "p"}, {"standard-error", "true"}}),
         "+I[a\nb]\n-D[c]\n");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "p> +I[a\nb]\np> -D[c]\n");
}

TEST(Io, AClosedPipeCancels) {
  int ends[2];
  ASSERT_EQ(::pipe(ends), 0);
  ::close(ends[0]);
  const Descriptor writer(ends[1]);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_TRUE(absl::IsCancelled(writeAll(writer.get(), "x\n", "")));
  std::signal(SIGPIPE, handler);
}

TEST(Result, HasItsHeaderUnlessTheJobFailsEarly) {
  const auto shown = [](const std::string& format, bool updating, bool ends) {
    const rt::TableSpec table{.columns = {text("a\tb"), text("c,\"")},
                              .options = {{"connector", "result"}, {"format", format}},
                              .updating = updating};
    testing::internal::CaptureStdout();
    const auto sink = openSink(table, {});
    const absl::Status status = ends ? (*sink)->seal(true).status() : (*sink)->flush();
    return testing::internal::GetCapturedStdout() + messageOf(status);
  };
  EXPECT_EQ(shown("changelog", false, true), "op\ta\\tb\tc,\"\n");
  EXPECT_EQ(shown("changelog", false, false), "");
  EXPECT_EQ(shown("csv", false, true), "a\tb,\"c,\"\"\"\n");
  EXPECT_EQ(shown("csv", true, true), "op,a\tb,\"c,\"\"\"\n");
  EXPECT_EQ(shown("json", true, true), "");
}

TEST(Result, TablesFitTheirRows) {
  TableView view({.columns = {text("name"), column("n", TypeKind::Int)}});
  EXPECT_EQ(view.add("+I\t抹茶\t7\n+I\t\x1b[2J\\\\N\t\\N\n+I\ta\\nb\u202E\t120\n"), "");
  EXPECT_EQ(view.finish(), R"(+------------+--------+
| name       |      n |
+------------+--------+
| 抹茶       |      7 |
| \x1B[2J\N  | <NULL> |
| a\nb\u202E |    120 |
+------------+--------+
3 rows
)");
}

TEST(Result, TablesWidenForLaterRows) {
  TableView view({.columns = {column("n", TypeKind::Int)}, .updating = true});
  EXPECT_EQ(view.flush() + view.add("+I\t9\n"), "");
  EXPECT_EQ(view.flush(), "+----+---+\n| op | n |\n+----+---+\n| +I | 9 |\n");
  EXPECT_EQ(view.add("+U\t10\n"), "");
  EXPECT_EQ(view.finish(), "+----+----+\n| op |  n |\n+----+----+\n| +U | 10 |\n+----+----+\n2 changes\n");
}

TEST_F(Tables, DatagenKeepsItsBounds) {
  rt::ColumnSpec row = column("r", TypeKind::Row);
  row.fields = {column("n", TypeKind::Int), text("s")};
  const rt::Options options = datagen({{"rows-per-second", "1000000000"},
                                       {"number-of-rows", "5000"},
                                       {"fields.id.kind", "sequence"},
                                       {"fields.id.start", "-3"},
                                       {"fields.id.end", "996"},
                                       {"fields.r.n.min", "-1"},
                                       {"fields.r.n.max", "1"},
                                       {"fields.r.n.null-rate", "0.2"},
                                       {"fields.r.s.length", "9"},
                                       {"fields.r.s.var-len", "true"},
                                       {"fields.m.min", "0.1"},
                                       {"fields.m.max", "0.12"},
                                       {"fields.ts.max-past", "5 s"}});
  const auto opened =
      openSource(checked(options, Role::Source,
                         {column("id", TypeKind::BigInt), row, column("m", TypeKind::Decimal, 4, 2),
                          column("ts", TypeKind::Timestamp, 3), column("wide", TypeKind::Decimal, 38, 0)}),
                 {});
  rt::Block block;
  ASSERT_EQ(*(*opened)->claim(block, 1s), Poll::Ready);
  ASSERT_EQ(block.extent, 1000);
  EXPECT_TRUE(block.last);
  const std::unique_ptr<rt::Decoder> base = (*opened)->makeDecoder();
  base->begin(block);
  const auto& decoder = static_cast<const DatagenDecoder&>(*base);

  rt::Context context;
  std::set<std::optional<int32_t>> numbers;
  std::set<size_t> lengths;
  std::set<char> digits;
  std::set<int64_t> cents;
  for (int64_t i = 0; i < 1000; ++i) {
    EXPECT_EQ(generate<int64_t>(context, decoder, 0, i, {}), i - 3);
    numbers.insert(generate<int32_t>(context, decoder, 2, i, {}));
    const std::string_view word = generate<rt::String>(context, decoder, 3, i, {})->view();
    lengths.insert(word.size());
    digits.insert(word.begin(), word.end());
    cents.insert(generate<rt::Decimal>(context, decoder, 4, i, {4, 2})->unscaled);
    const int64_t age = block.claimedAt - generate<rt::Timestamp>(context, decoder, 5, i, {3, 0})->millis;
    EXPECT_TRUE(age >= 0 && age <= 5000);
    const auto wide = static_cast<double>(generate<rt::Decimal>(context, decoder, 6, i, {38, 0})->unscaled);
    EXPECT_TRUE(wide > 1e20 && wide <= 1e38);
  }
  EXPECT_THAT(numbers, ElementsAre(std::nullopt, -1, 0, 1));
  EXPECT_THAT(lengths, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_EQ(std::string(digits.begin(), digits.end()), "0123456789abcdef");
  EXPECT_THAT(cents, ElementsAre(10, 11, 12));
}

TEST_F(Tables, DatagenNeverRunsAheadOfItsPace) {
  const auto opened = openSource(checked(datagen({{"rows-per-second", "1000"}}), Role::Source), {});
  EXPECT_FALSE((*opened)->bounded());
  const auto start = std::chrono::steady_clock::now();
  rt::Block block;
  while (block.offset < 30) ASSERT_TRUE((*opened)->claim(block, 1ms).ok());
  EXPECT_GE(std::chrono::steady_clock::now() - start, 25ms);
}

}  // namespace
}  // namespace headrace::connectors
