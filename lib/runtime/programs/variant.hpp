#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace kerf::detail {

/// A macro that kernels test, and the type of its values: bool, an unsigned number or an enum.
/// `macro` is a literal.
template <class Value>
struct Switch {
  std::string_view macro;
};

/// The switches of one program. Each variant of a kernel file is compiled once, on its first use.
class Variant {
 public:
  /// Returns this variant plus a switch that it does not have yet. A false bool is left undefined.
  template <class Value>
  [[nodiscard]] Variant with(Switch<Value> which, std::type_identity_t<Value> value) const {
    Variant more = *this;
    if (!std::is_same_v<Value, bool> || value != Value{}) {
      more.values_.at(more.size_++) = {which.macro, static_cast<std::uint32_t>(value)};
    }
    return more;
  }

  /// The compiler's options, each after a space: " -DDIMENSIONS=2".
  [[nodiscard]] std::string defines() const {
    std::string text;
    for (std::size_t i = 0; i < size_; ++i) {
      const auto& [macro, value] = values_[i];
      text.append(" -D").append(macro).append("=").append(std::to_string(value));
    }
    return text;
  }

  bool operator<(const Variant& other) const { return values_ < other.values_; }

 private:
  std::size_t size_ = 0;
  std::array<std::pair<std::string_view, std::uint32_t>, 8> values_{};
};

}  // namespace kerf::detail
