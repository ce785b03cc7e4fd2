#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace kerf::detail {

/// Throws if the text is no JSON, or is nested beyond the limit.
std::shared_ptr<const nlohmann::json> parse_gltf_json(std::string_view text, const InputFile& file);

/// A place in the JSON of a glTF file. A value of the wrong type is refused under the name of its
/// place, such as "nodes[2].scale". Null, {} and [] count as absent.
class GltfValue {
 public:
  /// Both outlive this object and all that it gives.
  GltfValue(const nlohmann::json& whole, const InputFile& file) : GltfValue(&whole, file, "") {}

  explicit operator bool() const { return value_ != nullptr; }

  /// Throws "FILE: PLACE cause".
  [[noreturn]] void fail(const std::string& cause) const;

  /// The member of an object.
  [[nodiscard]] GltfValue operator[](const std::string& key) const;

  /// Whether an object has the member, even if it is empty.
  [[nodiscard]] bool has(const std::string& key) const;

  /// The name of an object's first member.
  [[nodiscard]] std::string first_key() const;

  /// The length and the items of an array.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] GltfValue at(std::size_t index) const;

  /// A whole number from 0 to 2^53, which may be written as 12.0 or 1.2e1.
  [[nodiscard]] std::uint64_t whole() const;
  [[nodiscard]] std::uint64_t whole_or(std::uint64_t otherwise) const {
    return *this ? whole() : otherwise;
  }

  /// The number of another item. Some exporters write -1 for none.
  [[nodiscard]] std::optional<std::uint64_t> reference() const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] const std::string& text() const;

  /// A string, a number as it is written, or else "". For what no coordinate depends on.
  [[nodiscard]] std::string label() const;

 private:
  GltfValue(const nlohmann::json* value, const InputFile& file, std::string place);

  [[noreturn]] void fail_to_be(const char* wanted) const;

  const nlohmann::json* value_;
  const InputFile* file_;
  std::string place_;
};

}  // namespace kerf::detail
