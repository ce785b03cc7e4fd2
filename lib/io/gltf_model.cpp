#include "io/gltf_model.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/bytes.hpp"
#include "io/scene_uri.hpp"
#include "io/text.hpp"
#include "runtime/path_text.hpp"

namespace kerf::detail {
namespace {

constexpr const char* first_gltf_refusal = "this is glTF 1; save it as glTF 2";

/// Whether a file that requires the extension has the same triangles without it.
bool leaves_geometry_alone(std::string_view extension) {
  constexpr std::array topics = {"material", "texture", "technique", "light", "mesh_quantization"};
  return std::any_of(topics.begin(), topics.end(), [extension](const char* topic) {
    return extension.find(topic) != std::string_view::npos;
  });
}

std::string bytes_in_data_uri(const GltfValue& uri) {
  const std::string_view text = uri.text();
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64")) {
    uri.fail("holds data that is not marked as base64");
  }
  const std::string_view digits = text.substr(comma + 1, text.find_last_not_of('=') - comma);
  std::string bytes(digits.size() / 4 * 3 + 2, '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), digits.data(),
                        digits.size(), nullptr, &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
    uri.fail("is not valid base64");
  }
  bytes.resize(size);
  return bytes;
}

/// Exporters also write the file's name as it is, or encode it like a web form.
std::optional<std::filesystem::path> buffer_file_in(const std::filesystem::path& folder,
                                                    const std::string& uri) {
  for (const std::string& name : {uri_decoded(uri), uri, uri_decoded(uri, true)}) {
    std::filesystem::path relative;
    try {
      relative = path_from_text(name).lexically_normal();
    } catch (const Error&) {
      continue;  // No file can have that name.
    }
    if (relative.empty()) continue;
    if (relative.has_root_path() || *relative.begin() == ".." ||
        name.find(':') != std::string::npos || name.find('\0') != std::string::npos) {
      break;
    }
    std::error_code ignored;
    if (is_regular_file(folder / relative, ignored)) return folder / relative;
  }
  return std::nullopt;
}

}  // namespace

GltfModel::GltfModel(InputFile& file, const std::filesystem::path& folder) : file_(file) {
  if (file.size() > std::numeric_limits<std::uint32_t>::max()) file.fail("the limit is 4 GiB");
  bytes_ = file.read_all();
  json_ = parse_gltf_json(bytes_.starts_with("glTF") ? split_glb() : bytes_, file);
  if (!binary_chunk_) std::string().swap(bytes_);
  check_version();
  check_extensions();

  const GltfValue buffers = (*this)["buffers"];
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const GltfValue length = buffers.at(i)["byteLength"];
    const std::string_view bytes = fetch(buffers.at(i), folder);
    if (length.whole() > bytes.size()) {
      length.fail("is " + std::to_string(length.whole()) + ", but the buffer is cut short at " +
                  std::to_string(bytes.size()) + " bytes");
    }
    buffers_.push_back(bytes.substr(0, length.whole()));
  }
  buffer_bytes_ = binary_chunk_.value_or("").size();
  for (const std::string& bytes : embedded_) buffer_bytes_ += bytes.size();
  for (const auto& [path, bytes] : files_) buffer_bytes_ += bytes.size();
}

/// Returns the JSON, and finds the binary chunk. Chunks of other types are passed over.
std::string_view GltfModel::split_glb() {
  const std::string_view all = bytes_;
  const auto piece = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset + size > all.size()) {
      file_.fail("the file is cut short at offset " + std::to_string(all.size()));
    }
    return all.substr(offset, size);
  };
  const auto word = [&](std::uint64_t offset) {
    return load_number<std::uint32_t>(piece(offset, 4).data());
  };
  if (word(4) == 1) file_.fail(first_gltf_refusal);
  if (word(4) != 2) file_.fail("this is version " + std::to_string(word(4)) + " of GLB, not 2");
  const std::size_t end = piece(0, word(8)).size();
  if (piece(16, 4) != "JSON") file_.fail("its first chunk is not JSON");
  const std::string_view json = piece(20, word(12));
  for (std::uint64_t offset = 20 + json.size(); offset + 8 <= end && !binary_chunk_;) {
    const std::string_view chunk = piece(offset + 8, word(offset));
    if (piece(offset + 4, 4) == std::string_view("BIN\0", 4)) binary_chunk_ = chunk;
    offset += 8 + chunk.size();
  }
  return json;
}

/// A later minor version is read, unless the file says that it cannot do without it.
void GltfModel::check_version() const {
  const GltfValue asset = (*this)["asset"];
  const std::string version = asset["version"].label();
  if (version.empty()) asset["version"].fail("is missing, so this is not glTF 2");
  const std::string major = version.substr(0, version.find('.'));
  if (major == "1") file_.fail(first_gltf_refusal);
  if (major != "2") file_.fail("this is glTF " + excerpt(version) + "; save it as glTF 2");
  const std::string least = asset["minVersion"].label();
  if (!least.empty() && !(parse_real(least).value_or(3) <= 2)) {
    file_.fail("its minVersion is " + excerpt(least) + ", and kerf reads glTF 2.0");
  }
}

void GltfModel::check_extensions() const {
  const GltfValue required = (*this)["extensionsRequired"];
  for (std::size_t i = 0; i < required.size(); ++i) {
    const std::string extension = required.at(i).text();
    if (leaves_geometry_alone(extension) || extension == "EXT_mesh_gpu_instancing") continue;
    file_.fail("it needs the extension " + excerpt(extension) + "; export it without");
  }
}

std::string_view GltfModel::fetch(const GltfValue& buffer, const std::filesystem::path& folder) {
  const GltfValue uri = buffer["uri"];
  if (!uri || uri.text().empty()) {
    if (!binary_chunk_) buffer.fail("has no URI, and the file has no binary chunk");
    return *binary_chunk_;
  }
  if (uri.text().starts_with("data:")) return embedded_.emplace_back(bytes_in_data_uri(uri));
  const auto path = buffer_file_in(folder, uri.text());
  if (!path) {
    file_.fail("the buffer " + excerpt(uri.text()) + " is not in the file's folder or below it");
  }
  const auto [found, is_new] = files_.try_emplace(*path);
  if (is_new) found->second = InputFile(*path).read_all();
  return found->second;
}

GltfValue GltfModel::item(const char* list, std::uint64_t index, const char* noun) const {
  const GltfValue items = (*this)[list];
  if (index >= items.size()) {
    file_.fail(std::string("there is no ") + noun + " " + std::to_string(index));
  }
  return items.at(index);
}

std::string_view GltfModel::buffer(std::uint64_t index) const {
  if (index >= buffers_.size()) file_.fail("there is no buffer " + std::to_string(index));
  return buffers_[index];
}

}  // namespace kerf::detail
