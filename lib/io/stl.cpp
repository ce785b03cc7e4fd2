#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/bytes.hpp"
#include "io/faces.hpp"
#include "io/mesh_formats.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

// A binary STL: 80 bytes of free text and a count, then for each triangle a normal, three
// vertices and two bytes of attributes.
constexpr std::size_t count_offset = 80;
constexpr std::size_t header_size = 84;
constexpr std::size_t record_size = 50;

template <class Real>
io::MeshData soup_of(std::vector<Real> coordinates) {
  io::MeshData mesh;
  mesh.vertices = io::Rows(std::move(coordinates), 3);
  mesh.soup = true;
  return mesh;
}

/// Many binary files begin with "solid" too, but their count or first records hold bytes that text
/// does not.
bool is_ascii_stl(std::string_view start) {
  const std::string_view data = start.substr(std::min(count_offset, start.size()));
  const bool utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  if (utf16 && start.substr(2, 2).find_first_of("sS") != std::string_view::npos) return true;
  if (std::any_of(data.begin(), data.end(), [](unsigned char c) { return c < '\t'; })) return false;
  if (start.starts_with(utf8_mark)) start.remove_prefix(utf8_mark.size());
  return start.size() >= header_size || is_keyword(take_word(start).substr(0, 5), "solid");
}

/// Tells a record from padding: a normal of length 1 or 0, and vertices that are not all zero.
bool is_triangle_record(std::string_view record) {
  double squared = 0;
  for (std::size_t i = 0; i < 3; ++i) squared += std::pow(load_number<float>(&record[4 * i]), 2);
  return (squared == 0 || std::abs(squared - 1) < 0.01) &&
         record.substr(12, 36).find_first_not_of('\0') != std::string_view::npos;
}

std::size_t binary_triangle_count(InputFile& file, std::uint64_t size, std::uint64_t announced) {
  const std::uint64_t held = (size - header_size) / record_size;
  const bool whole = (size - header_size) % record_size == 0;
  const std::string claim = "the header announces " + std::to_string(announced) +
                            " triangles, but the file holds " + std::to_string(held);
  if (announced > held || (announced == 0 && !whole)) {
    file.fail(claim + " and is cut short at offset " + std::to_string(size));
  }
  // Writers that stream leave the count zero. Any other count that is too low is contradictory.
  if (announced != 0 && announced < held && whole) {
    std::string record(record_size, '\0');
    file.seek(header_size + announced * record_size);
    file.read(record.data(), record.size());
    if (is_triangle_record(record)) file.fail("offset 80: " + claim);
  }
  const std::uint64_t count = announced == 0 ? held : announced;
  if (count > most_soup_triangles) {
    file.fail(std::to_string(count) + " triangles are more than the limit of " +
              std::to_string(most_soup_triangles));
  }
  return count;
}

io::MeshData read_binary_stl(InputFile& file, std::size_t count) {
  constexpr std::size_t block = 2048;
  std::vector<float> coordinates;
  coordinates.reserve(9 * count);
  std::vector<char> records(block * record_size);
  file.seek(header_size);
  for (std::size_t first = 0; first < count; first += block) {
    const std::size_t batch = std::min(block, count - first);
    file.read(records.data(), batch * record_size);
    coordinates.resize(9 * (first + batch));
    float* out = &coordinates[9 * first];
    for (std::size_t i = 0; i < batch; ++i) {
      const char* const vertices = &records[i * record_size + 12];
      for (std::size_t k = 0; k < 9; ++k) *out++ = load_number<float>(vertices + 4 * k);
    }
  }
  return soup_of(std::move(coordinates));
}

class AsciiStlReader {
 public:
  explicit AsciiStlReader(InputFile file) : lines_(std::move(file)) {}

  MeshWithObjects read() {
    do {
      read_solid();
    } while (has_word());
    return {soup_of(std::move(coordinates_)), std::move(solids_)};
  }

 private:
  bool has_word() {
    while ((rest_ = trim(rest_)).empty()) {
      if (!lines_.next(rest_)) return false;
    }
    return true;
  }

