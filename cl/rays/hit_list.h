// The recorded hits of a mesh or a height field, as rays/records.h needs them.
#pragma once

#include "rays/visit.h"

INLINE bool comes_before(SURFACE_PARAMETERS, const Record a, const Record b) {
  return a.t < b.t || (a.t == b.t && triangle_number(SURFACE_ARGUMENTS, SLOT_OF(a)) <
                                         triangle_number(SURFACE_ARGUMENTS, SLOT_OF(b)));
}

typedef Line Caster;

INLINE bool may_merge(const Record a, const Record b) { return a.t == b.t; }

INLINE Border border_of_record(SURFACE_PARAMETERS, const Caster* line, const Record record) {
  return border_of(*line, load_triangle(SURFACE_ARGUMENTS, SLOT_OF(record)));
}

#include "rays/records.h"
