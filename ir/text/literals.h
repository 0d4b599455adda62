#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/expr.h"

namespace headrace::ir {

/// A literal as it is written, apart from any `::TYPE` after it.
struct Spelling {
  enum class Form : uint8_t {
    Null,
    Boolean,
    Number,  // 12, 12.50, 1.25e1
    String,  // also 'nan' and 'inf'
    Tagged,  // between the words of a Tag: X'00ff', DATE '2024-02-29', INTERVAL '3' MONTH
  };
  Form form;
  std::string text;
  TypeKind tagged = TypeKind::Null;  // the Tag's kind
};

struct Tag {
  TypeKind kind;
  std::string_view before;
  std::string_view after;
};

inline constexpr Tag kTags[] = {
    {TypeKind::VarBinary, "X", ""},
    {TypeKind::Date, "DATE", ""},
    {TypeKind::Time, "TIME", ""},
    {TypeKind::Timestamp, "TIMESTAMP", ""},
    {TypeKind::TimestampLtz, "TIMESTAMP_LTZ", ""},
    {TypeKind::IntervalMonths, "INTERVAL", "MONTH"},
    {TypeKind::IntervalMillis, "INTERVAL", "SECOND"},
    {TypeKind::Variant, "VARIANT", ""},
    {TypeKind::Keyword, "KEYWORD", ""},
};

Spelling spell(const Expr& literal);

/// The nullable type of a literal that does not give one. `hint`, which may be null, is the type of the
/// literal's column or of the left side of its operator: the literal takes that if it is written like one.
Type evidentType(const Spelling& spelling, const Type* hint);

/// Gives nothing when the spelling is not that of a value of this type.
std::optional<Constant> readConstant(const Spelling& spelling, const Type& type);

}  // namespace headrace::ir
