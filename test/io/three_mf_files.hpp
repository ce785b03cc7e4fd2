#pragma once

#include "formats.hpp"
#include "zip_file.hpp"

namespace kerf::test {

/// A tetrahedron of volume 1.25.
inline const std::string tetrahedron_model = R"(<?xml version="1.0" encoding="UTF-8"?>
<model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" type="model"><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2.5" z="0"/>
<vertex x="0" y="0" z="3"/></vertices>
<triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="1" v2="2" v3="3"/><triangle v1="2" v2="0" v3="3"/></triangles>
</mesh></object></resources><build><item objectid="1"/></build></model>)";

inline const std::string root_relationships = R"(<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="rel0"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)";

inline std::string package_of(const std::string& model, std::vector<ZipEntry> others = {},
                              bool deflated = false) {
  others.push_back({"_rels/.rels", root_relationships});
  others.push_back({"3D/3dmodel.model", model});
  return zip_of(others, deflated);
}

/// The tetrahedron with more objects, of which `built` is built.
inline std::string assembly_of(const std::string& objects, const std::string& built) {
  return with(with(tetrahedron_model, R"(objectid="1")", built), "</resources>",
              objects + "</resources>");
}

/// `model`, which then requires that extension under the prefix "e".
inline std::string requiring(const std::string& extension, const std::string& model) {
  return with(model, "unit=",
              R"(requiredextensions="e" xmlns:e="http://schemas.microsoft.com/3dmanufacturing/)" +
                  extension + R"(" unit=)");
}

}  // namespace kerf::test
