#include "number_text.hpp"

#include <array>
#include <charconv>

namespace kerf::cli {

std::string counted(std::uint64_t count, const std::string& noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits + ' ' + noun + (count == 1 ? "" : "s");
}

std::string real_text(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace kerf::cli
