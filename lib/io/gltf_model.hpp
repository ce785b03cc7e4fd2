#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace kerf::detail {

/// A glTF 2 file as tinygltf parses it, and the checks of numbers and ranges that tinygltf leaves
/// to its user.
class GltfModel {
 public:
  /// Reads no image, and buffers only from `folder` and below.
  GltfModel(InputFile file, std::filesystem::path folder);

  [[nodiscard]] const tinygltf::Model* operator->() const { return &model_; }
  [[nodiscard]] const InputFile& file() const { return file_; }

  template <class Item>
  [[nodiscard]] const Item& item(const std::vector<Item>& list, int index, const char* name) const {
    if (index < 0 || static_cast<std::size_t>(index) >= list.size()) {
      file_.fail(std::string("there is no ") + name + " " + std::to_string(index));
    }
    return list[index];
  }

  /// The items of an accessor, which the buffers are large enough for.
  [[nodiscard]] std::size_t count(int accessor) const;

  /// `width` numbers for each item.
  [[nodiscard]] std::vector<double> numbers(int accessor, std::size_t width) const;

 private:
  struct Run {
    int view;
    std::size_t offset;
    int component_type;
    std::size_t count;
    std::size_t width;
    bool normalized;
  };

  void load();
  void check_version_and_extensions() const;
  std::string locate(const std::string& decoded);
  [[nodiscard]] std::vector<double> read(const Run& run) const;

  InputFile file_;
  std::filesystem::path folder_;
  tinygltf::Model model_;
  std::string_view json_;  // During load().
  std::optional<std::vector<std::string>> buffer_uris_;
  std::string refused_uri_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace kerf::detail
