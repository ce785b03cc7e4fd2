// Changing and describing an assembly through the C API.

#include <cmath>

#include "c/assembly_fixture.hpp"

namespace kerf::test {
namespace {

TEST_F(CAssembly, ChangesInstancesSinglyAndAsArrays) {
  const std::uint32_t lowest = 0;
  const Numbers others{1, 2};
  EXPECT_EQ(picks(), (Numbers{0, 2, KERF_MISS}));
  ok(kerf_assembly_hide(assembly, kerf_one_number(&lowest), &error));
  EXPECT_EQ(picks(), (Numbers{1, 2, KERF_MISS}));
  ok(kerf_assembly_hide(assembly, view(others, 1), &error));
  EXPECT_EQ(picks(), Numbers(3, KERF_MISS));
  ok(kerf_assembly_show(assembly, view(Numbers{0, 1, 2}, 1), &error));

  std::array<double, 12> pose = KERF_IDENTITY_POSE;
  pose[3] = pose[7] = 6;
  ok(kerf_assembly_move(assembly, kerf_one_number(&lowest), kerf_one_pose(pose.data()), &error));
  EXPECT_EQ(picks(), (Numbers{1, 2, 0}));
  const Floats swapped{1, 0, 0, 20, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,  //
                       1, 0, 0, 0,  0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  ok(kerf_assembly_move(assembly, view(others, 1), view(swapped, 16), &error));
  EXPECT_EQ(picks(), (Numbers{2, 1, 0}));

  ok(kerf_assembly_set_mask(assembly, view(others, 1), 1, &error));
  kerf_instance_ray_options options = KERF_INSTANCE_RAY_OPTIONS;
  options.mask = 2;
  EXPECT_EQ(picks(&options), (Numbers{KERF_MISS, KERF_MISS, 0}));
  ok(kerf_assembly_remove(assembly, kerf_one_number(&lowest), &error));
  EXPECT_EQ(picks(), (Numbers{2, 1, KERF_MISS}));
}

TEST_F(CAssembly, DescribesItselfItsPartsAndItsInstances) {
  const Floats soup{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, NAN, 1, 0, 0, 0, 1, 0};
  std::uint32_t sheet = 0;
  std::uint32_t first = 0;
  ok(kerf_assembly_add_part(assembly, view(soup, 3), kerf_no_view(), &sheet, &error));
  ok(kerf_assembly_add(assembly, view(Numbers{part, part, sheet}, 1), view(three_poses, 12), &first,
                       &error));
  EXPECT_EQ((Numbers{sheet, first}), (Numbers{1, 3}));
  const std::uint32_t last = 5;
  ok(kerf_assembly_set_mask(assembly, kerf_one_number(&last), 6, &error));
  ok(kerf_assembly_hide(assembly, kerf_one_number(&last), &error));

  kerf_instance_info instance{sizeof instance};
  ok(kerf_assembly_describe_instance(assembly, last, &instance, &error));
  EXPECT_EQ((Numbers{instance.part, instance.mask}), (Numbers{sheet, 6}));
  EXPECT_EQ(instance.hidden, 1);
  EXPECT_EQ(Doubles(instance.pose, instance.pose + 12),
            Doubles(three_poses.begin() + 24, three_poses.end()));
  kerf_part_info shape{sizeof shape};
  ok(kerf_assembly_describe_part(assembly, sheet, &shape, &error));
  EXPECT_EQ((Offsets{shape.triangle_count, shape.non_finite_triangles}), (Offsets{2, 1}));
  kerf_assembly_info whole{sizeof whole};
  ok(kerf_assembly_describe(assembly, &whole, &error));
  EXPECT_EQ((Offsets{whole.part_count, whole.instance_count}), (Offsets{2, 6}));
  EXPECT_GT(whole.device_bytes, 0U);

  EXPECT_TRUE(refuses("still has 1", kerf_assembly_remove_part(assembly, sheet, &error)));
  ok(kerf_assembly_remove(assembly, kerf_one_number(&last), &error));
  ok(kerf_assembly_remove_part(assembly, sheet, &error));
  ok(kerf_assembly_describe(assembly, &whole, &error));
  EXPECT_EQ((Offsets{whole.part_count, whole.instance_count}), (Offsets{1, 5}));
  EXPECT_TRUE(refuses("part 1", kerf_assembly_describe_part(assembly, sheet, &shape, &error)));
  EXPECT_TRUE(refuses("instance 5 was removed",
                      kerf_assembly_describe_instance(assembly, last, &instance, &error)));
}

TEST_F(CAssembly, ARefusedChangeLeavesItAsItWas) {
  const kerf_view one = kerf_one_number(&part);
  std::uint32_t number = 77;
  const auto add = [&](const Doubles& poses, std::size_t width) {
    return kerf_assembly_add(assembly, one, view(poses, width), &number, &error);
  };
  Doubles poses = three_poses;
  poses[15] = NAN;
  EXPECT_TRUE(refuses("pose 1 ", add(poses, 12)));
  EXPECT_TRUE(refuses("pose for instance 0", kerf_assembly_move(assembly, view(Numbers{2, 0, 1}, 1),
                                                                view(poses, 12), &error)));
  EXPECT_TRUE(refuses("the pose ", add(Doubles(12, 1), 12)));
  EXPECT_TRUE(refuses("transpose", add({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1}, 16)));
  EXPECT_TRUE(refuses("poses", add(three_poses, 9)));
  EXPECT_TRUE(refuses("not 3", kerf_assembly_move(assembly, one, view(three_poses, 12), &error)));
  EXPECT_TRUE(refuses("part 4", kerf_assembly_add(assembly, view(Numbers{4}, 1),
                                                  view(three_poses, 12), &number, &error)));
  EXPECT_TRUE(refuses("'poses' cannot be left out",
                      kerf_assembly_add(assembly, one, kerf_no_view(), &number, &error)));
  EXPECT_EQ(number, 77U);
  EXPECT_TRUE(refuses("'first' is null",
                      kerf_assembly_add(assembly, one, view(three_poses, 12), nullptr, &error)));
  EXPECT_TRUE(
      refuses("'part' is null", kerf_assembly_add_part(assembly, view(box_vertices, 3),
                                                       view(box_triangles, 3), nullptr, &error)));

  const Numbers unknown{0, 3};
  for (const auto change : {kerf_assembly_hide, kerf_assembly_show, kerf_assembly_remove}) {
    EXPECT_TRUE(refuses("no instance 3", change(assembly, view(unknown, 1), &error)));
    EXPECT_TRUE(refuses("instances", change(assembly, view(Floats{0}, 1), &error)));
    EXPECT_TRUE(refuses("'assembly' is null", change(nullptr, one, &error)));
  }
  EXPECT_TRUE(
      refuses("no instance 3", kerf_assembly_set_mask(assembly, view(unknown, 1), 0, &error)));

  kerf_assembly_info whole{sizeof whole};
  ok(kerf_assembly_describe(assembly, &whole, &error));
  EXPECT_EQ((Offsets{whole.part_count, whole.instance_count}), (Offsets{1, 3}));
  EXPECT_EQ(picks(), (Numbers{0, 2, KERF_MISS}));
}

}  // namespace
}  // namespace kerf::test
