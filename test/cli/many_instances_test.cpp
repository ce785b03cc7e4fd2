#include <sys/resource.h>
#include <unistd.h>

#include "cli/placed_parts.hpp"
#include "io/assemblies.hpp"

namespace kerf::test {
namespace {

class ManyInstancesLarge : public Cli {
 protected:
  /// The table of a command that must stay within a gigabyte of memory.
  [[nodiscard]] Columns lean_table(const std::string& arguments) const {
    const std::string script = "cd " + shell_word(folder.path()) + " && " +
                               shell_word(KERF_CLI_DIR "/kerf") + " " + arguments + " >out 2>err";
    const pid_t child = fork();
    if (child == 0) {
      execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
      _exit(127);
    }
    int status = -1;
    rusage usage{};
    EXPECT_EQ(wait4(child, &status, 0, &usage), child);
    EXPECT_EQ(status, 0) << folder.read("err");
    EXPECT_LT(usage.ru_maxrss, 1'000'000'000 / 1024) << arguments;
    return columns_of(folder.read("out"));
  }
};

TEST_F(ManyInstancesLarge, OfALargePartTakeLittleMemory) {
  folder.write("a.glb", row_of_boxes(10'000, 100));
  folder.write("rays.csv", "19998.302,0.405,3,0,0,-1\n1.5,0.5,3,0,0,-1\n");
  folder.write("points.csv", "19998.302,0.405,0.75\n1.25,0.5,0.5\n");
  // The top is the third side, and the ray meets the second triangle of its square (30, 40).
  const double triangle = 9'999 * 120'000.0 + 2 * 20'000 + 2 * 4'030 + 1;
  Columns hits = lean_table("raycast a.glb --rays rays.csv");
  EXPECT_EQ(hits["triangle"], (Numbers{triangle, -1}));
  EXPECT_EQ(hits["instance"], (Numbers{9'999, -1}));
  Columns nearest = lean_table("closest a.glb --points points.csv --signed");
  EXPECT_EQ(nearest["triangle"].at(0), triangle);
  EXPECT_EQ(nearest["distance"], (Numbers{-0.25, 0.25}));
  EXPECT_EQ(lean_table("inside a.glb --points points.csv")["instance"], (Numbers{9'999, -1}));
  EXPECT_TRUE(lean_table("render a.glb --color instance --size 64,32 -o a.png").empty());
  EXPECT_TRUE(holds(folder.read("err"), "1,200,000,000 triangles in 64 x 32 pixels"));
}

TEST_F(ManyInstancesLarge, AMillionNumberTheirTrianglesPast32Bits) {
  folder.write("a.glb", row_of_boxes(1'000'000, 20));
  folder.write("rays.csv", "1999998.01,0.02,3,0,0,-1\n");
  Columns hits = table("kerf raycast a.glb --rays rays.csv");
  EXPECT_EQ(hits["triangle"], Numbers{999'999 * 4'800.0 + 2 * 800 + 1});
  EXPECT_EQ(hits["instance"], Numbers{999'999});
}

TEST_F(ManyInstancesLarge, OfAPartWithAHoleAreNotJoined) {
  PlacedParts scene;
  Shell part = block_shell({0, 0, 0}, {1, 1, 1}, 32);
  part.resize(part.size() - 3);
  scene.add_part(part);
  for (int i = 0; i < 10'000; ++i) scene.place(0, pose_of({1.0 * i, 0, 0}));
  scene.write_gltf(folder, "a");
  folder.write("points.csv", "9000.5,0.5,0.5\n9000.5,0.5,1.5\n");
  EXPECT_EQ(lean_table("inside a.gltf --points points.csv")["instance"], (Numbers{9'000, -1}));
  EXPECT_TRUE(holds(folder.read("err"), "inside is approximate"));
}

// They touch, so all together are too many to join. Those with one pose are joined, and only once.
TEST_F(ManyInstancesLarge, OfAHollowPartKeepTheirVoids) {
  PlacedParts scene;
  const std::size_t outer = scene.add_part(block_shell({0, 0, 0}, {4, 4, 4}, 32));
  const std::size_t cavity = scene.add_part(inside_out(block_shell({0, 0, 0}, {2, 2, 2}, 16)));
  for (int i = 0; i < 5'000; ++i) {
    for (const std::size_t part : {outer, cavity}) scene.place(part, pose_of({4.0 * i, 0, 0}));
  }
  scene.write_gltf(folder, "a");
  folder.write("points.csv", "16001,1,1\n16003,1,1\n");
  EXPECT_EQ(lean_table("inside a.gltf --points points.csv")["instance"], (Numbers{-1, 8'000}));
  EXPECT_TRUE(holds(folder.read("err"), "too many triangles to join 5,000 instances"));
}

}  // namespace
}  // namespace kerf::test
