#include "primitives/lists.h"

// The offsets of the lists from row `first` on, in results that have `before` items already. If
// `ends` is null, every list has `each` items.
kernel void write_list_offsets(RANGE, LISTS, const uint each, const uint first, const ulong before,
                               SPAN(ulong, offsets)) {
  FOR_EACH_ITEM (i) {
    *ITEM(offsets, i) = before + (ends ? list_start(THE_LISTS, first + i) : (first + i) * each);
  }
}
