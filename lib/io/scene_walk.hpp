#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/faces.hpp"
#include "io/scene.hpp"

namespace kerf::detail {

// A few lines can place millions of parts, which a fuzzer would report as a lack of memory.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::uint64_t most_scene_paths = 10'000;
inline constexpr std::uint64_t most_kept_instances = 10'000;
inline constexpr std::uint64_t most_scene_triangles = 10'000;
#else
inline constexpr std::uint64_t most_scene_paths = 100'000'000;
inline constexpr std::uint64_t most_kept_instances = 10'000'000;
inline constexpr std::uint64_t most_scene_triangles = most_soup_triangles;
#endif

/// Goes through the instances of a scene, depth first.
class SceneWalk {
 public:
  /// Of a node and all below it, as placed.
  struct Totals {
    std::uint64_t vertices = 0;
    std::uint64_t triangles = 0;
    std::uint64_t instances = 0;
    std::uint64_t groups = 0;
    std::uint64_t paths = 1;
    std::size_t levels = 0;
  };

  /// Takes a node with triangles, and where, under what name and in which group it is placed.
  using VisitPart =
      std::function<void(std::size_t, const Placement&, const std::string&, std::uint32_t)>;

  /// Takes the name and the parent of a group, and gives its number.
  using VisitGroup = std::function<std::uint32_t(const std::string&, std::uint32_t)>;

  /// Refuses a scene that contains itself or has too many paths. Both outlive this object.
  SceneWalk(const FileScene& scene, const InputFile& file);

  [[nodiscard]] const Totals& totals() const { return *totals_[FileScene::root]; }

  /// Refuses counts that are beyond most_scene_triangles.
  void check_size(std::uint64_t vertices, std::uint64_t triangles) const;

  /// Leaves out the groups that hold no triangle.
  void run(VisitPart visit_part, VisitGroup visit_group = nullptr);

 private:
  Totals count(std::size_t index, std::size_t depth);
  void visit(std::size_t index, const Placement& placement, const std::string& given_name,
             std::uint32_t group);

  const std::vector<SceneNode>& nodes_;
  const InputFile& file_;
  std::vector<std::optional<Totals>> totals_;
  VisitPart visit_part_;
  VisitGroup visit_group_;
};

}  // namespace kerf::detail
