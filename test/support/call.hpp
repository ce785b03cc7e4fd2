#pragma once

// For tests of the layers below the public API.

#include <vector>

#include "runtime/access.hpp"
#include "runtime/call.hpp"

namespace kerf::test {

inline detail::Call call_on(const Context& context) {
  return {*detail::Access::runtime(context), "test"};
}

template <class T>
detail::Buffer to_buffer(detail::Call& call, const std::vector<T>& items) {
  detail::Buffer buffer = call.allocate(items.size() * sizeof(T));
  call.write(buffer, 0, items.data(), items.size() * sizeof(T));
  return buffer;
}

template <class T>
std::vector<T> from_buffer(detail::Call& call, const detail::Buffer& buffer, std::size_t count) {
  std::vector<T> items(count);
  call.read(buffer, 0, items.data(), count * sizeof(T));
  return items;
}

}  // namespace kerf::test
