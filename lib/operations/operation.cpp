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

}  // namespace kerf::detail
