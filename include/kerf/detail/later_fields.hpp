#pragma once

#include <any>
#include <memory>
#include <type_traits>

namespace kerf::detail {

/// Room for a struct of options or results to grow without a change to its layout. It is the last
/// member, from the struct's first release on. Fields that are added later live in a `Fields`
/// struct that is private to the library, and users reach them through exported member functions.
///
/// Only the library calls find() and get(), with one type of `Fields` for each public struct. It
/// allocates nothing until get() is called. Copies of options are independent.
class LaterFields {
 public:
  /// Null if get() was never called, as in a program that was built before the fields existed.
  template <class Fields>
  [[nodiscard]] const Fields* find() const noexcept {
    if constexpr (std::is_copy_constructible_v<Fields>) {
      return std::any_cast<Fields>(&fields_);
    } else {
      const auto* held = std::any_cast<std::shared_ptr<Fields>>(&fields_);
      return held != nullptr ? held->get() : nullptr;
    }
  }

  /// The fields. The first call makes them from `arguments`.
  template <class Fields, class... Arguments>
  Fields& get(const Arguments&... arguments) {
    if (find<Fields>() == nullptr) {
      // std::any holds only what can be copied. Arrays cannot, and neither can results with them.
      if constexpr (std::is_copy_constructible_v<Fields>) {
        fields_ = Fields{arguments...};
      } else {
        fields_ = std::make_shared<Fields>(arguments...);
      }
    }
    return const_cast<Fields&>(*find<Fields>());
  }

 private:
  std::any fields_;
};

}  // namespace kerf::detail
