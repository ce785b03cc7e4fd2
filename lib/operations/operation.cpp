#include "operations/operation.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

std::vector<Operation>& registered() {
  static std::vector<Operation> all;
  return all;
}

}  // namespace

Registration::Registration(const Operation& operation) {
  std::vector<Operation>& all = registered();
  all.insert(std::ranges::upper_bound(all, operation.rank, {}, &Operation::rank), operation);
}

const std::vector<Operation>& operations() { return registered(); }

void compile_every_program(const Context& context) {
  for (const Operation& operation : operations()) {
    if (operation.run_every_variant != nullptr) {
      operation.run_every_variant(context);
    } else {
      operation.make_scene(context, small_scene_size).run();
    }
  }
}

}  // namespace kerf::detail
