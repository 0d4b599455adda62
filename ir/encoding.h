#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/expr.h"

// Types and constants as the runtime's functions see them. base/list.h describes the encodings.
namespace headrace::ir {

/// Bytes that begin with the type's TypeInfo. They may be copied as a whole to any address.
std::string typeInfoOf(const Type& type);

/// The type of item number `index` in the encoding of an ARRAY, MAP, MULTISET or ROW.
Type itemType(const Type& nested, size_t index);

/// A literal, or a ROW of constants. An ARRAY, MAP or MULTISET is a literal that holds its encoding.
bool isConstant(const Expr& expr);

/// Gives nothing for NULL.
std::optional<std::string> encode(const Expr& constant);
std::string encodeList(const Exprs& constants);

/// The value of a type that is not a ROW; a ROW stays encoded.
Constant decode(const Type& type, std::string_view bytes);
Exprs decodeList(const Type& nested, std::string_view bytes, const Location& location = {});

/// Like makeLiteral, but it turns an encoded ROW into a ROW of constants.
ExprPtr makeConstant(const Type& type, Constant value, const Location& location = {});

}  // namespace headrace::ir
