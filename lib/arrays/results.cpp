#include "arrays/results.hpp"

#include <utility>

namespace kerf::detail {

std::vector<Column> size_fields(Call& call, const Fields& fields, std::size_t count,
                                std::size_t kept, std::size_t reserve) {
  std::vector<Column> columns(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    if (field.array == nullptr) continue;
    // Shrinking first means that growing copies only the items that are kept.
    Access::resize(call, *field.array, field.wanted ? kept : 0);
    if (!field.wanted) continue;
    Access::resize(call, *field.array, kept + count, reserve);
    const View view = View(std::as_const(*field.array)).slice(kept, count);
    columns[i] = {view, field.on_device.value_or(view.scalar()), field.origin};
  }
  return columns;
}

}  // namespace kerf::detail
