#include "runtime/functions/urls.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "runtime/functions/text_limit.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/parse.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

/// The parts that java.net.URL finds.
struct Url {
  String protocol;
  std::optional<String> authority;
  std::optional<String> userInfo;
  String host;
  String file;
  String path;
  std::optional<String> query;
  std::optional<String> ref;
};

/// The first byte that `find` marks, or the end.
template <class Find>
const char* findByte(String text, Find find) {
  using Vector = ByteVector<32>;
  for (const char* block = text.data; block < text.end(); block += sizeof(Vector)) {
    if (const Vector::Mask found = find(Vector(block)))
      return std::min(block + std::countr_zero(found), text.end());
  }
  return text.end();
}

const char* findByte(String text, char wanted) {
  return findByte(text, [wanted](const auto& bytes) { return bytes.equals(wanted); });
}

/// Cuts `text` at the first `mark`, and gives what follows that.
std::optional<String> cutAt(String& text, char mark) {
  const char* place = findByte(text, mark);
  if (place == text.end()) return std::nullopt;
  const String after = textFrom(place + 1, text);
  text = textBefore(place, text);
  return after;
}

/// Takes `word`, which is in small letters and ends in a colon, in any case.
bool takeScheme(String& text, std::string_view word) {
  const auto same = [](char wanted, char byte) { return wanted == (wanted == ':' ? byte : byte | 0x20); };
  if (text.size < word.size() || !std::equal(word.begin(), word.end(), text.data, same)) return false;
  text = textFrom(text.data + word.size(), text);
  return true;
}

bool isPort(std::string_view digits) {
  if (digits.empty()) return true;
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  int32_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  return error == std::errc() && end == digits.end() && port >= -1;
}

bool isIpv6(String address) {
  const std::optional<String> scope = cutAt(address, '%');
  char text[INET6_ADDRSTRLEN] = {};
  in6_addr bytes;
  return address.view().copy(text, sizeof(text) - 1) == address.size &&
         inet_pton(AF_INET6, text, &bytes) == 1 && (!scope || scope->size > 0);
}

bool readAuthority(String authority, Url& url) {
  url.authority = authority;
  if (const std::optional<String> server = cutAt(authority, '@')) {
    if (findByte(*server, '@') != server->end()) return true;  // it names no server
    url.userInfo = std::exchange(authority, *server);
  }
  url.host = authority;
  if (authority.view().starts_with('[')) {
    const std::optional<String> rest = cutAt(authority, ']');
    url.host.size = authority.size + 1;
    return rest && isIpv6(textFrom(authority.data + 1, authority)) &&
           (rest->size == 0 || (*rest->data == ':' && isPort(rest->view().substr(1))));
  }
  const std::optional<String> port = cutAt(url.host, ':');
  const auto control = [](const auto& bytes) { return bytes.below(' ') | bytes.equals('\x7F'); };
  return (!port || isPort(port->view())) && findByte(url.host, control) == url.host.end();
}

bool readUrl(String text, Url& url) {
  constexpr size_t kCount = 8;
  static constexpr char kSchemes[kCount + kSlack / 8][8] = {
      "https:", "http:", "ftp:", "file:", "mailto:", "jar:", "jmod:", "jrt:"};
  text = withoutBlanks(text);
  takeScheme(text, "url:");
  const auto* scheme =
      std::find_if(kSchemes, kSchemes + kCount, [&](const char* word) { return takeScheme(text, word); });
  if (scheme == kSchemes + kCount) return false;
  url.protocol = {*scheme, std::string_view(*scheme).size() - 1};
  url.ref = cutAt(text, '#');
  url.host = {text.data, 0};
  url.file = url.path = text;

  const bool mail = url.protocol.view() == "mailto";
  if (mail || url.protocol.view() == "jar") {
    if (const size_t mark = text.view().rfind('?'); mark != std::string_view::npos) {
      url.path.size = mark;
      url.query = textFrom(text.data + mark + 1, text);
    }
    if (mail) url.ref.reset();
    return mail ? withoutBlanks(text).size > 0 : text.view().find("!/") != std::string_view::npos;
  }

  url.query = cutAt(url.path, '?');
  if (!url.path.view().starts_with("//") || url.path.view().starts_with("////")) return true;
  const String rest = textFrom(text.data + 2, url.path);
  url.path = textFrom(findByte(rest, '/'), rest);
  url.file = textFrom(url.path.data, text);
  return readAuthority(textBefore(url.path.data, rest), url);
}

/// What each byte becomes, in the three low bytes, and how many they are in the top one.
constexpr auto kEncoded = [] {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    const bool plain = (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
                       byte == '.' || byte == '-' || byte == '*' || byte == '_';
    table[byte] = plain ? byte | 1 << 24 : '%' | kDigits[byte >> 4] << 8 | kDigits[byte & 15] << 16 | 3 << 24;
  }
  table[' '] = '+' | 1 << 24;
  return table;
}();

}  // namespace

std::optional<String> parseUrl(String url, String part) {
  Url parts;
  if (!readUrl(url, parts)) return std::nullopt;
  const std::string_view name = part.view();
  if (name == "HOST") return parts.host;
  if (name == "PATH") return parts.path;
  if (name == "QUERY") return parts.query;
  if (name == "REF") return parts.ref;
  if (name == "PROTOCOL") return parts.protocol;
  if (name == "FILE") return parts.file;
  if (name == "AUTHORITY") return parts.authority;
  return name == "USERINFO" ? parts.userInfo : std::nullopt;
}

std::optional<String> parseUrl(String url, String part, String key) {
  std::optional<String> rest = part.view() == "QUERY" ? parseUrl(url, part) : std::nullopt;
  while (rest && rest->size > key.size) {
    if (rest->data[key.size] == '=' && sameBytes(rest->data, key.data, key.size)) {
      const String value = textFrom(rest->data + key.size + 1, *rest);
      return textBefore(findByte(value, '&'), value);
    }
    rest = cutAt(*rest, '&');
  }
  return std::nullopt;
}

Fallible<String> urlEncode(Context& context, String text) {
  char* out = context.arena.reserve(3 * text.size);
  for (const uint8_t byte : text.view()) {
    const uint32_t encoded = kEncoded[byte];
    std::memcpy(out, &encoded, sizeof(encoded));
    out += encoded >> 24;
  }
  const String result = context.arena.keep(out);
  if (result.size > kMaxTextBytes) return failTooLong(context, text.view());
  return result;
}

std::optional<String> urlDecode(Context& context, String text) {
  const auto special = [](const auto& bytes) { return bytes.equals('%') | bytes.equals('+'); };
  const char* place = findByte(text, special);
  if (place == text.end()) return text;
  char* out = context.arena.reserve(text.size);
  for (; place != text.end(); place = findByte(text, special)) {
    out = copyText(out, textBefore(place, text));
    const bool space = *place == '+';
    const int byte = space ? ' ' : text.end() - place < 3 ? -1 : hexDigit(place[1]) << 4 | hexDigit(place[2]);
    if (byte < 0) return std::nullopt;
    *out++ = static_cast<char>(byte);
    text = textFrom(place + (space ? 1 : 3), text);
  }
  const String bytes = context.arena.keep(copyText(out, text));
  return repairUtf8(context.arena, {bytes.data, bytes.size});
}

}  // namespace headrace::rt
