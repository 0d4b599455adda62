#include "runtime/functions/in_list.h"

#include <algorithm>
#include <bit>

#include "runtime/prepared.h"

namespace headrace::rt {

ValueSet::ValueSet(Array values)
    : index_(memory_, {memory_.copy(values.view()).data, values.size, values.type}) {
  if (!fitsWord(values.type->child(0))) {
    index_.insertAll();
    return;
  }
  // So sparse that a search rarely meets another value, which would cost it a mispredicted branch.
  words_ = memory_.allocate<uint64_t>(std::bit_ceil(8 * values.count()));
  const auto wordAt = [&](size_t index) { return wordOf(values[index].value_or(Any{"", 0, nullptr})); };
  vacant_ = wordAt(0);
  std::ranges::fill(words_, vacant_);
  for (size_t index = 1; index < values.count(); ++index) words_[slotOf(wordAt(index))] = wordAt(index);
}

template const ValueSet& prepare<ValueSet>(Context&, int32_t, Array);

}  // namespace headrace::rt
