#pragma once

#include <optional>

#include "connectors/change_data/change_decoder.h"
#include "runtime/declare.h"
#include "runtime/values/collection.h"

// The metadata columns of base/envelope.h. `path` leads to a value in the current record, with a '.' between
// its keys. Each gives NULL where there is none of its kind.
namespace headrace::connectors {

HEADRACE_SCALAR(rt::Names("$READ_ENVELOPE text"), Effects::Volatile)
std::optional<rt::String> readEnvelopeText(rt::Context& context, const ChangeDecoder& decoder,
                                           rt::String path);

/// From a timestamp in UTC, or from a count since 1970 in the format's unit.
HEADRACE_SCALAR(rt::Names("$READ_ENVELOPE time"), Effects::Volatile)
std::optional<rt::Instant> readEnvelopeTime(rt::Context& context, const ChangeDecoder& decoder,
                                            rt::String path);

HEADRACE_SCALAR(rt::Names("$READ_ENVELOPE list"), Effects::Volatile)
std::optional<rt::Array> readEnvelopeList(rt::Context& context, const TypeInfo& type,
                                          const ChangeDecoder& decoder, rt::String path);

HEADRACE_SCALAR(rt::Names("$READ_ENVELOPE map"), Effects::Volatile)
std::optional<rt::Map> readEnvelopeMap(rt::Context& context, const TypeInfo& type,
                                       const ChangeDecoder& decoder, rt::String path);

}  // namespace headrace::connectors