  std::string_view word() {
    if (!has_word()) {
      lines_.fail("the file is cut short: there is no 'endsolid' after " +
                  std::to_string(coordinates_.size() / 9) + " triangles");
    }
    return take_word(rest_);
  }

  [[noreturn]] void unexpected(const std::string& wanted, std::string_view found) {
    const std::string cause = "expected " + wanted + ", but found " + excerpt(found);
    const std::uint64_t line = lines_.number();
    lines_.fail_at(line, has_word() ? cause : cause + "; the file is cut short in a triangle");
  }

  void expect(std::string_view keyword) {
    const std::string_view found = word();
    if (!is_keyword(found, keyword)) unexpected(excerpt(keyword), found);
  }

  /// Some writers put a space into "endloop" and "endfacet".
  void expect_end(std::string_view keyword) {
    const std::string_view found = word();
    if (is_keyword(found, "end")) return expect(keyword.substr(3));
    if (!is_keyword(found, keyword)) unexpected(excerpt(keyword), found);
  }

  void read_solid() {
    // The name, which is the rest of the line, may follow without a space.
    const std::string_view first = word();
    if (!is_keyword(first.substr(0, 5), "solid")) {
      lines_.fail("expected 'solid', but found " + excerpt(first));
    }
    solids_.push_back({coordinates_.size() / 9, take_name(first.substr(5))});
    for (auto found = word(); !is_keyword(found.substr(0, 8), "endsolid"); found = word()) {
      if (is_keyword(found, "facet") || is_keyword(found, "facetnormal")) {
        read_facet();
      } else if (is_keyword(found, "end")) {
        expect("solid");
        break;
      } else if (is_keyword(found, "color")) {
        rest_ = {};
      } else {
        unexpected("'facet' or 'endsolid'", found);
      }
    }
    rest_ = {};
  }

  /// Up to the end of the line, or to the first triangle of a file that is all on one line.
  std::string take_name(std::string_view start) {
    const std::size_t facet = std::min(rest_.find(" facet normal "), rest_.find(" FACET NORMAL "));
    const std::string name = std::string(start).append(rest_.substr(0, facet));
    rest_.remove_prefix(std::min(facet, rest_.size()));
    return std::string(trim(name));
  }

  void read_facet() {
    // The normal is not used, and exporters write all sorts of things for a NaN.
    std::string_view found = word();
    for (int i = 0; i < 4 && !is_keyword(found.substr(0, 5), "outer"); ++i) found = word();
    if (is_keyword(found, "outer")) {
      expect("loop");
    } else if (!is_keyword(found, "outerloop")) {
      unexpected("'outer loop'", found);
    }
    for (int corner = 0; corner < 3; ++corner) {
      expect("vertex");
      for (int axis = 0; axis < 3; ++axis) {
        found = word();
        const auto number = parse_coordinate(found);
        if (!number) unexpected("a number", found);
        coordinates_.push_back(*number);
      }
    }
    expect_end("endloop");
    expect_end("endfacet");
    if (coordinates_.size() / 9 > most_soup_triangles) lines_.fail("there are too many triangles");
  }

  LineReader lines_;
  std::string_view rest_;
  std::vector<double> coordinates_;
  std::vector<MeshObject> solids_;
};

}  // namespace

MeshWithObjects read_stl(InputFile file) {
  const std::uint64_t size = file.size();
  std::string start(std::min<std::uint64_t>(size, 512), '\0');
  file.read(start.data(), start.size());
  const std::uint64_t announced =
      size < header_size ? 0 : load_number<std::uint32_t>(&start[count_offset]);
  if (size != header_size + announced * record_size && is_ascii_stl(start)) {
    file.seek(0);
    return AsciiStlReader(std::move(file)).read();
  }
  if (size < header_size) {
    file.fail("the file is cut short at offset " + std::to_string(size) +
              ", before the count of triangles");
  }
  return {read_binary_stl(file, binary_triangle_count(file, size, announced))};
}

}  // namespace kerf::detail
