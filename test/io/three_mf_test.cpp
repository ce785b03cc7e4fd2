#include <clocale>

#include "three_mf_files.hpp"

namespace kerf::test {
namespace {

io::MeshData tetrahedron_with(const std::string& from, const std::string& to) {
  return mesh_in("a.3mf", package_of(with(tetrahedron_model, from, to)));
}

std::string model_refusal(const std::string& model) {
  return mesh_refusal("a.3mf", package_of(model));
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
      "a.3mf",
      package_of(assembly_of(R"(<object id="2" type="model"><components><component objectid="1"/>
          <component objectid="1" transform="-2 0 0 0 1 0 0 0 1 -10 0 0"/></components></object>)",
                             R"(objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 100")")));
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

TEST(ThreeMf, NumbersAreDoublesWithAPointOrAComma) {
  for (const char* x : {"5000000.1", "5000000,1", " +5.0000001E6 ", "500000&#48;.1"}) {
    EXPECT_EQ(tetrahedron_with(R"(x="1")", std::string("x='") + x + "'").vertices(1, 0), 5000000.1);
  }
  EXPECT_EQ(tetrahedron_with("<item ", "<item transform='0,1 0 0\n0 1 0\t0 0 1  0 0 7000000.1 ' ")
                .vertices(1, 2),
            7000000.1);
  EXPECT_EQ(
      tetrahedron_with("<item ", "<item transform='0,1 0 0 0 1 0 0 0 1 0 0 0' ").vertices(1, 0),
      0.1);
}

TEST(ThreeMf, ATriangleThatRepeatsAVertexKeepsItsNumber) {
  EXPECT_EQ(
      tetrahedron_with("<triangles>", R"(<triangles><triangle v1="3" v2="3" v3="3"/>)").triangles,
      (Triangles{{3, 3, 3}, {0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}));
}

TEST(ThreeMf, AnyWayToWriteTheXml) {
  std::string prefixed;
  const std::string body = with(tetrahedron_model.substr(tetrahedron_model.find("<model")),
                                "xmlns=", "xmlns='urn:other' xmlns:c=");
  for (std::size_t i = 0; i < body.size(); ++i) {
    prefixed += body[i];
    if (body[i] == '<' ? body[i + 1] != '/' : body[i] == '/' && body[i - 1] == '<')
      prefixed += "c:";
  }
  std::string utf16 = "\xFF\xFE";
  for (const char c : with(tetrahedron_model, "UTF-8", "UTF-16")) utf16 += {c, '\0'};
  std::vector<std::string> models = {prefixed, utf16, "\xEF\xBB\xBF" + tetrahedron_model,
                                     '\n' + tetrahedron_model + '\0'};
  const std::vector<std::array<std::string, 2>> changes = {
      {"<object ", "<object name='K&#246;rper &#x1F527; &amp; a>b' "},
      {"<model", "<!DOCTYPE model><?any thing?><model"},
      {"<vertices>", "<vertices><!-- <vertex x='9' y='9' z='9'/> --><![CDATA[<vertex/>]]>"},
      {"<vertices>", "<vertices><vertex xmlns='urn:other' x='9' y='9' z='9'/>"},
      {R"(z="3"/>)", R"(xmlns:o="urn:other" o:z="9" z = "3"></vertex >)"},
      {"core/2015/02", "2013/01"},
      // These are not well formed, but leave no doubt about the shape.
      {"<object ", "<object name='K\xF6rper <2>' "},
      {"<resources>", "<metadata name='Title'>nuts & bolts</metadata><resources>"}};
  for (const auto& [from, to] : changes) models.push_back(with(tetrahedron_model, from, to));
  const io::MeshData plain = mesh_in("a.3mf", package_of(tetrahedron_model));
  for (const std::string& model : models) {
    const io::MeshData mesh = mesh_in("a.3mf", package_of(model, {}, true));
    EXPECT_EQ(numbers_of(mesh.vertices), numbers_of(plain.vertices)) << model;
    EXPECT_EQ(mesh.triangles, plain.triangles) << model;
  }
}

TEST(ThreeMf, OnlyTheModelNeedsToBeInTheArchive) {
  const std::string relationships =
      with(with(root_relationships, "/3D/3dmodel", "./Parts/MY%20part"), "<Relationship ",
           R"(<Relationship Target="/absent.png" Id="a" Type="urn:thumbnail"/><Relationship )");
  const std::string file =
      zip_of({{"_rels/.rels", relationships}, {"parts/my part.model", tetrahedron_model}});
  EXPECT_EQ(mesh_in("a.3mf", file).triangle_count(), 4U);
}

TEST(ThreeMf, EachModelPartNumbersItsOwnObjects) {
  const std::string root =
      requiring("production/2015/06",
                assembly_of("", R"(objectid="2" e:path="/3D/other.model"/><item objectid="1")"));
  const std::string other = with(
      assembly_of(R"(<object id="2"><components><component objectid="1"/></components></object>)",
                  R"(objectid="1")"),
      "2.5", "7");
  const io::MeshData mesh = mesh_in("a.3mf", package_of(root, {{"3D/other.model", other}}));
  ASSERT_EQ(mesh.triangle_count(), 8U);
  EXPECT_EQ(mesh.vertices(2, 1), 7);
  EXPECT_EQ(mesh.vertices(6, 1), 2.5);

  EXPECT_TRUE(holds(model_refusal(root), "'/3D/other.model' is not in the archive"));
  EXPECT_TRUE(holds(model_refusal(with(root, "e:path", "f:path")), "'f' is not declared"));
  EXPECT_TRUE(holds(
      mesh_refusal("a.3mf", package_of(root, {{"3D/other.model", with(other, "inch", "foot")}})),
      "is foot, but that of the file is inch"));
}

TEST(ThreeMf, ManyItemsKeepTheirOrder) {
  constexpr std::size_t count = 50'000;
  std::string items;
  for (std::size_t i = 0; i < count; ++i) {
    items += "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 " + std::to_string(i) + " 0 0'/>";
  }
  const io::MeshData mesh = tetrahedron_with(R"(<item objectid="1"/>)", items);
  ASSERT_EQ(mesh.triangle_count(), 4 * count);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(mesh.vertices(mesh.triangles[4 * i][0], 0), i);
}

TEST(ThreeMf, RefusalsNameTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {R"(v3="1")", R"(v3="4")", "there is no vertex 4 in a mesh that has 4"},
      {R"(v3="1")", R"(v3="-1")", "v3 must be a whole number"},
      {R"(v3="1")", R"(v3="4294967297")", "v3 must be a whole number"},
      {"2.5", "2.5mm", "y must be a number, but is '2.5mm'"},
      {"2.5", "1,234.5", "y must be a number"},
      {"2.5", "", "y must be a number"},
      {R"( y="2.5")", "", "3dmodel.model, offset 236: <vertex> lacks the attribute y"},
      {R"(y="2.5")", R"(y="2.5" y="3")", "y is given twice"},
      {"<item ", "<item transform='1 0 0 0 1 0 0 0 1' ", "12 finite numbers"},
      {"<item ", "<item transform='1 0 0 0 1 0 0 0 1 0 0 0 1' ", "12 finite numbers"},
      {"<item ", "<item transform='1 0 0 0 1 0 0 0 1 0 0 inf' ", "12 finite numbers"},
      {R"(objectid="1")", R"(objectid="2")", "there is no object 2"},
      {"</resources>", "<object id='1'/></resources>", "two objects have the id 1"},
      {"<mesh>", "<components/><mesh>", "one mesh or one list of components"},
      {"<mesh>", "<mesh xmlns='urn:other'>", "neither a mesh nor components"},
      {"</mesh>", "<b:beamlattice><b:beams><b:beam/></b:beams></b:beamlattice></mesh>", "lattice"},
      {"inch", "mm", "its unit is none of"},
      {"core/2015/02", "other", "not the <model> of 3MF"},
      {"unit=", R"(xmlns:e="urn:other" requiredextensions="e" unit=)", "cannot read, 'urn:other'"},
      {R"(<item objectid="1"/>)", "", "no build item"},
      {"</model>", "</model><model/>", "goes on after"},
      {"<model", R"(<!DOCTYPE model [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><model)", "entities"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(holds(model_refusal(with(tetrahedron_model, from, to)), cause));
  }
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", "solid"), "cannot read it as 3MF"));
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", zip_of({{"_rels/.rels", "<Relationships/>"}})),
                    "names no 3D model"));
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", with(package_of(tetrahedron_model), "2.5", "3.5")),
                    "is damaged: CRC"));
}

