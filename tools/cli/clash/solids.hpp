#pragma once

#include <cstdint>
#include <vector>

#include "kerf/assembly.hpp"
#include "model/bodies.hpp"
#include "surface_file.hpp"

namespace kerf::cli {

/// The solids of a model, on the device. A solid is an instance, or several that make one together.
/// Its number is that in the assembly, and it goes by its first instance.
class Solids {
 public:
  /// The model outlives this, and is not welded: `flags` say whether to weld each solid by itself.
  /// It reports what it joins or welds, and what is open or not finite.
  Solids(const Context& context, const Model& model, const ModelFlags& flags);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  [[nodiscard]] Assembly& assembly() { return assembly_; }

  [[nodiscard]] std::size_t count() const { return bodies_.list.size(); }
  [[nodiscard]] std::uint32_t instance(std::uint32_t solid) const {
    return bodies_.list[solid].members[0];
  }
  [[nodiscard]] const std::string& name(std::uint32_t solid) const {
    return model_.data().instances[instance(solid)].name;
  }

  /// The solids that these instances belong to, in order.
  [[nodiscard]] std::vector<std::uint32_t> holding(const Members& instances) const;

 private:
  void add_shapes(const WeldFlags& flags);
  void report_faults() const;

  const Model& model_;
  Bodies bodies_;
  std::vector<Box> boxes_;
  Assembly assembly_;
};

}  // namespace kerf::cli
