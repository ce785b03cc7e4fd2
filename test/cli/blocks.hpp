#pragma once

#include <iomanip>
#include <sstream>
#include <string>

#include "thickness/wall_scenes.hpp"

namespace kerf::test {

inline std::string shell_obj(const Shell& shell) {
  std::ostringstream text;
  text << std::setprecision(17);
  for (std::size_t i = 0; i < shell.size(); ++i) {
    text << "v " << shell[i][0] << ' ' << shell[i][1] << ' ' << shell[i][2] << '\n';
    if (i % 3 == 2) text << "f -3 -2 -1\n";
  }
  return text.str();
}

/// Three plates of 8 by 8 along x, which are 1, 2 and 3 thick and stand on z = 0.
inline Shell three_plates() {
  Shell plates;
  for (const double k : {0, 1, 2}) add_block(plates, {10 * k, 0, 0}, {10 * k + 8, 8, k + 1});
  return plates;
}

/// A plate of 28 by 8 on z = 0, which is 1 thick at x = 0 and 3 thick at its other end.
inline Shell tapered_plate() {
  Shell plate;
  add_block(plate, {0, 0, 0}, {28, 8, 1});
  for (Double3& point : plate) point[2] *= 1 + point[0] / 14;
  return plate;
}

}  // namespace kerf::test
