#pragma once

#include <STEPControl_Reader.hxx>
#include <string>

namespace kerf::step {

struct LengthUnit {
  double millimeters = 1;
  std::string name{};  ///< As io::MeshData::unit. Empty if that has no word for it.
};

/// The unit of the first product at the top of the file. Other products may have their own.
LengthUnit unit_of_file(STEPControl_Reader& reader);

}  // namespace kerf::step
