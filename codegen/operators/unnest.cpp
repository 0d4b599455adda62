// UNNEST keeps nothing, and gives each item the kind of change that its row has.
#include "codegen/expression.h"
#include "codegen/operators/operators.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {

void consume(StageBuilder& stage, const ir::Node& node, const ir::Unnest& unnest, const Row& row) {
  Builder& b = stage.b;
  // A NULL collection has the bytes of an empty one.
  const Datum list = row.columns[unnest.collection].present();
  const TypeKind kind = list.type.kind();
  const Int64 size = runtime::listItemCount(b, list.parts.front().data(), *list.parts.front().size);
  const auto itemAt = [&](Int64 index, const ir::Type& type) {
    const Datum bytes{ir::Type(TypeKind::VarBinary, ir::Type::kUnlimited).notNull(), list.parts};
    return call(stage, onlyOverload("$ITEM"), Datums{bytes, Datum::of(TypeKind::Int, toInt32(index))}, type,
                {});
  };

  const Variable<Int64> index(b.int64(0)), position(b.int64(0)), repeats(b.int64(0));
  const Variable<Bool> needsRow(b.boolean(unnest.outer));
  const auto advance = [&] {
    position.set(position.get() + 1);
    if (kind != TypeKind::Multiset) return index.set(index.get() + list.type.fields().size());
    const Int64 copies = toInt64(itemAt(index.get() + 1, ir::Type::integer()).payload().front().value);
    const Bool more = repeats.get() + 1 < copies;
    repeats.set(select(more, repeats.get() + 1, b.int64(0)));
    index.set(select(more, index.get(), index.get() + 2));
  };

  b.loop([&](const Exit& done) {
    std::vector<DatumVariable> own;
    for (const ir::Field& field : std::span(node.schema).subspan(row.columns.size()))
      own.emplace_back(b, field.type);
    const auto output = [&] {
      Datums columns = row.columns;
      for (const DatumVariable& variable : own) columns.push_back(variable.get());
      return columns;
    };
    b.block([&](const Exit& skipped) {
      const auto takeItem = [&] {
        for (size_t part = 0; part + 1 < own.size(); ++part)
          own[part].set(itemAt(index.get() + part, list.type.fields()[part].type));
        advance();
        own.back().set(Datum::of(TypeKind::Int, toInt32(position.get())));
        const Datums columns = output();
        if (unnest.condition) Evaluator(stage, columns).require(*unnest.condition, skipped);
      };
      b.ifElse(index.get() < size, takeItem, [&] { done.when(!needsRow.get()); });
      needsRow.set(b.boolean(false));
      stage.emit(node, {output(), row.kind});
    });
  });
}

}  // namespace headrace::codegen
