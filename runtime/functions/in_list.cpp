#include "runtime/functions/in_list.h"

#include "runtime/prepared.h"

namespace headrace::rt {

ValueSet::ValueSet(Array values)
    : index_(memory_, {memory_.copy(values.view()).data, values.size, values.type}) {
  index_.insertAll();
}

template const ValueSet& prepare<ValueSet>(Context&, int32_t, Array);

}  // namespace headrace::rt
