#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCone.hxx>
#include <BRepPrimAPI_MakeSphere.hxx>
#include <BRepPrimAPI_MakeTorus.hxx>
#include <BRep_Builder.hxx>
#include <Interface_Static.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <STEPCAFControl_Controller.hxx>
#include <STEPCAFControl_Writer.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <future>
#include <map>
#include <numbers>
#include <set>

#include "assemblies.hpp"

namespace kerf::test {
namespace {

using std::numbers::pi;

/// An assembly in millimetres, to be written as STEP.
class StepWriter {
 public:
  TDF_Label part(const char* name, const TopoDS_Shape& shape) {
    return named(shapes_->AddShape(shape, false), name);
  }
  TDF_Label assembly(const char* name) { return named(shapes_->NewShape(), name); }

  /// Turns `product` about z, and then shifts it along x.
  void place(const TDF_Label& within, const TDF_Label& product, const char* name, double shift,
             double turn = 0) {
    gp_Trsf pose;
    pose.SetRotation(gp::OZ(), turn);
    pose.SetTranslationPart({shift, 0, 0});
    const TDF_Label use = shapes_->AddComponent(within, product, pose);
    if (name != nullptr) named(use, name);
  }

  /// With a `prefix`, each part goes to a file of its own.
  void write(const std::filesystem::path& path, const char* unit = "MM",
             const char* prefix = nullptr) {
    const Message_SequenceOfPrinters printers = Message::DefaultMessenger()->Printers();
    Message::DefaultMessenger()->ChangePrinters().Clear();
    shapes_->UpdateAssemblies();
    STEPCAFControl_Controller::Init();
    Interface_Static::SetCVal("write.step.unit", unit);
    STEPCAFControl_Writer writer;
    EXPECT_TRUE(writer.Transfer(document_, STEPControl_AsIs, prefix));
    EXPECT_EQ(writer.Write(path.c_str()), IFSelect_RetDone);
    Message::DefaultMessenger()->ChangePrinters() = printers;
  }

 private:
  static TDF_Label named(const TDF_Label& label, const char* name) {
    TDataStd_Name::Set(label, TCollection_ExtendedString(name, true));
    return label;
  }

  Handle(TDocStd_Document) document_ = new TDocStd_Document("BinXCAF");
  Handle(XCAFDoc_ShapeTool) shapes_ = XCAFDoc_DocumentTool::ShapeTool(document_->Main());
};

TopoDS_Shape block() { return BRepPrimAPI_MakeBox(25.4, 50.8, 76.2); }

class Step : public testing::Test {
 protected:
  /// A cart with a block, and two axles that each have two balls.
  void write_cart(const char* unit = "MM", const char* prefix = nullptr) const {
    StepWriter writer;
    const TDF_Label cart = writer.assembly("cart");
    const TDF_Label axle = writer.assembly("axle");
    const TDF_Label ball = writer.part("ball", BRepPrimAPI_MakeSphere(12.7));
    writer.place(axle, ball, "left", -127);
    writer.place(axle, ball, nullptr, 127);
    writer.place(cart, writer.part("block", block()), "body", 0);
    writer.place(cart, axle, "front", 254, pi / 2);
    writer.place(cart, axle, "rear", -254, pi / 2);
    writer.write(path, unit, prefix);
  }

  void write_part(const TopoDS_Shape& shape, const char* title = "part") const {
    StepWriter writer;
    writer.part(title, shape);
    writer.write(path);
  }

  /// Replaces the first record that holds `word`. Its number stays unless `record` is empty.
  void replace_record(const std::string& word, const std::string& record) const {
    std::string text = contents_of(path);
    const std::size_t at = text.find(word);
    const std::size_t start = record.empty() ? text.rfind(';', at) + 1 : text.rfind('=', at) + 1;
    folder.write(name, text.replace(start, text.find(';', at) + 1 - start, record));
  }

  [[nodiscard]] std::string cause(const io::ReadOptions& options = {}) const {
    testing::internal::CaptureStdout();
    std::string message = refusal([&] { io::read_as_mesh(path, options); });
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
    return message;
  }

