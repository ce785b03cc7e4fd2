#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf_json.hpp"

namespace kerf::detail {

/// The JSON and the buffers of a glTF 2 file, in text or as GLB.
class GltfModel {
 public:
  /// Reads no image, and buffers only from `folder` and below. `file` outlives this object.
  GltfModel(InputFile& file, const std::filesystem::path& folder);
  GltfModel(const GltfModel&) = delete;
  GltfModel& operator=(const GltfModel&) = delete;

  [[nodiscard]] const InputFile& file() const { return file_; }

  /// A member of the outermost object.
  [[nodiscard]] GltfValue operator[](const std::string& key) const {
    return GltfValue(*json_, file_)[key];
  }

  /// An item of such a member, which must exist. A refusal calls it `noun`.
  [[nodiscard]] GltfValue item(const char* list, std::uint64_t index, const char* noun) const;

  [[nodiscard]] std::string_view buffer(std::uint64_t index) const;

  /// Bytes that several buffers share count once.
  [[nodiscard]] std::uint64_t buffer_bytes() const { return buffer_bytes_; }

 private:
  std::string_view split_glb();
  void check_version() const;
  void check_extensions() const;
  std::string_view fetch(const GltfValue& buffer, const std::filesystem::path& folder);

  const InputFile& file_;
  std::string bytes_;
  std::optional<std::string_view> binary_chunk_;
  std::shared_ptr<const nlohmann::json> json_;
  std::deque<std::string> embedded_;
  std::map<std::filesystem::path, std::string> files_;  // Each once, however many buffers name it.
  std::vector<std::string_view> buffers_;
  std::uint64_t buffer_bytes_ = 0;
};

}  // namespace kerf::detail
