#include <charconv>
#include <utility>
#include <vector>

#include "io/faces.hpp"
#include "io/mesh_formats.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class ObjReader {
 public:
  explicit ObjReader(InputFile file) : lines_(std::move(file)) {}

  MeshWithObjects read() {
    for (std::string_view line; next_statement(line);) read_statement(line);
    if (coordinates_.empty() && mesh_.triangles.empty()) {
      lines_.file().fail("this is no OBJ mesh: it has no vertex ('v') line");
    }
    check_reach(vertex_reach_, coordinates_.size() / 3);
    if (mesh_.uvs.empty()) {
      // Some exporters write v/vt/vn whether or not they have texture coordinates.
      mesh_.uv_triangles = std::vector<Triangle>();
    } else if (early_uv_line_ != 0) {
      lines_.fail_at(early_uv_line_, "a texture coordinate is counted back, but none came before");
    } else {
      check_reach(uv_reach_, mesh_.uvs.size());
    }
    mesh_.vertices = io::Rows(std::move(coordinates_), 3);
    faces_.finish();
    return {std::move(mesh_), std::move(objects_.empty() ? groups_ : objects_)};
  }

 private:
  /// The highest number that faces use. It is checked at the end, as a face may precede its
  /// vertices.
  struct Reach {
    const char* item = "";
    std::uint64_t number = 0;
    std::uint64_t line = 0;
  };

  /// The next line without its comment, joined with those that backslashes continue it on.
  bool next_statement(std::string_view& line) {
    const auto next = [&] {
      if (!lines_.next(line)) return false;
      whole_line_ = line;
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
      for (int axis = 0; axis < 3; ++axis)
        coordinates_.push_back(lines_.coordinate(take_word(rest)));
    } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
      read_face(rest);
    } else if (is_keyword(keyword, "vt")) {
      const double u = lines_.coordinate(take_word(rest));
      mesh_.uvs.push_back({u, rest.empty() ? 0 : lines_.coordinate(take_word(rest))});
    } else if (is_keyword(keyword, "o")) {
      objects_.push_back(object_here());
    } else if (is_keyword(keyword, "g") && objects_.empty()) {
      start_group(object_here());
    } else if (is_keyword(keyword, "surf")) {
      lines_.fail("a free-form surface; export the model as a polygon mesh");
    }
  }

  /// The name is the rest of the line, since exporters write such names as "Bolt #3".
  [[nodiscard]] MeshObject object_here() const {
    std::string_view rest = whole_line_;
    take_word(rest);
    return {mesh_.triangles.size(), std::string(trim(rest))};
  }

  /// Exporters name a group again for each material, or after a group that has only vertices.
  void start_group(MeshObject group) {
    if (!groups_.empty() && groups_.back().first == group.first) groups_.pop_back();
    if (groups_.empty() || groups_.back().name != group.name) groups_.push_back(std::move(group));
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

  std::uint32_t uv_index(std::string_view text) {
    // Some exporters write 0 for "none".
    if (text.empty() || text == "0") return miss;
    if (mesh_.uvs.empty() && text.starts_with('-') && parse_whole(text.substr(1))) {
      if (early_uv_line_ == 0) early_uv_line_ = lines_.number();
      return miss;
    }
    return take_index(text, mesh_.uvs.size(), uv_reach_);
  }

  void read_face(std::string_view rest) {
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
      // v, v/vt, v//vn or v/vt/vn. Normals are not used.
      const std::uint32_t vertex = take_index(word, coordinates_.size() / 3, vertex_reach_);
      if (!word.empty()) word.remove_prefix(1);
      faces_.add_corner(vertex, uv_index(word.substr(0, word.find('/'))));
    }
    if (const char* fault = faces_.end_face()) lines_.fail(fault);
  }

  void check_reach(const Reach& reach, std::size_t count) const {
    if (reach.number <= count) return;
    lines_.fail_at(reach.line, std::string("there is no ") + reach.item + " " +
                                   std::to_string(reach.number) + ": the file has " +
                                   std::to_string(count));
  }

  LineReader lines_;
  std::string_view whole_line_;  // The last one, with its comment.
  std::string joined_;
  std::vector<MeshObject> objects_;
  std::vector<MeshObject> groups_;  // They stand for the objects of a file that has none.
  std::vector<double> coordinates_;
  io::MeshData mesh_;
  Faces faces_{mesh_};
  Reach vertex_reach_{"vertex"};
  Reach uv_reach_{"texture coordinate"};
  std::uint64_t early_uv_line_ = 0;  // The first with a negative UV number before any UV.
};

}  // namespace

MeshWithObjects read_obj(InputFile file) { return ObjReader(std::move(file)).read(); }

}  // namespace kerf::detail
