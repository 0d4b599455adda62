// Writes the benchmarks' input: generate FOLDER EVENTS SEED.
//
// Auction events follow the Nexmark suite's published mix: of every 50, one is a person, three are
// auctions and 46 are bids; half the bids go to a hot auction and three quarters come from a hot
// bidder. Event time spans 100 seconds at every size. The same events are written twice, as
// one nested JSON stream and as three CSV files. sensor.csv has five readings per event.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace {

std::mt19937_64 bits;
int64_t below(int64_t bound) { return static_cast<int64_t>(bits() % bound); }
int64_t price() { return std::llround(100 * std::pow(10.0, below(6'000'000) / 1e6)); }

std::string letters(int64_t least, int64_t most) {
  std::string text(least + below(most - least + 1), ' ');
  for (char& letter : text) letter = static_cast<char>('a' + below(26));
  return text;
}

std::string oneOf(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }

std::string timestamp(int64_t millis) {
  const std::time_t seconds = millis / 1000;
  char text[32];
  const size_t length = std::strftime(text, sizeof text, "%F %T", std::gmtime(&seconds));
  std::snprintf(text + length, sizeof text - length, ".%03d", static_cast<int>(millis % 1000));
  return text;
}

// A hot id is the first of the newest hundred; any other is recent, or up to ten ahead.
int64_t pickId(int64_t newest, int64_t recent, bool hot) {
  if (hot) return 1000 + newest / 100 * 100;
  const int64_t oldest = std::max<int64_t>(0, newest - recent);
  return 1000 + oldest + below(newest - oldest + 11);
}

struct Field {
  Field(const char* name, int64_t value) : name(name), text(std::to_string(value)), quote("") {}
  Field(const char* name, std::string value) : name(name), text(std::move(value)), quote("\"") {}
  const char* name;
  std::string text;
  const char* quote;
};

void write(std::ostream& json, std::ostream& csv, int kind, std::initializer_list<Field> fields) {
  std::string object, line;
  for (const Field& field : fields) {
    object.append(",\"")
        .append(field.name)
        .append("\":")
        .append(field.quote)
        .append(field.text)
        .append(field.quote);
    line.append(",").append(field.text);
  }
  object.front() = '{';
  object.push_back('}');
  json << "{\"kind\":" << kind << ",\"person\":" << (kind == 0 ? object.c_str() : "null")
       << ",\"auction\":" << (kind == 1 ? object.c_str() : "null")
       << ",\"bid\":" << (kind == 2 ? object.c_str() : "null") << "}\n";
  csv << line.c_str() + 1 << '\n';
}

void writeAuctionEvents(const std::string& folder, int64_t events) {
  std::vector<std::string> channels = {"Google", "Facebook", "Baidu", "Apple"}, urls;
  while (channels.size() < 10'004) channels.push_back("channel-" + std::to_string(channels.size()));
  for (size_t i = 0; i < channels.size(); ++i) {
    urls.push_back("https://www.example.com");
    for (int depth = 0; depth < 3; ++depth) urls.back() += "/" + letters(3, 4);
    urls.back() += "/item.htm?query=1";
    if (i >= 4 && below(10) > 0) urls.back() += "&channel_id=" + std::to_string(below(2'000'000'000));
  }
  std::ofstream json(folder + "/events.json"), people(folder + "/person.csv"),
      auctions(folder + "/auction.csv"), bids(folder + "/bid.csv");
  int64_t person = -1, auction = -1;
  for (int64_t event = 0; event < events; ++event) {
    const int64_t now = 1'767'261'600'000 + event * 100'000 / events;
    if (event % 50 == 0) {
      write(json, people, 0,
            {{"id", 1000 + ++person},
             {"name", letters(4, 6) + " " + letters(5, 7)},
             {"email", letters(3, 6) + "@example.com"},
             {"card", std::to_string(below(9'999'999'999'999'999))},
             {"city", oneOf({"Phoenix", "Los Angeles", "Boise", "Portland", "Seattle", "Cheyenne"})},
             {"state", oneOf({"AZ", "CA", "ID", "OR", "WA", "WY"})},
             {"ts", timestamp(now)},
             {"extra", letters(110, 165)}});
    } else if (event % 50 < 4) {
      const int64_t opening = price();
      write(json, auctions, 1,
            {{"id", 1000 + ++auction},
             {"item", letters(3, 19)},
             {"description", letters(3, 99)},
             {"opening", opening},
             {"reserve", opening + price()},
             {"ts", timestamp(now)},
             {"expires", timestamp(now + 1 + below(3300) * 100'000 / events)},
             {"seller", pickId(person, 1000, below(4) > 0)},
             {"category", 10 + below(5)},
             {"extra", letters(310, 465)}});
    } else {
      const int64_t channel = below(2) ? below(4) : 4 + below(10'000);
      write(json, bids, 2,
            {{"auction", pickId(auction, 100, below(2) > 0)},
             {"bidder", 1 + pickId(person, 1000, below(4) > 0)},
             {"price", price()},
             {"channel", channels[channel]},
             {"url", urls[channel]},
             {"ts", timestamp(now)},
             {"extra", letters(54, 81)}});
    }
  }
  std::ofstream side(folder + "/side.csv");
  for (int key = 0; key < 10'000; ++key) side << key << ',' << letters(4, 12) << '\n';
}

void writeSensorReadings(const std::string& folder, int64_t readings) {
  std::ofstream csv(folder + "/sensor.csv");
  for (int64_t i = 0; i < readings; ++i) {
    const int64_t sensor = below(1000), tenths = below(700) - 200;
    csv << "sensor_" << sensor << ',' << 1'547'718'199 + i / 1000 << ',' << (tenths < 0 ? "-" : "")
        << std::abs(tenths) / 10 << '.' << std::abs(tenths) % 10 << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: generate FOLDER EVENTS SEED\n", stderr), 2;
  bits.seed(std::atoll(argv[3]));
  writeAuctionEvents(argv[1], std::atoll(argv[2]));
  writeSensorReadings(argv[1], 5 * std::atoll(argv[2]));
}
