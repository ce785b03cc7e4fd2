#include <clocale>

#include "formats.hpp"

namespace kerf::test {
namespace {

/// Without compression.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries) {
  const auto u32 = [](std::size_t n) {
    return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(n)});
  };
  const auto u16 = [&](std::size_t n) { return u32(n).substr(0, 2); };
  std::string files;
  std::string directory;
  for (const auto& [name, data] : entries) {
    const std::string fields = u16(20) + u32(0) + u16(0) + u16(33) + u32(crc_of(data)) +
                               u32(data.size()) + u32(data.size()) + u16(name.size()) + u16(0);
    directory.append("PK\1\2" + u16(20))
        .append(fields)
        .append(10, '\0')
        .append(u32(files.size())) += name;
    files.append("PK\3\4").append(fields).append(name) += data;
  }
  return files + directory + "PK\5\6" + u32(0) + u16(entries.size()) + u16(entries.size()) +
         u32(directory.size()) + u32(files.size()) + u16(0);
}

/// A tetrahedron of volume 1.25.
const std::string tetrahedron_model = R"(<?xml version="1.0" encoding="UTF-8"?>
<model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" type="model"><mesh>
<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2.5" z="0"/>
<vertex x="0" y="0" z="3"/></vertices>
<triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="1" v2="2" v3="3"/><triangle v1="2" v2="0" v3="3"/></triangles>
</mesh></object></resources><build><item objectid="1"/></build></model>)";

std::string package_of(const std::string& model) {
  return zip_of({{"[Content_Types].xml", R"(<?xml version="1.0" encoding="UTF-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>)"},
                 {"_rels/.rels", R"(<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="rel0"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
                 {"3D/3dmodel.model", model}});
}

/// The tetrahedron with more objects, of which `built` is built.
std::string assembly_of(const std::string& objects, const std::string& built) {
  return package_of(with(with(tetrahedron_model, R"(objectid="1")", built), "</resources>",
                         objects + "</resources>"));
}

TEST(ThreeMf, MeshAndUnit) {
  const io::MeshData mesh = mesh_in("a.3MF", package_of(tetrahedron_model));
  EXPECT_EQ(numbers_of(mesh.vertices), (std::vector<double>{0, 0, 0, 1, 0, 0, 0, 2.5, 0, 0, 0, 3}));
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}));
  for (const char* unit : {"micron", "millimeter", "centimeter", "inch", "foot", "meter"}) {
    EXPECT_EQ(mesh_in("a.3mf", package_of(with(tetrahedron_model, "inch", unit))).unit, unit);
  }
  EXPECT_EQ(mesh_in("a.3mf", package_of(with(tetrahedron_model, R"(unit="inch")", ""))).unit,
            "millimeter");
}

TEST(ThreeMf, ComponentsAndTransforms) {
  // 3MF multiplies a row by the matrix: the item takes x to y and y to -x, and then adds 100 to z.
  const io::MeshData mesh = mesh_in(
      "a.3mf", assembly_of(R"(<object id="2" type="model"><components><component objectid="1"/>
          <component objectid="1" transform="-2 0 0 0 1 0 0 0 1 -10 0 0"/></components></object>)",
                           R"(objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 100")"));
  EXPECT_EQ(numbers_of(mesh.vertices),
            (std::vector<double>{0, 0,   100, 0, 1,   100, -2.5, 0,   100, 0, 0,   103,
                                 0, -10, 100, 0, -12, 100, -2.5, -10, 100, 0, -10, 103}));
  EXPECT_NEAR(io::summarize(mesh).volume, 3 * 1.25, 1e-12);
}

TEST(ThreeMf, InAHostWithDecimalCommas) {
  const std::string before = std::setlocale(LC_NUMERIC, nullptr);
  if (std::setlocale(LC_NUMERIC, "de_DE") == nullptr) GTEST_SKIP() << "de_DE is absent";
  EXPECT_EQ(mesh_in("a.3mf", package_of(tetrahedron_model)).vertices(2, 1), 2.5);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::setlocale(LC_NUMERIC, before.c_str());
}

TEST(ThreeMf, Refusals) {
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", "solid"), "cannot read it as 3MF"));
  for (const char* corner : {R"(v3="4")", R"(v3="2")"}) {
    EXPECT_TRUE(
        holds(mesh_refusal("a.3mf", package_of(with(tetrahedron_model, R"(v3="1")", corner))),
              "cannot read it as 3MF"))
        << corner;
  }
  std::string doubling;
  for (int id = 2; id <= 31; ++id) {
    const std::string component = R"(<component objectid=")" + std::to_string(id - 1) + R"("/>)";
    doubling.append(R"(<object type="model" id=")")
        .append(std::to_string(id))
        .append(R"("><components>)");
    doubling.append(component).append(component).append("</components></object>");
  }
  EXPECT_TRUE(
      holds(mesh_refusal("a.3mf", assembly_of(doubling, R"(objectid="31")")), "than the limit"));
}

TEST(ThreeMf, RefusesWhatLib3mfWouldLetPass) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"inch", "mm", "its unit is none of"},
      {"unit=", R"(xmlns:e="urn:other" requiredextensions="e" unit=)", "requires a 3MF extension"},
      {R"(<item objectid="1"/>)", "", "no build item"},
      {R"(="1"/></build></model>)", "", "no build item"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(holds(mesh_refusal("a.3mf", package_of(with(tetrahedron_model, from, to))), cause));
  }
}

TEST(ThreeMf, WhatSlicersAddIsIgnored) {
  const std::string model = with(with(tetrahedron_model, "<item ", R"(<item printable="1" )"),
                                 "<mesh>", "<metadatagroup/><mesh>");
  EXPECT_EQ(mesh_in("a.3mf", package_of(model)).triangle_count(), 4U);
}

TEST(ThreeMf, EveryCutIsRefused) {
  const std::string whole = package_of(tetrahedron_model);
  expect_cuts_refused("a.3mf", whole, whole.size(), io::read_mesh);
}

}  // namespace
}  // namespace kerf::test
