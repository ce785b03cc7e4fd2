#pragma once

#include "c/fixture.hpp"

namespace kerf::test {

/// The box as it is, the box 5 higher, and one twice as tall at x = 20.
inline const Doubles three_poses{1, 0, 0, 0,  0, 1, 0, 0, 0, 0, 1, 0,  //
                                 1, 0, 0, 0,  0, 1, 0, 0, 0, 0, 1, 5,  //
                                 1, 0, 0, 20, 0, 1, 0, 0, 0, 0, 2, 0};

/// Up through instances 0 and 1, down the diagonals of instance 2, and past them all.
inline const Doubles assembly_rays{4, 1, -1, 0, 0, 1, 24, 4, 9, 0, 0, -1, 9, 9, -1, 0, 0, 1};

/// Each test has a new assembly, which places the box at `three_poses`.
class CAssembly : public CApi {
 public:
  void SetUp() override {
    CApi::SetUp();
    std::uint32_t first = KERF_MISS;
    ok(kerf_assembly_create(context, &assembly, &error));
    ok(kerf_assembly_add_part(assembly, view(box_vertices, 3), view(box_triangles, 3), &part,
                              &error));
    ok(kerf_assembly_add(assembly, kerf_one_number(&part), view(three_poses, 12), &first, &error));
    ASSERT_EQ((Numbers{part, first}), (Numbers{0, 0}));
  }
  void TearDown() override {
    kerf_assembly_destroy(assembly);
    CApi::TearDown();
  }

  /// The first instance on each of `assembly_rays`.
  Numbers picks(const kerf_instance_ray_options* options = nullptr) {
    ok(kerf_assembly_cast_rays(assembly, KERF_CLOSEST_HITS, view(assembly_rays, 6), options,
                               results, nullptr, &error));
    return numbers(KERF_INSTANCE_HIT_INSTANCE);
  }

  kerf_assembly* assembly = nullptr;
  std::uint32_t part = KERF_MISS;
};

}  // namespace kerf::test