TEST(ThreeMf, AStandInForRequiredSlicesIsRefused) {
  const auto sliced = [](const std::string& resolution) {
    return with(requiring("slice/2015/07", tetrahedron_model), "<object ",
                "<object name='fin' e:slicestackid='2' e:meshresolution='" + resolution + "' ");
  };
  EXPECT_TRUE(
      holds(model_refusal(sliced("lowres")), "('fin') is only a coarse stand-in for a slice"));
  EXPECT_EQ(mesh_in("a.3mf", package_of(sliced("fullres"))).triangle_count(), 4U);
}

TEST(ThreeMf, LimitsOfComponents) {
  const auto chain = [](int last, int copies) {
    std::string objects;
    for (int id = 2; id <= last; ++id) {
      objects += "<object id='" + std::to_string(id) + "'><components>";
      for (int i = 0; i < copies; ++i) {
        objects += "<component objectid='" + std::to_string(id - 1) + "'/>";
      }
      objects += "</components></object>";
    }
    return assembly_of(objects, "objectid='" + std::to_string(last) + "'");
  };
  EXPECT_TRUE(holds(model_refusal(chain(31, 2)), "than the limit"));
  EXPECT_EQ(mesh_in("a.3mf", package_of(chain(1000, 1))).triangle_count(), 4U);
  EXPECT_TRUE(holds(model_refusal(chain(1001, 1)), "nested more than 1000 deep"));
  EXPECT_TRUE(holds(model_refusal(with(chain(2, 1), "objectid='1'", "objectid='2'")), "itself"));
}