  Folder folder;
  std::string name = "部品 ä.StP";
  std::filesystem::path path = folder.path() / name;
};

void expect_solid(const io::MeshData& mesh, double volume, double share) {
  const io::MeshSummary summary = io::summarize(mesh);
  EXPECT_TRUE(summary.closed);
  EXPECT_EQ(summary.clashing_edges + summary.non_manifold_edges + summary.degenerate_triangles, 0U);
  EXPECT_NEAR(summary.volume, volume, share * volume);
}

TEST_F(Step, KeepsItsTreeInItsOwnUnit) {
  const std::tuple<const char*, const char*, double> units[] = {
      {"MM", "millimeter", 1}, {"INCH", "inch", 25.4},  {"M", "meter", 1000},
      {"FT", "foot", 304.8},   {"UM", "micron", 0.001}, {"CM", "centimeter", 10},
      {"KM", "", 1e6}};
  for (const auto& [code, unit, size] : units) {
    SCOPED_TRACE(code);
    write_cart(code);
    const io::AssemblyData data = io::read_assembly(path, {0.1 / size});
    EXPECT_EQ(data.unit, unit);
    EXPECT_EQ(data.remarks, Names());
    ASSERT_EQ(names_of(data.parts), (Names{"block", "ball"}));
    ASSERT_EQ(paths_of(data), (Names{"cart/body", "cart/front/left", "cart/front/ball",
                                     "cart/rear/left", "cart/rear/ball"}));
    const Pose wanted = {{{0, -1, 0, -254}, {1, 0, 0, 127}, {0, 0, 1, 0}}};
    for (std::size_t i = 0; i < 12; ++i) {
      EXPECT_NEAR(data.instances[4].pose[i / 4][i % 4] * (i % 4 == 3 ? size : 1),
                  wanted[i / 4][i % 4], 1e-8);
    }
    expect_solid(data.parts[0].mesh, 6 * std::pow(25.4 / size, 3), 1e-9);
    expect_solid(data.parts[1].mesh, 4 * pi / 3 * std::pow(12.7 / size, 3), 0.03);
  }
  EXPECT_TRUE(keeps_the_mesh(path));
}

TEST_F(Step, SolidsAreWatertightAndFaceOutwards) {
  const std::pair<TopoDS_Shape, double> solids[] = {{BRepPrimAPI_MakeCone(3, 0, 5), 15 * pi},
                                                    {BRepPrimAPI_MakeTorus(10, 3), 180 * pi * pi},
                                                    {BRepPrimAPI_MakeSphere(0.01), 4e-6 * pi / 3}};
  for (const auto& [shape, volume] : solids) {
    write_part(shape);
    expect_solid(io::read_mesh(path), volume, 0.003);
  }

  BRepPrimAPI_MakeBox outer(10, 10, 10);
  TopoDS_Solid hollow;
  BRep_Builder().MakeSolid(hollow);
  BRep_Builder().Add(hollow, outer.Shell());
  BRep_Builder().Add(hollow, BRepPrimAPI_MakeBox({1, 1, 1}, 2, 3, 4).Shell().Reversed());
  write_part(hollow);
  expect_solid(io::read_mesh(path), 1000 - 24, 1e-12);
}

TEST_F(Step, EachTriangleNamesItsFace) {
  write_part(block());
  const io::PartData part = io::read_assembly(path).parts.at(0);
  ASSERT_EQ(part.faces.size(), 12U);
  std::map<std::uint32_t, std::set<std::uint32_t>> corners;
  for (std::size_t i = 0; i < 12; ++i) {
    corners[part.faces[i]].insert(part.mesh.triangles[i].begin(), part.mesh.triangles[i].end());
  }
  EXPECT_EQ(corners.size(), 6U);
  for (std::uint32_t face = 0; face < 6; ++face) EXPECT_EQ(corners[face].size(), 4U);

  write_cart();
  const io::PartData whole = io::read_assembly(std::vector{path}, {1.0}).parts.at(0);
  EXPECT_EQ(whole.faces.size(), whole.mesh.triangle_count());
  EXPECT_EQ(std::set(whole.faces.begin(), whole.faces.end()).size(), 6U + 4);
}

TEST_F(Step, TheDeflectionBoundsTheError) {
  write_part(BRepPrimAPI_MakeCone(10, 5, 20));
  std::size_t before = 0;
  for (const double deflection : {1e9, 0.02, 0.001}) {
    const io::PartData part = io::read_assembly(path, {deflection}).parts.at(0);
    EXPECT_GT(part.faces.size(), std::exchange(before, part.faces.size()));
    for (const Triangle& corners : part.mesh.triangles) {
      Double3 centre{};
      for (std::size_t k = 0; k < 9; ++k)
        centre[k % 3] += part.mesh.vertices(corners[k / 3], k % 3) / 3;
      if (centre[2] < 1e-9 || centre[2] > 20 - 1e-9) continue;
      ASSERT_NEAR(std::hypot(centre[0], centre[1]), 10 - centre[2] / 4, deflection);
    }
  }
  EXPECT_TRUE(holds(cause({1e-9}), "the deflection is below a ten-millionth"));
}

TEST_F(Step, NamesAreUtf8) {
  for (const auto& [written, wanted] : {std::pair{"Gehäuse 部品", "Gehäuse 部品"},
                                        {R"(Geh\X\E4use \X2\90E854C1\X0\ 1)", "Gehäuse 部品 1"},
                                        {"Bob''s", "Bob's"}}) {
    write_part(block(), "NAME");
    std::string text = contents_of(path);
    for (auto at = text.find("'NAME'"); at != std::string::npos; at = text.find("'NAME'")) {
      text.replace(at + 1, 4, written);
    }
    EXPECT_EQ(paths_of(io::read_assembly(folder.write(name, text))), Names{wanted});
  }
}

TEST_F(Step, ReadsAsPeopleSaveIt) {
  write_part(block());
  const std::string clean = contents_of(path);
  const std::vector<double> wanted = corners_in(io::read_mesh(path));
  std::string windows;
  for (const char c : clean) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
  for (const std::string& text : {windows, "\xEF\xBB\xBF" + clean, "\n/* a note */\n" + clean,
                                  clean + "\n\n\x1A", clean.substr(0, clean.rfind(';') + 1)}) {
    EXPECT_EQ(corners_in(io::read_mesh(folder.write(name, text))), wanted) << text.substr(0, 20);
  }
}

TEST_F(Step, PartsMayHaveFilesOfTheirOwn) {
  write_cart("MM", "own-");
  EXPECT_EQ(io::read_assembly(path, {1.0}).instances.size(), 5U);
  ASSERT_TRUE(std::filesystem::remove(folder.path() / "own-ball.stp"));
  const io::AssemblyData data = io::read_assembly(path);
  EXPECT_EQ(names_of(data.parts), Names{"block"});
  EXPECT_TRUE(holds(data.remarks.at(0), "cannot read the file 'own-ball.stp'"));
}

TEST_F(Step, WhatIsLeftOutIsReported) {
  write_part(block());
  replace_record("PLANE(", "SPHERICAL_SURFACE('',#11,-1.);");
  io::AssemblyData data = io::read_assembly(path);
  EXPECT_EQ(data.triangle_count(), 10U);
  ASSERT_EQ(data.remarks.size(), 1U);
  EXPECT_TRUE(holds(data.remarks[0], "face"));
  EXPECT_TRUE(holds(cause(), data.remarks[0]));
  EXPECT_TRUE(holds(io::read_assembly(std::vector{path}).remarks.at(0), name + ": "));

  write_cart();
  replace_record("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION", "");
  data = io::read_assembly(path, {1.0});
  EXPECT_LT(data.instances.size(), 5U);
  EXPECT_TRUE(holds(data.remarks.at(0), "instance #"));
}

TEST_F(Step, DamageIsRefused) {
  write_cart();
  const std::string whole = contents_of(path);
  for (const char* kind : {"CARTESIAN_POINT", "EDGE_LOOP", "FACE_BOUND", "ADVANCED_FACE", "PLANE(",
                           "MANIFOLD_SOLID_BREP", "ITEM_DEFINED_TRANSFORMATION", "LENGTH_UNIT"}) {
    folder.write(name, whole);
    replace_record(kind, "");
    EXPECT_TRUE(holds(cause(), "there is no record #")) << kind;
  }
  folder.write(name, whole);
  replace_record("SHAPE_DEFINITION_REPRESENTATION", "SHAPE_DEFINITION_REPRESENTATION($,$);");
  EXPECT_TRUE(holds(cause(), "is broken"));
  folder.write(name, whole.substr(0, whole.size() / 2));
  EXPECT_TRUE(holds(cause(), "cut short"));
  folder.write(name, "ISO-10303-21;\nwords\nEND-ISO-10303-21;\n");
  EXPECT_TRUE(holds(cause(), "cannot read it as STEP: near line "));
  folder.write(name, whole.substr(0, whole.find("#3 =")) + "ENDSEC;\nEND-ISO-10303-21;\n");
  EXPECT_TRUE(holds(cause(), "no product with a shape"));
}

TEST_F(Step, AnAssemblyWithoutEndIsRefused) {
  write_part(block());
  const std::string part = contents_of(path);
  const auto with_uses = [&](int levels, int step) {
    std::ostringstream records;
    for (int i = 1000; i <= 1000 + levels; ++i) {
      records << '#' << i << " = PRODUCT_DEFINITION('','',#6,#9);\n";
      for (int k = 1; k <= 2 && i < 1000 + levels; ++k) {
        records << '#' << i << k << " = NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#" << i << ",#"
                << i + step << ",$);\n";
      }
    }
    folder.write(name, std::string(part).insert(part.rfind("ENDSEC;"), records.str()));
    return cause();
  };
  EXPECT_TRUE(holds(with_uses(1, 0), "a part contains itself"));
  EXPECT_TRUE(holds(with_uses(70, 1), "more instances than the limit"));
}

TEST_F(Step, ThreadsGetTheSameAnswerAndTheHostKeepsItsPrinters) {
  write_cart();
  const int printers = Message::DefaultMessenger()->Printers().Size();
  const auto read = [this] { return corners_in(io::read_as_mesh(path, {1.0})); };
  auto other = std::async(std::launch::async, read);
  const std::vector<double> own = read();
  EXPECT_EQ(own, other.get());
  EXPECT_EQ(Message::DefaultMessenger()->Printers().Size(), printers);
}

TEST(StepFiles, As1) {
  const std::filesystem::path path = KERF_SHARED_DIR "/data/as1.step";
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  const io::AssemblyData data = io::read_assembly(path);
  EXPECT_EQ(names_of(data.parts), (Names{"nut", "rod", "bolt", "l-bracket", "plate"}));
  ASSERT_EQ(data.instances.size(), 18U);
  EXPECT_EQ(paths_of(data)[3], "as1/l-bracket-assembly_1/nut-bolt-assembly_1/bolt_1");
  std::size_t faces = 0;
  for (const io::InstanceData& instance : data.instances) {
    const io::PartData& part = data.parts[instance.part];
    faces += std::set(part.faces.begin(), part.faces.end()).size();
    EXPECT_TRUE(io::summarize(part.mesh).closed);
  }
  EXPECT_EQ(faces, 160U);
  // The rod is 200 long and 10 thick.
  expect_solid(data.parts[1].mesh, 5000 * pi, 0.003);
  EXPECT_TRUE(keeps_the_mesh(path));
}

TEST(StepFiles, PartsWithFreeFormFaces) {
  const std::filesystem::path folder = "/usr/share/opencascade/data/step";
  if (!exists(folder)) GTEST_SKIP() << "Debian's occt-misc is absent";
  // The counts are those of the files' ADVANCED_FACE records.
  for (const auto& [name, faces] : {std::pair{"screw.step", 10U}, {"linkrods.step", 37U}}) {
    const io::AssemblyData data = io::read_assembly(folder / name);
    ASSERT_EQ(data.parts.size(), 1U);
    const io::PartData& part = data.parts[0];
    EXPECT_EQ(std::set(part.faces.begin(), part.faces.end()).size(), faces);
    const io::MeshSummary summary = io::summarize(part.mesh);
    EXPECT_TRUE(summary.closed && summary.clashing_edges == 0 && summary.volume > 0) << name;
  }
}

}  // namespace
}  // namespace kerf::test
