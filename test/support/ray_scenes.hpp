#pragma once

// The scenes and the plain loop that the tests share with `kerf conform`.

#include <initializer_list>

#include "conform/ray_scenes.hpp"

namespace kerf::test {
using namespace conform;

inline Soup together(std::initializer_list<Soup> soups) {
  Soup all;
  for (const Soup& soup : soups) append(all, soup);
  return all;
}

}  // namespace kerf::test
