#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kerf::cli {

/// A JSON value, which keeps nlohmann's slow header in one translation unit:
/// `Json::object({{"name", name}, {"size", Json::array({1, 2.5})}}).text()`.
class Json {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Json();  ///< null
  Json(bool value);
  Json(double value);  ///< null if it is not finite.
  Json(std::int64_t value);
  Json(const std::string& value);
  Json(const char* value) : Json(std::string(value)) {}
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Json(Integer value) : Json(static_cast<std::int64_t>(value)) {}
  // NOLINTEND(google-explicit-constructor)

  static Json array(const std::vector<Json>& items);

  /// Keeps the order of the members.
  static Json object(const std::vector<std::pair<std::string, Json>>& members);

  /// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string text() const;

 private:
  struct Value;

  std::shared_ptr<Value> value_;
};

}  // namespace kerf::cli
