#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kerf/io/assembly_data.hpp"
#include "model/poses.hpp"

namespace kerf::cli {

/// Numbers of instances, in ascending order.
using Members = std::vector<std::uint32_t>;

/// A mesh that is either a model's own or a copy made for the caller. The model outlives it.
using SharedMesh = std::shared_ptr<const io::MeshData>;

/// The box of a mesh's finite triangles.
Box box_of(const io::MeshData& mesh);

/// Takes a sentence for the user.
using Reporter = std::function<void(const std::string&)>;

/// Says nothing where no position has moved.
void report_welding(const Reporter& to, const std::string& name, const io::WeldResult& welded);

struct ModelSource {
  io::AssemblyData data;
  std::string name;
  Reporter reporter;
  MeshOptions options{};
  std::optional<io::WeldOptions> welding{};
  bool several_files = false;  ///< These stay apart, even where their instances save nothing.
};

/// Parts and instances on the host, welded if that is asked for. Triangles have the numbers
/// of the flattened files: those of each instance follow those of the one before.
class Model {
 public:
  explicit Model(ModelSource source);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() = default;

  /// For messages: the file's name, or a phrase for several.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const MeshOptions& options() const { return options_; }
  [[nodiscard]] const io::AssemblyData& data() const { return data_; }

  void report(const std::string& line) const { reporter_(line); }

  /// Says nothing if the count is 0.
  void report_non_finite(std::uint64_t triangles) const;

  /// Whether it is to be flattened, since its instances save nothing or a flag asks for that.
  [[nodiscard]] bool is_one_mesh() const { return one_mesh_; }

  [[nodiscard]] std::uint32_t instance_count() const {
    return static_cast<std::uint32_t>(data_.instances.size());
  }
  [[nodiscard]] Members all_instances() const;

  [[nodiscard]] std::uint64_t triangle_count() const { return firsts_.back(); }
  [[nodiscard]] std::size_t triangle_count(std::uint32_t instance) const {
    return static_cast<std::size_t>(firsts_[instance + 1] - firsts_[instance]);
  }
  [[nodiscard]] std::uint64_t triangle_count(const Members& instances) const;

  /// Those of the parts, each counted once.
  [[nodiscard]] std::uint64_t stored_triangles() const { return stored_; }

  [[nodiscard]] std::uint64_t first_triangle(std::uint32_t instance) const {
    return firsts_[instance];
  }
  [[nodiscard]] std::uint32_t instance_of(std::uint64_t triangle) const;

  /// In the world's frame and the flattened file's order. `triangle` counts within the instance.
  [[nodiscard]] Corners corners(std::uint32_t instance, std::size_t triangle) const;

  /// A part's box, and one that holds an instance. A model of a single instance has neither.
  [[nodiscard]] const Box& part_box(std::uint32_t part) const { return part_boxes_.at(part); }
  [[nodiscard]] Box box(std::uint32_t instance) const;

  /// An instance's part, in its own frame.
  [[nodiscard]] SharedMesh part_of(std::uint32_t instance) const;

  /// One mesh of some instances, or of all, in the world's frame.
  [[nodiscard]] SharedMesh joined(const Members& instances) const;
  [[nodiscard]] SharedMesh flattened() const;

  /// flattened() on the device. If that is too large, the error gives the `reason` for needing it.
  [[nodiscard]] Mesh as_one_mesh(const Context& context, const std::string& reason) const;

  /// Whether flattened() has at most `most` triangles, or else not many more than the parts.
  [[nodiscard]] bool flattens_within(std::uint64_t most) const {
    return triangle_count() <= std::max(most, 2 * stored_);
  }

 private:
  void weld(const io::WeldOptions& options);

  std::string name_;
  Reporter reporter_;
  MeshOptions options_;
  io::AssemblyData data_;
  std::vector<std::uint64_t> firsts_ = {0};
  std::uint64_t stored_ = 0;
  std::vector<Box> part_boxes_;
  SharedMesh welded_;  // If set, it takes the place of the parts.
  bool one_mesh_ = false;
};

}  // namespace kerf::cli
