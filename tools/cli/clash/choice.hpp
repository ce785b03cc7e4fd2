#pragma once

// How the options of `kerf clash` name instances. An item is a number, a range such as 3-7, or a
// name: of instances, of their part, of a sub-assembly that holds them, or of their file.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "clash/solids.hpp"

namespace kerf::cli {

/// The values of --first, --second and --exclude.
struct ChoiceFlags {
  std::vector<std::string> first;
  std::vector<std::string> second;
  std::vector<std::string> excluded;
};

void add_choice_options(Command& command, ChoiceFlags& flags);

class Choice {
 public:
  /// `paths` are the model's files. Throws a UsageError for an item that names nothing.
  Choice(const Model& model, const std::vector<std::string>& paths, const ChoiceFlags& flags);

  /// Sets `first`, `second` and `excluded`, given the tolerance and the clearance.
  void apply(const Solids& solids, ClashOptions& options) const;

  /// Drops the excluded pairs that apply() has not listed: those whose boxes are apart, and which
  /// touch only by a default tolerance.
  void drop_excluded(const Solids& solids, std::vector<Clash>& clashes) const;

 private:
  std::optional<Members> first_;
  std::optional<Members> second_;
  std::vector<std::array<Members, 2>> excluded_;
};

}  // namespace kerf::cli
