// Family: Text
#pragma once

#include <optional>

#include "runtime/declare.h"

namespace headrace::rt {

/// The 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'FILE', 'PATH', 'QUERY' or 'REF' of a URL. It is NULL if
/// there is no such part, or if the URL is malformed or its protocol is not one of Java's: http, https, ftp,
/// file, mailto, jar, jmod and jrt.
HEADRACE_SCALAR(Names("PARSE_URL"),
                Example("PARSE_URL('https://shop.example:8443/cart?sku=77', 'HOST')", "shop.example"))
std::optional<String> parseUrl(String url, String part);

/// The first value of `key` in the 'QUERY', not decoded.
HEADRACE_SCALAR(Names("PARSE_URL"),
                Example("PARSE_URL('https://shop.example/cart?sku=77', 'QUERY', 'sku')", "77"))
std::optional<String> parseUrl(String url, String part, String key);

/// As an HTML form is sent: a space becomes '+', and all but letters, digits and `.-*_` become %XX.
HEADRACE_SCALAR(Names("URL_ENCODE"), Example("URL_ENCODE('café au lait')", "caf%C3%A9+au+lait"))
Fallible<String> urlEncode(Context& context, String text);

/// Undoes URL_ENCODE. It is NULL if a '%' lacks its two digits.
HEADRACE_SCALAR(Names("URL_DECODE"), Example("URL_DECODE('caf%C3%A9+au+lait')", "café au lait"))
std::optional<String> urlDecode(Context& context, String text);

}  // namespace headrace::rt
