// Geomview's OFF: a keyword, the counts, a line for each vertex and a line for each face.

#include <algorithm>
#include <utility>
#include <vector>

#include "io/faces.hpp"
#include "io/mesh_formats.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class OffReader {
 public:
  explicit OffReader(InputFile file) : size_(file.size()), lines_(std::move(file)) {}

  io::MeshData read() {
    read_header();
    std::vector<double> coordinates;
    for (std::uint64_t i = 0; i < vertex_count_; ++i) read_vertex(coordinates);
    mesh_.vertices = io::Rows(std::move(coordinates), 3);
    for (std::uint64_t i = 0; i < face_count_; ++i) read_face();
    if (next_line()) lines_.fail(claim() + "more follows");
    faces_.finish();
    return std::move(mesh_);
  }

 private:
  /// Moves to the next line that has more than a comment.
  bool next_line() {
    while (lines_.next(rest_)) {
      rest_ = trim(rest_.substr(0, rest_.find('#')));
      if (!rest_.empty()) return true;
    }
    return false;
  }

  /// Takes the lower-case `prefix` off the line, if that starts with it in any letter case.
  bool take_prefix(std::string_view prefix) {
    if (!is_keyword(rest_.substr(0, prefix.size()), prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::uint64_t take_whole(const char* wanted) {
    const std::string_view word = take_word(rest_);
    if (const auto number = parse_whole(word)) return *number;
    lines_.fail(std::string("expected ") + wanted + ", but " +
                (word.empty() ? "the line ends" : "found " + excerpt(word)));
  }

  /// A number of the header, which may be on a later line.
  std::uint64_t take_count(const char* wanted) {
    if (trim(rest_).empty() && !next_line()) lines_.fail("the file is cut short in its header");
    return take_whole(wanted);
  }

  [[nodiscard]] std::string claim() const {
    return "the header announces " + std::to_string(vertex_count_) + " vertices and " +
           std::to_string(face_count_) + " faces, but ";
  }

  /// The keyword is [ST][C][N][4][n]OFF, or absent. Returns whether the dimension follows.
  bool read_keyword() {
    const std::string_view line = rest_;
    const std::size_t letters = line.find_first_not_of("STCN4nstc");
    if (letters == std::string_view::npos || !is_keyword(line.substr(letters, 3), "off")) {
      if (!is_digit(line[0])) lines_.fail("this is no OFF mesh: it begins with " + excerpt(line));
      // Qhull writes the dimension in place of the keyword.
      return parse_whole(line).has_value();
    }
    has_uvs_ = take_prefix("st");
    homogeneous_ = line.substr(0, letters).find('4') != std::string_view::npos;
    // The counts may follow without a space.
    rest_ = line.substr(letters + 3);
    // In a keyword of small letters, an n is taken for normals.
    return line.substr(0, letters + 3).ends_with("nOFF");
  }

  void read_header() {
    if (!next_line()) lines_.file().fail("this is no OFF mesh: it has no header");
    if (read_keyword()) {
      const std::uint64_t dimension = take_count("the dimension");
      if (dimension != 3) {
        lines_.fail("the vertices have " + std::to_string(dimension) + " dimensions, not 3");
      }
    }
    vertex_count_ = take_count("the count of vertices");
    face_count_ = take_count("the count of faces");
    if (!rest_.empty()) take_whole("the count of edges");
    if (!rest_.empty()) lines_.fail("expected the first vertex on a line of its own");
    if (vertex_count_ > miss || face_count_ >= miss) {
      lines_.fail(claim() + "the limits are 4,294,967,295 and 4,294,967,294");
    }
    if (6 * vertex_count_ + 2 * face_count_ > size_) lines_.fail(claim() + "the file is cut short");
  }

  /// A normal and a colour may follow the position, and the UV comes last.
  void read_vertex(std::vector<double>& coordinates) {
    if (!next_line()) lines_.fail(claim() + "the file is cut short");
    Double3 position{};
    for (double& coordinate : position) coordinate = lines_.coordinate(take_word(rest_));
    const double weight = homogeneous_ ? lines_.coordinate(take_word(rest_)) : 1;
    for (const double coordinate : position) coordinates.push_back(coordinate / weight);
    if (!has_uvs_) return;
    std::string_view u = take_word(rest_);
    std::string_view v = take_word(rest_);
    while (!rest_.empty()) u = std::exchange(v, take_word(rest_));
    mesh_.uvs.push_back({lines_.coordinate(u), lines_.coordinate(v)});
  }

  /// A colour may follow the corners. A face of one or two corners is a point or a line.
  void read_face() {
    if (!next_line()) lines_.fail(claim() + "the file is cut short");
    const std::uint64_t corners = take_whole("the count of a face's corners");
    if (corners == 0) lines_.fail("a face has no corners");
    for (std::uint64_t i = 0; i < corners; ++i) {
      const std::uint64_t index = take_whole("a vertex number");
      if (index >= vertex_count_) {
        lines_.fail("there is no vertex " + std::to_string(index) +
                    ": numbers start at 0, and the file has " + std::to_string(vertex_count_));
      }
      const auto vertex = static_cast<std::uint32_t>(index);
      if (corners >= 3) faces_.add_corner(vertex, has_uvs_ ? vertex : miss);
    }
    if (corners < 3) return;
    if (const char* fault = faces_.end_face()) lines_.fail(fault);
  }

  std::uint64_t size_;
  LineReader lines_;
  std::string_view rest_;
  bool has_uvs_ = false;
  bool homogeneous_ = false;
  std::uint64_t vertex_count_ = 0;
  std::uint64_t face_count_ = 0;
  io::MeshData mesh_;
  Faces faces_{mesh_};
};

}  // namespace

io::MeshData read_off(InputFile file) {
  std::string start(std::min<std::uint64_t>(file.size(), 32), '\0');
  file.read(start.data(), start.size());
  if (start.substr(0, start.find('#')).find("OFF BINARY") != std::string::npos) {
    file.fail("kerf does not read binary OFF; save it as text, or as PLY");
  }
  file.seek(0);
  return OffReader(std::move(file)).read();
}

}  // namespace kerf::detail
