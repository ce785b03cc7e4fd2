#include <charconv>
#include <utility>
#include <vector>

#include "io/mesh_formats.hpp"
#include "io/polygon.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class ObjReader {
 public:
  explicit ObjReader(InputFile file) : lines_(std::move(file)) {}

  io::MeshData read() {
    for (std::string_view line; next_statement(line);) read_statement(line);
    if (coordinates_.empty() && mesh_.triangles.empty()) {
      lines_.file().fail("this is no OBJ mesh: it has no vertex ('v') line");
    }
    check_reach(vertex_reach_, coordinates_.size() / 3);
    check_reach(uv_reach_, mesh_.uvs.size());
    if (!mesh_.uv_triangles.empty()) mesh_.uv_triangles.resize(mesh_.triangles.size(), no_uvs);
    mesh_.vertices = io::Rows(std::move(coordinates_), 3);
    for (const Polygon& polygon : polygons_) split(polygon);
    return std::move(mesh_);
  }

 private:
  static constexpr Triangle no_uvs = {miss, miss, miss};

  /// The highest number that faces use. It is checked at the end, as a face may precede its
  /// vertices.
  struct Reach {
    const char* item = "";
    std::uint64_t number = 0;
    std::uint64_t line = 0;
  };

  /// A face of more than three corners, stored as a fan until every position is known.
  struct Polygon {
    std::uint32_t first_triangle;
    std::uint32_t corners;
  };

  /// The next line without its comment, joined with those that backslashes continue it on.
  bool next_statement(std::string_view& line) {
    const auto next = [&] {
      if (!lines_.next(line)) return false;
      line = trim(line.substr(0, line.find('#')));
      return true;
    };
    if (!next()) return false;
    if (!line.ends_with('\\')) return true;
    // A name or a path may end in a backslash, and must not swallow the geometry after it.
    const char first = lower(line.front());
    if (first != 'v' && first != 'f') return true;
    joined_.clear();
    while (line.ends_with('\\')) {
      joined_.append(line.substr(0, line.size() - 1)) += ' ';
      if (!next()) lines_.fail("the file is cut short after a backslash");
    }
    line = joined_.append(line);
    return true;
  }

  void read_statement(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (is_keyword(keyword, "v")) {
      // A weight or a colour may follow.
      for (int axis = 0; axis < 3; ++axis) coordinates_.push_back(number(take_word(rest)));
    } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
      read_face(rest);
    } else if (is_keyword(keyword, "vt")) {
      const double u = number(take_word(rest));
      mesh_.uvs.push_back({u, rest.empty() ? 0 : number(take_word(rest))});
    } else if (is_keyword(keyword, "surf")) {
      lines_.fail("a free-form surface; export the model as a polygon mesh");
    }
  }

  [[nodiscard]] double number(std::string_view word) const {
    const auto value = parse_coordinate(word);
    if (!value) {
      lines_.fail("expected a number, but " +
                  (word.empty() ? "the line ends" : "found " + excerpt(word)));
    }
    return *value;
  }

  /// Takes an index off `text`. Negative ones count back from the last of the `count` items so far.
  std::uint32_t take_index(std::string_view& text, std::size_t count, Reach& reach) const {
    if (text.starts_with('+')) text.remove_prefix(1);
    std::int64_t index = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), index);
    if (error != std::errc() || (stop != text.data() + text.size() && *stop != '/')) {
      lines_.fail(std::string("expected a ") + reach.item + " number, but found " + excerpt(text));
    }
    text.remove_prefix(stop - text.data());
    const std::int64_t number = index < 0 ? index + static_cast<std::int64_t>(count) + 1 : index;
    if (number < 1 || number > miss) {
      lines_.fail(std::string("there is no ") + reach.item + " " + std::to_string(index) +
                  ": numbers start at 1, and " + std::to_string(count) + " came before this line");
    }
    if (std::cmp_greater(number, reach.number)) {
      reach.number = number;
      reach.line = lines_.number();
    }
    return static_cast<std::uint32_t>(number - 1);
  }

  void read_face(std::string_view rest) {
    const std::size_t first_triangle = mesh_.triangles.size();
    Triangle vertices{};
    Triangle uvs{};
    std::size_t corners = 0;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest), ++corners) {
      // v, v/vt, v//vn or v/vt/vn. Normals are not used.
      const std::size_t slot = std::min<std::size_t>(corners, 2);
      vertices[slot] = take_index(word, coordinates_.size() / 3, vertex_reach_);
      if (!word.empty()) word.remove_prefix(1);
      // Some exporters write 0 for "none".
      const std::string_view uv = word.substr(0, word.find('/'));
      uvs[slot] = uv.empty() || uv == "0" ? miss : take_index(word, mesh_.uvs.size(), uv_reach_);
      if (slot < 2) continue;
      if (uvs != no_uvs) {
        mesh_.uv_triangles.resize(mesh_.triangles.size(), no_uvs);
        mesh_.uv_triangles.push_back(uvs);
      }
      mesh_.triangles.push_back(vertices);
      vertices[1] = vertices[2];
      uvs[1] = uvs[2];
    }
    if (corners < 3) lines_.fail("a face needs 3 corners, but has " + std::to_string(corners));
    if (mesh_.triangles.size() >= miss) lines_.fail("there are too many triangles");
    if (corners > 3) {
      polygons_.push_back(
          {static_cast<std::uint32_t>(first_triangle), static_cast<std::uint32_t>(corners)});
    }
  }

  void check_reach(const Reach& reach, std::size_t count) const {
    if (reach.number <= count) return;
    lines_.fail_at(reach.line, std::string("there is no ") + reach.item + " " +
                                   std::to_string(reach.number) + ": the file has " +
                                   std::to_string(count));
  }

  /// Replaces the fan of a concave polygon.
  void split(const Polygon& polygon) {
    const auto corner_of = [](const Triangle* fan, std::size_t i) {
      return i < 2 ? fan[0][i] : fan[i - 2][2];
    };
    positions_.clear();
    for (std::size_t i = 0; i < polygon.corners; ++i) {
      const std::size_t v = corner_of(&mesh_.triangles[polygon.first_triangle], i);
      positions_.push_back({mesh_.vertices(v, 0), mesh_.vertices(v, 1), mesh_.vertices(v, 2)});
    }
    const std::vector<Triangle> parts = split_if_concave(positions_);
    for (std::vector<Triangle>* list : {&mesh_.triangles, &mesh_.uv_triangles}) {
      if (parts.empty() || list->empty()) continue;
      Triangle* const first = &(*list)[polygon.first_triangle];
      const std::vector<Triangle> fan(first, first + parts.size());
      for (std::size_t i = 0; i < parts.size(); ++i) {
        for (std::size_t k = 0; k < 3; ++k) first[i][k] = corner_of(fan.data(), parts[i][k]);
      }
    }
  }

  LineReader lines_;
  std::string joined_;
  std::vector<double> coordinates_;
  io::MeshData mesh_;
  std::vector<Polygon> polygons_;
  std::vector<Double3> positions_;
  Reach vertex_reach_{"vertex"};
  Reach uv_reach_{"texture coordinate"};
};

}  // namespace

io::MeshData read_obj(InputFile file) { return ObjReader(std::move(file)).read(); }

}  // namespace kerf::detail
