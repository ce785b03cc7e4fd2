#include "drafts.hpp"

namespace kerf::cli {

Option direction_option(std::optional<Double3>& direction, bool required) {
  return {"--direction", "X,Y,Z", "The direction in which the part is pulled from its mould",
          [&direction](const std::string& text) {
            parse_numbers(text, direction.emplace());
            if (*direction == Double3{}) throw UsageError("the direction cannot be zero");
          },
          required};
}

}  // namespace kerf::cli
