#include "io/gltf_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "io/bytes.hpp"
#include "io/gltf_uri.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

/// Whether a file that requires the extension has the same triangles without it.
bool leaves_geometry_alone(std::string_view extension) {
  constexpr std::array topics = {"material", "texture", "technique", "light", "mesh_quantization"};
  return std::any_of(topics.begin(), topics.end(), [extension](const char* topic) {
    return extension.find(topic) != std::string_view::npos;
  });
}

std::filesystem::path path_of_utf8(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

/// Versions of tinygltf from 2.8 on have this callback too.
template <class Callbacks>
void set_size_callback(Callbacks& callbacks) {
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string* /*error*/,
                                      const std::string& path, void* /*user*/) {
      std::error_code error;
      *size = std::filesystem::file_size(path_of_utf8(path), error);
      return !error;
    };
  }
}

}  // namespace

GltfModel::GltfModel(InputFile file, std::filesystem::path folder)
    : file_(std::move(file)), folder_(std::move(folder)) {
  load();
  for (const tinygltf::Buffer& buffer : model_.buffers) buffer_bytes_ += buffer.data.size();
}

/// The UTF-8 path of the buffer that tinygltf asks for, or nothing. tinygltf decodes URIs like web
/// forms, with a space for each plus, so its `decoded` is only the last name to try.
std::string GltfModel::locate(const std::string& decoded) {
  if (!buffer_uris_) buffer_uris_ = gltf_buffer_uris(json_);
  // tinygltf asks for the buffers in order, and then for images.
  if (model_.buffers.size() >= buffer_uris_->size()) return {};
  const std::string& uri = (*buffer_uris_)[model_.buffers.size()];
  for (const std::string& name : {percent_decoded(uri), uri, decoded}) {
    const std::filesystem::path relative = path_of_utf8(name).lexically_normal();
    if (relative.empty()) continue;
    if (relative.has_root_path() || *relative.begin() == ".." ||
        name.find(':') != std::string::npos) {
      break;
    }
    std::error_code ignored;
    if (!is_regular_file(folder_ / relative, ignored)) continue;
    const std::u8string found = (folder_ / relative).u8string();
    return {found.begin(), found.end()};
  }
  refused_uri_ = uri;
  return {};
}

void GltfModel::load() {
  if (file_.size() > std::numeric_limits<unsigned>::max()) file_.fail("the limit is 4 GiB");
  std::string bytes = file_.read_all();
  const auto size = static_cast<unsigned>(bytes.size());
  const bool binary = bytes.starts_with("glTF");
  if (binary && size >= 12) {
    if (load_number<std::uint32_t>(&bytes[4]) == 1) file_.fail("this is glTF 1; save it as glTF 2");
    if (load_number<std::uint32_t>(&bytes[8]) > size) {
      file_.fail("the file is cut short at offset " + std::to_string(size));
    }
  }
  // tinygltf 2.7 lets the binary chunk end up to 8 bytes after the file.
  bytes.append(8, '\0');
  json_ = std::string_view(bytes).substr(0, size);
  if (binary && size >= 20) json_ = json_.substr(20, load_number<std::uint32_t>(&bytes[12]));

  tinygltf::FsCallbacks callbacks{};
  callbacks.FileExists = &tinygltf::FileExists;
  callbacks.ExpandFilePath = [](const std::string& uri, void* self) {
    return static_cast<GltfModel*>(self)->locate(uri);
  };
  callbacks.ReadWholeFile = &tinygltf::ReadWholeFile;
  callbacks.WriteWholeFile = &tinygltf::WriteWholeFile;
  callbacks.user_data = this;
  set_size_callback(callbacks);
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(callbacks);
  parser.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);

  std::string error;
  std::string warning;
  bool loaded = false;
  try {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    loaded = binary ? parser.LoadBinaryFromMemory(&model_, &error, &warning, data, size, "")
                    : parser.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, "");
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  json_ = {};
  check_version_and_extensions();
  // tinygltf drops a primitive that it cannot parse, and goes on.
  if (loaded && error.find("Primitive") == std::string::npos) return;
  if (!refused_uri_.empty()) {
    file_.fail("the buffer " + excerpt(refused_uri_) + " is not in the file's folder or below it");
  }
  file_.fail("cannot read it as glTF: " + one_line(trim(error), 300));
}

