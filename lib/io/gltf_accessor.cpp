#include "io/gltf_accessor.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace kerf::detail {
namespace {

/// An accessor without a view may have this many items, however small the buffers are.
constexpr std::uint64_t most_unbacked_items = 65536;

std::string gltf_type_of_width(std::size_t width) {
  if (width == 1) return "SCALAR";
  return width == 16 ? "MAT4" : "VEC" + std::to_string(width);
}

}  // namespace

GltfAccessor::GltfAccessor(const GltfModel& model, std::uint64_t index, std::size_t width)
    : json_(model.item("accessors", index, "accessor")),
      width_(width),
      count_(json_["count"].whole()) {
  if (json_["type"].text() != gltf_type_of_width(width)) {
    json_.fail("must have " + std::to_string(width) + " numbers an item");
  }
  if (count_ > std::max(model.buffer_bytes(), most_unbacked_items)) {
    json_.fail("announces " + std::to_string(count_) + " items, but the buffers hold " +
               std::to_string(model.buffer_bytes()) + " bytes");
  }
  if (json_["bufferView"].reference()) dense_ = locate(model, json_, json_, count_, width);
  if (const GltfValue sparse = json_["sparse"]) {
    changes_ = sparse["count"].whole();
    if (changes_ > count_) sparse.fail("changes more items than there are");
    places_ = locate(model, sparse["indices"], sparse["indices"], changes_, 1);
    changed_ = locate(model, sparse["values"], json_, changes_, width);
  }
}

GltfAccessor::Run GltfAccessor::locate(const GltfModel& model, const GltfValue& user,
                                       const GltfValue& format, std::uint64_t count,
                                       std::size_t width) {
  // The codes of the integers start at 5120, and have the order of NumberType.
  const std::uint64_t code = format["componentType"].whole();
  if (code < 5120 || code > 5126) {
    format.fail("has the unknown component type " + std::to_string(code));
  }
  Run run;
  run.type = code == 5126 ? NumberType::float32 : static_cast<NumberType>(code - 5120);
  if (run.type != NumberType::float32 && format["normalized"].flag()) {
    const int sign_bits = code % 2 == 0 ? 1 : 0;
    run.divisor = std::ldexp(1, 8 * static_cast<int>(size_of(run.type)) - sign_bits) - 1;
  }
  if (count == 0) return run;

  const GltfValue view = model.item("bufferViews", user["bufferView"].whole(), "buffer view");
  const std::string_view buffer = model.buffer(view["buffer"].whole());
  const std::uint64_t start = view["byteOffset"].whole_or(0);
  const std::uint64_t length = view["byteLength"].whole();
  if (start + length > buffer.size()) view.fail("lies in a buffer that is too short for it");
  const std::uint64_t offset = user["byteOffset"].whole_or(0);
  const std::size_t size = width * size_of(run.type);
  run.stride = view["byteStride"].whole_or(0);
  if (run.stride == 0) run.stride = size;
  if (offset + size > length || count - 1 > (length - offset - size) / run.stride) {
    view.fail("is too short for its " + std::to_string(count) + " items");
  }
  run.first = buffer.data() + start + offset;
  return run;
}

double GltfAccessor::Run::number(std::size_t item, std::size_t component) const {
  const auto value = load_as<double>(first + item * stride + component * size_of(type), type);
  return divisor == 0 ? value : std::max(value / divisor, -1.0);
}

std::vector<double> GltfAccessor::numbers(std::size_t items) const {
  if (items > count_) json_.fail("must have " + std::to_string(items) + " items or more");
  std::vector<double> values(items * width_);
  const auto copy = [&](const Run& run, std::size_t from, std::size_t to) {
    for (std::size_t k = 0; k < width_; ++k) values[to * width_ + k] = run.number(from, k);
  };
  for (std::size_t i = 0; dense_ && i < items; ++i) copy(*dense_, i, i);
  // The places of the changes ascend, so the later ones are beyond `items`.
  for (std::size_t i = 0; i < std::min(changes_, items); ++i) {
    const double place = places_.number(i, 0);
    if (!(place >= 0 && place < static_cast<double>(count_))) {
      json_.fail("changes an item that it does not have");
    }
    if (place < static_cast<double>(items)) copy(changed_, i, static_cast<std::size_t>(place));
  }
  return values;
}

}  // namespace kerf::detail
