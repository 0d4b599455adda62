#include "codegen/operators/join_rows.h"

namespace headrace::codegen {

Types joinKeyTypes(const std::vector<ir::Join::Key>& keys, const ir::Schema& left, const ir::Schema& right) {
  Types types;
  for (const ir::Join::Key& key : keys) {
    const ir::Type both = *ir::mergeTypes(left[key.columns[0]].type, right[key.columns[1]].type);
    types.push_back(key.nullsMatch ? both : both.notNull());
  }
  return types;
}

Bool convertKeys(Builder& b, const ir::Join& join, const Types& types, Datums& keys) {
  Bool canMatch = b.boolean(true);
  for (size_t key = 0; key < keys.size(); ++key) {
    if (!join.keys[key].nullsMatch) canMatch = canMatch & !keys[key].isNull(b);
    keys[key] = keys[key].as(b, types[key]);
  }
  return canMatch;
}

Datums joined(int side, const Datums& own, const Datums& other) {
  Datums both = side == 0 ? own : other;
  for (const Datum& column : side == 0 ? other : own) both.push_back(column);
  return both;
}

Datums padded(Builder& b, const ir::Node& node, int side, const Datums& own) {
  Datums nulls;
  for (const ir::Field& column : node.inputs[1 - side]->schema)
    nulls.push_back(Datum::null(b, column.type.withNullable(true)));
  return joined(side, own, nulls);
}

}  // namespace headrace::codegen