TEST(ThreeMf, DeepXmlIsPassedOver) {
  std::string deep;
  for (const char* tag : {"<a>", "</a>"}) {
    for (int i = 0; i < 300'000; ++i) deep += tag;
  }
  EXPECT_EQ(tetrahedron_with("<mesh>", deep + "<mesh>").triangle_count(), 4U);
}

TEST(ThreeMf, AZipBombIsRefused) {
  const std::string padded = tetrahedron_model + std::string(17 << 20, ' ');
  EXPECT_EQ(mesh_in("a.3mf", package_of(padded, {}, true)).triangle_count(), 4U);
  // The limit is for all parts together.
  const std::string twice = package_of(padded, {{"Metadata/model_settings.config", padded}}, true);
  EXPECT_TRUE(holds(mesh_refusal("a.3mf", twice), "the limit for a file of this size is 33554432"));

  const auto size_field = [](std::size_t size) {
    return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(size)});
  };
  const std::string stated = size_field(tetrahedron_model.size());
  for (const std::size_t lie : {tetrahedron_model.size() - 1, tetrahedron_model.size() + 1}) {
    const std::string file =
        with(with(package_of(tetrahedron_model, {}, true), stated, size_field(lie)), stated,
             size_field(lie));
    EXPECT_TRUE(holds(mesh_refusal("a.3mf", file), "is damaged"));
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
  for (std::size_t length = 0; length < tetrahedron_model.size(); ++length) {
    EXPECT_TRUE(holds(model_refusal(tetrahedron_model.substr(0, length)), "cut short")) << length;
  }
}

}  // namespace
}  // namespace kerf::test
