// The `_init` functions, and the version macros.

#include <algorithm>

#include "c/fixture.hpp"

namespace kerf::test {
namespace {

// `macro` is static in the caller, so that its padding is zero.
template <class T>
void expect_init(kerf_status (*init)(T*, std::size_t, kerf_error*), const T& macro) {
  constexpr std::uint8_t untouched = 0xA5;
  const auto* const expected = reinterpret_cast<const std::uint8_t*>(&macro);

  // Each size stands for a caller that was compiled when the struct was that large.
  for (std::size_t size = 0; size <= sizeof(T) + alignof(T); ++size) {
    alignas(T) std::array<std::uint8_t, sizeof(T) + alignof(T)> bytes{};
    bytes.fill(untouched);
    T* const options = reinterpret_cast<T*>(bytes.data());
    const bool valid = size != 0 && size <= sizeof(T) && size % alignof(T) == 0;
    ASSERT_EQ(init(options, size, nullptr), valid ? KERF_OK : KERF_INVALID_ARGUMENT) << size;
    const std::size_t written = valid ? size : 0;
    EXPECT_EQ(std::count(bytes.begin() + written, bytes.end(), untouched), bytes.size() - written);
    if (!valid) continue;
    EXPECT_EQ(options->size, size);
    EXPECT_TRUE(std::equal(expected + sizeof(size), expected + size, &bytes[sizeof(size)])) << size;
  }
  EXPECT_EQ(init(nullptr, sizeof(T), nullptr), KERF_INVALID_ARGUMENT);
}

#define EXPECT_INIT(type, macro)            \
  do {                                      \
    SCOPED_TRACE(#type);                    \
    static constexpr type defaults = macro; \
    expect_init(type##_init, defaults);     \
  } while (false)

TEST(CDefaults, InitGivesTheMacrosDefaultsAndWritesNoMoreThanItsSize) {
  EXPECT_INIT(kerf_context_options, KERF_CONTEXT_OPTIONS);
  EXPECT_INIT(kerf_mesh_options, KERF_MESH_OPTIONS);
  EXPECT_INIT(kerf_height_field_options, KERF_HEIGHT_FIELD_OPTIONS);
  EXPECT_INIT(kerf_ray_options, KERF_RAY_OPTIONS);
  EXPECT_INIT(kerf_distance_options, KERF_DISTANCE_OPTIONS);
  EXPECT_INIT(kerf_thickness_options, KERF_THICKNESS_OPTIONS);
  EXPECT_INIT(kerf_least_wall_options, KERF_LEAST_WALL_OPTIONS);
  EXPECT_INIT(kerf_sample_grid, KERF_SAMPLE_GRID);
  EXPECT_INIT(kerf_grid_options, KERF_GRID_OPTIONS);
  EXPECT_INIT(kerf_undercut_options, KERF_UNDERCUT_OPTIONS);
  EXPECT_INIT(kerf_mass_options, KERF_MASS_OPTIONS);
  EXPECT_INIT(kerf_instance_ray_options, KERF_INSTANCE_RAY_OPTIONS);
  EXPECT_INIT(kerf_section_options, KERF_SECTION_OPTIONS);
  EXPECT_INIT(kerf_selection_options, KERF_SELECTION_OPTIONS);
  EXPECT_INIT(kerf_snap_options, KERF_SNAP_OPTIONS);
  EXPECT_INIT(kerf_intersection_options, KERF_INTERSECTION_OPTIONS);
  EXPECT_INIT(kerf_clearance_options, KERF_CLEARANCE_OPTIONS);
  EXPECT_INIT(kerf_clash_options, KERF_CLASH_OPTIONS);
  EXPECT_INIT(kerf_point_set_options, KERF_POINT_SET_OPTIONS);
  EXPECT_INIT(kerf_neighbor_options, KERF_NEIGHBOR_OPTIONS);
  EXPECT_INIT(kerf_frame_input, KERF_FRAME_INPUT);
  EXPECT_INIT(kerf_frame_views, KERF_FRAME_VIEWS);
  EXPECT_INIT(kerf_frame_options, KERF_FRAME_OPTIONS);
  EXPECT_INIT(kerf_topology_options, KERF_TOPOLOGY_OPTIONS);
  EXPECT_INIT(kerf_tune_options, KERF_TUNE_OPTIONS);
  EXPECT_INIT(kerf_kernel_choice, KERF_KERNEL_CHOICE);
}

#undef EXPECT_INIT

#if !KERF_VERSION_AT_LEAST(0, 1, 0)
#error "the version macros should work in the preprocessor"
#endif

TEST(CDefaults, TheHeadersVersionIsTheLibrarys) {
  constexpr int major = KERF_VERSION_MAJOR;
  constexpr int minor = KERF_VERSION_MINOR;
  constexpr int patch = KERF_VERSION_PATCH;
  EXPECT_EQ(kerf_version(),
            std::to_string(major) + '.' + std::to_string(minor) + '.' + std::to_string(patch));
  for (const int a : {major - 1, major, major + 1}) {
    for (const int b : {minor - 1, minor, minor + 1}) {
      for (const int c : {patch - 1, patch, patch + 1}) {
        EXPECT_EQ(KERF_VERSION_AT_LEAST(a, b, c),
                  (std::array{major, minor, patch} >= std::array{a, b, c}));
      }
    }
  }
}

}  // namespace
}  // namespace kerf::test