void GltfModel::check_version_and_extensions() const {
  const std::string& version = model_.asset.version;
  if (version.starts_with('1')) file_.fail("this is glTF 1; save it as glTF 2");
  for (const std::string& extension : model_.extensionsRequired) {
    if (leaves_geometry_alone(extension)) continue;
    file_.fail("it needs the extension " + excerpt(extension) + "; export it without");
  }
}

std::size_t GltfModel::count(int accessor) const {
  const std::size_t items = item(model_.accessors, accessor, "accessor").count;
  if (items > buffer_bytes_) {
    file_.fail("accessor " + std::to_string(accessor) + " announces " + std::to_string(items) +
               " items, but the buffers hold " + std::to_string(buffer_bytes_) + " bytes");
  }
  return items;
}

std::vector<double> GltfModel::read(const Run& run) const {
  const int code = run.component_type - TINYGLTF_COMPONENT_TYPE_BYTE;
  if (code < 0 || code > 6)
    file_.fail("unknown component type " + std::to_string(run.component_type));
  // The integers have the order of NumberType.
  const NumberType type = code == 6 ? NumberType::float32 : static_cast<NumberType>(code);
  const tinygltf::BufferView& view = item(model_.bufferViews, run.view, "buffer view");
  const std::vector<unsigned char>& buffer = item(model_.buffers, view.buffer, "buffer").data;
  const std::size_t size = run.width * size_of(type);
  const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
  if (run.count == 0) return {};
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset ||
      run.offset > view.byteLength || size > view.byteLength - run.offset ||
      run.count - 1 > (view.byteLength - run.offset - size) / stride) {
    file_.fail("buffer view " + std::to_string(run.view) + " is too short for its " +
               std::to_string(run.count) + " items");
  }

  const auto* first = reinterpret_cast<const char*>(&buffer[view.byteOffset + run.offset]);
  const bool normalized = run.normalized && type != NumberType::float32;
  const int bits = 8 * static_cast<int>(size_of(type)) - (code % 2 == 0 ? 1 : 0);
  const double largest = std::ldexp(1, bits) - 1;
  std::vector<double> values(run.count * run.width);
  for (std::size_t i = 0; i < run.count; ++i) {
    for (std::size_t k = 0; k < run.width; ++k) {
      const auto value = load_as<double>(first + i * stride + k * size_of(type), type);
      values[i * run.width + k] = normalized ? std::max(value / largest, -1.0) : value;
    }
  }
  return values;
}

std::vector<double> GltfModel::numbers(int accessor, std::size_t width) const {
  const std::size_t items = count(accessor);
  const tinygltf::Accessor& from = model_.accessors[accessor];
  const std::string name = "accessor " + std::to_string(accessor);
  if (tinygltf::GetNumComponentsInType(from.type) != static_cast<int>(width)) {
    file_.fail(name + " must have " + std::to_string(width) + " numbers an item");
  }
  const auto& sparse = from.sparse;
  // Without a view, a sparse accessor starts from zeros.
  std::vector<double> values = from.bufferView < 0 && sparse.isSparse
                                   ? std::vector<double>(items * width)
                                   : read({from.bufferView, from.byteOffset, from.componentType,
                                           items, width, from.normalized});
  if (!sparse.isSparse) return values;

  const auto changes = static_cast<std::size_t>(sparse.count);
  const std::vector<double> places =
      read({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
            sparse.indices.componentType, changes, 1, false});
  const std::vector<double> changed =
      read({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
            from.componentType, changes, width, from.normalized});
  for (std::size_t i = 0; i < changes; ++i) {
    if (!(places[i] >= 0 && places[i] < static_cast<double>(items))) {
      file_.fail(name + " changes an item that it does not have");
    }
    std::copy_n(&changed[i * width], width, &values[static_cast<std::size_t>(places[i]) * width]);
  }
  return values;
}

}  // namespace kerf::detail
