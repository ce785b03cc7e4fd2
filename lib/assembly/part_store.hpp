#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "assembly/arena.hpp"
#include "assembly/hull.hpp"
#include "mesh/mesh_state.hpp"

namespace kerf::detail {

/// As in cl/assembly/view.h.
struct PartPlace {
  std::uint32_t nodes = 0;
  std::uint32_t triangles = 0;
  std::uint32_t vertices = 0;
  std::uint32_t oriented = 0;
};

class HostPart;

/// A mesh whose arrays lie in the arenas of a PartStore.
struct Part {
  /// What is known of it. It has no buffers, but within PartStore::as_mesh().
  std::unique_ptr<MeshState> mesh;

  Arena::Range nodes;
  Arena::Range oriented;
  Arena::Range triangles;
  Arena::Range vertices;

  Double3 origin{};  ///< Its local origin, from which the next two are measured.
  Bounds bounds;     ///< Of its finite triangles.
  Hull hull;         ///< Round those, and round every hit of them.

  /// A copy of its triangles, once a search for clashes has needed one.
  mutable std::shared_ptr<const HostPart> on_host{};

  /// See collisions/skin.hpp. It is measured from the same origin, and null if no face is buried.
  std::unique_ptr<Part> skin{};
  bool skin_was_sought = false;
  bool has_sheets = false;  ///< Whether that search met a face with air on both sides.

  /// Whether it has a finite triangle, without which no query finds it.
  [[nodiscard]] bool can_be_found() const { return bounds.low[0] <= bounds.high[0]; }

  [[nodiscard]] PartPlace place() const;

  /// Its hull in the world.
  [[nodiscard]] Hull hull_at(const Pose& pose) const;
};

/// The parts of an assembly.
class PartStore {
 public:
  /// Returns the part's number. Changes nothing unless it succeeds. `triangles` is unset for a
  /// soup.
  std::uint32_t add(Call& call, const std::shared_ptr<Runtime>& runtime, const View& vertices,
                    const std::optional<View>& triangles);
  void remove(std::uint32_t number);

  /// Takes a soup, which is empty for a part that needs no skin.
  void set_skin(Call& call, const std::shared_ptr<Runtime>& runtime, std::uint32_t number,
                const View& soup, bool has_sheets);

  /// Null unless the part exists.
  [[nodiscard]] const Part* find(std::uint32_t number) const {
    return number < parts_.size() ? parts_[number].get() : nullptr;
  }

  /// Refuses a part that does not exist.
  [[nodiscard]] const Part& at(std::uint32_t number) const;

  /// Calls `work` with the part as a mesh of its own, whose buffers are copies.
  void as_mesh(Call& call, std::uint32_t number, const std::function<void(MeshState&)>& work) const;

  /// The numbers that were given out, and the parts that are left of those.
  [[nodiscard]] std::size_t numbers() const { return parts_.size(); }
  [[nodiscard]] std::size_t count() const { return count_; }

  /// The wide trees of all parts for a query of so many rays, or an empty buffer.
  [[nodiscard]] const Buffer& wide(Call& call, std::uint64_t rays);

  [[nodiscard]] bool has_oriented() const { return oriented_count_ != 0; }
  [[nodiscard]] const Buffer& nodes() const { return nodes_.buffer(); }
  [[nodiscard]] const Buffer& triangles() const { return triangles_.buffer(); }
  [[nodiscard]] const Buffer& vertices() const { return vertices_.buffer(); }
  [[nodiscard]] std::uint64_t bytes() const {
    return nodes().size() + triangles().size() + vertices().size() + wide_.bytes();
  }

 private:
  [[nodiscard]] std::unique_ptr<Part> build(Call& call, std::unique_ptr<MeshState> mesh);

  Arena nodes_;
  Arena triangles_;
  Arena vertices_;
  WideTree wide_;
  std::vector<std::unique_ptr<Part>> parts_;
  std::size_t count_ = 0;
  std::size_t oriented_count_ = 0;
};

}  // namespace kerf::detail
