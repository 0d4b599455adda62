#pragma once

#include <string_view>

#include "base/type_kind.h"

// What Flink has and Headrace lacks so far. It tells "not supported yet" from a mistake in the script.
namespace headrace::ir {

/// Whether a type still lacks most of its casts and functions.
constexpr bool isUnbuilt(TypeKind kind) {
  return isBinary(kind) || isCollection(kind) || kind == TypeKind::TimestampLtz ||
         kind == TypeKind::IntervalMonths || kind == TypeKind::IntervalMillis;
}

// clang-format off
inline constexpr std::string_view kUnbuiltFunctions[] = {
    "ACOS", "ARRAY_APPEND", "ARRAY_CONCAT", "ARRAY_CONTAINS", "ARRAY_DISTINCT", "ARRAY_EXCEPT",
    "ARRAY_INTERSECT", "ARRAY_JOIN", "ARRAY_MAX", "ARRAY_MIN", "ARRAY_POSITION", "ARRAY_PREPEND",
    "ARRAY_REMOVE", "ARRAY_REVERSE", "ARRAY_SLICE", "ARRAY_SORT", "ARRAY_UNION", "ASCII", "ASIN", "ATAN",
    "ATAN2", "BIN", "CARDINALITY", "CHR", "CONCAT_WS", "CONVERT_TZ", "COS", "COSH", "COT", "CURRENT_DATABASE",
    "CURRENT_DATE", "CURRENT_ROW_TIMESTAMP", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_WATERMARK",
    "DATE_FORMAT", "DAYOFMONTH", "DAYOFWEEK", "DAYOFYEAR", "DECODE", "DEGREES", "E", "ELEMENT", "ELT",
    "ENCODE", "ENDSWITH", "EXP", "EXTRACT", "FROM_BASE64", "FROM_UNIXTIME", "GREATEST", "HASH_CODE", "HEX",
    "HOUR", "IFNULL", "INITCAP", "INSTR", "IS_ALPHA", "IS_DECIMAL", "IS_DIGIT", "JSON", "JSON_ARRAY",
    "JSON_EXISTS", "JSON_OBJECT", "JSON_QUERY", "JSON_QUOTE", "JSON_STRING", "JSON_UNQUOTE", "JSON_VALUE",
    "LEAST", "LEFT", "LN", "LOCALTIME", "LOCALTIMESTAMP", "LOCATE", "LOG", "LOG10", "LOG2", "LPAD",
    "MAP_ENTRIES", "MAP_FROM_ARRAYS", "MAP_KEYS", "MAP_UNION", "MAP_VALUES", "MD5", "MINUTE", "MONTH", "NOW",
    "OBJECT_OF", "OBJECT_UPDATE", "OVERLAY", "PARSE_JSON", "PARSE_URL", "PI", "POSITION", "POW", "POWER",
    "PRINTF", "PROCTIME", "QUARTER", "RADIANS", "RAND", "RAND_INTEGER", "REGEXP", "REGEXP_COUNT",
    "REGEXP_EXTRACT", "REGEXP_EXTRACT_ALL", "REGEXP_INSTR", "REGEXP_REPLACE", "REGEXP_SUBSTR", "REPEAT",
    "REPLACE", "REVERSE", "RIGHT", "RPAD", "SECOND", "SHA1", "SHA2", "SHA224", "SHA256", "SHA384", "SHA512",
    "SIGN", "SIMILAR", "SIN", "SINH", "SOURCE_WATERMARK", "SPLIT", "SPLIT_INDEX", "SQRT", "STARTSWITH", "STR_TO_MAP",
    "TAN", "TANH", "TIMESTAMPADD", "TIMESTAMPDIFF", "TO_BASE64", "TO_DATE", "TO_TIMESTAMP",
    "TO_TIMESTAMP_LTZ", "TRANSLATE", "TRANSLATE3", "TRUNCATE", "TRY_PARSE_JSON", "TYPEOF", "UNHEX",
    "UNIX_TIMESTAMP", "URL_DECODE", "URL_ENCODE", "UUID", "WEEK", "YEAR",
};
// clang-format on

}  // namespace headrace::ir
