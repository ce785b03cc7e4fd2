#pragma once

#include "cli/placed_parts.hpp"

namespace kerf::test {

inline std::string named_obj(const std::string& name, const Shell& shell) {
  return "o " + name + '\n' + shell_obj(shell);
}

/// A plate of 20 by 8 by 2. On it, from instance 1 on: a pin that is sunk by 0.25, a foot that
/// stands on it, a lid that is 0.5 above it, another pin that is sunk by 1, and a cube far away.
inline std::string plate_with_parts() {
  const auto on_plate = [](const std::string& name, double x, double bottom) {
    return named_obj(name, block_shell({x, 3, bottom}, {x + 2, 5, 5}));
  };
  return named_obj("plate", block_shell({0, 0, 0}, {20, 8, 2})) + on_plate("pin", 1, 1.75) +
         on_plate("foot", 6, 2) + on_plate("lid", 11, 2.5) + on_plate("pin", 16, 1) +
         named_obj("spare", block_shell({40, 0, 0}, {41, 1, 1}));
}

/// Two cubes in contact, with these names.
inline std::string cubes_named(const std::string& first, const std::string& second) {
  return named_obj(first, block_shell({0, 0, 0}, {1, 1, 1})) +
         named_obj(second, block_shell({1, 0, 0}, {2, 1, 1}));
}

}  // namespace kerf::test
