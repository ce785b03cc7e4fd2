#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "kerf/kerf.h"

namespace kerf::test {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;
using Numbers = std::vector<std::uint32_t>;
using Offsets = std::vector<std::uint64_t>;
using Bytes = std::vector<std::uint8_t>;

inline kerf_view view(const Floats& all, std::size_t width) {
  return kerf_view_of(all.data(), KERF_FLOAT32, all.size() / width, width);
}
inline kerf_view view(const Doubles& all, std::size_t width) {
  return kerf_view_of(all.data(), KERF_FLOAT64, all.size() / width, width);
}
inline kerf_view view(const Numbers& all, std::size_t width) {
  return kerf_view_of(all.data(), KERF_UINT32, all.size() / width, width);
}

/// A box from (0, 0, 0) to (8, 8, 2). Triangles 0 and 1 are its bottom, and 2 and 3 its top; the
/// even ones have x > y.
inline const Floats box_vertices{0, 0, 0, 8, 0, 0, 8, 8, 0, 0, 8, 0,
                                 0, 0, 2, 8, 0, 2, 8, 8, 2, 0, 8, 2};
inline const Numbers box_triangles{0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7, 0, 1, 5, 0, 5, 4,
                                   1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7};

/// Up through triangles 0 and 2, up through the diagonals, and past the box.
inline const Floats box_rays{4, 1, -1, 0, 0, 1, 4, 4, -3, 0, 0, 1, 9, 9, -1, 0, 0, 1};

inline kerf_context_options quiet_options() {
  kerf_context_options options = KERF_CONTEXT_OPTIONS;
  options.cache_directory = "";
  options.log_level = KERF_LOG_OFF;
  return options;
}

/// Tests share a context, so that kernels compile once. Each has new results and a new box.
class CApi : public testing::Test {
 public:
  static void SetUpTestSuite() {
    const kerf_context_options options = quiet_options();
    ASSERT_EQ(kerf_context_create(&options, &context, nullptr), KERF_OK);
  }
  static void TearDownTestSuite() { kerf_context_destroy(context); }

  void SetUp() override {
    ok(kerf_results_create(context, KERF_MEMORY_HOST, &results, &error));
    ok(kerf_mesh_create(context, view(box_vertices, 3), view(box_triangles, 3), nullptr, &box,
                        &error));
  }
  void TearDown() override {
    kerf_results_destroy(results);
    kerf_surface_destroy(box);
  }

  /// Ends the test on a failure.
  void ok(kerf_status status) const {
    if (status != KERF_OK) throw std::runtime_error(error.message);
  }

  [[nodiscard]] testing::AssertionResult refuses(const std::string& words,
                                                 kerf_status status) const {
    if (status == KERF_INVALID_ARGUMENT && error.status == status &&
        std::strstr(error.message, words.c_str()) != nullptr) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "status " << status << ": " << error.message;
  }

  /// All numbers of a field of the results, wherever they are.
  template <class T = float>
  std::vector<T> field(std::int32_t name) {
    kerf_view from;
    ok(kerf_results_view(results, name, &from, &error));
    if (from.stride != from.width * sizeof(T))
      throw std::runtime_error("the field has another type");
    std::vector<T> all(from.count * from.width);
    ok(kerf_copy(from, kerf_view_of(all.data(), from.scalar, from.count, from.width), &error));
    return all;
  }
  Numbers numbers(std::int32_t name) { return field<std::uint32_t>(name); }

  void cast(const kerf_surface* surface, std::int32_t mode,
            const kerf_ray_options* options = nullptr) {
    ok(kerf_cast_rays(surface, mode, view(box_rays, 6), options, results, nullptr, &error));
  }

  static inline kerf_context* context = nullptr;
  kerf_error error{};
  kerf_results* results = nullptr;
  kerf_surface* box = nullptr;
};

}  // namespace kerf::test
