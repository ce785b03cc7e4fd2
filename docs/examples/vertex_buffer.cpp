// Finds the frames of a soup's triangles, and then fills a vertex buffer as a viewport would.

#include <cstdio>
#include <kerf/kerf.hpp>
#include <vector>

struct Vertex {
  kerf::Float3 position;
  kerf::Float2 uv;
  kerf::Float3 normal;
  std::array<float, 4> tangent;  // As in glTF: the direction, then the sign.
};

template <>
struct kerf::Layout<Vertex> {
  static constexpr Scalar scalar = Scalar::float32;
  static constexpr std::size_t width = 12;
};

int main() try {
  const kerf::Context context;

  const std::vector<float> positions{0, 0, 0, 1, 0, 0, 0, 1, 0};
  const std::vector<float> uvs{0, 0, 1, 0, 0, 1};
  const auto flat = kerf::triangle_frames(context, positions, uvs);
  std::printf("normal z = %g, tangent x = %g\n", flat.normal[0][2], flat.tangent[0][0]);

  std::vector<Vertex> vertices{
      {{0, 0, 0}, {0, 0}}, {{1, 0, 0}, {1, 0}}, {{1, 1, 0}, {1, 1}}, {{0, 1, 0}, {0, 1}}};
  const std::vector<kerf::Triangle> triangles{{0, 1, 2}, {0, 2, 3}};
  const kerf::MutableView buffer = vertices;
  const kerf::Topology topology(context, {buffer.columns(0, 3), buffer.columns(3, 2), triangles});

  kerf::FrameViews members;
  members.normal = buffer.columns(5, 3);
  members.tangent = buffer.columns(8, 3);
  members.sign = buffer.columns(11, 1);
  for (const float height : {0.0F, 0.5F, 1.0F}) {
    vertices[3].position[2] = height;
    topology.vertex_frames(buffer.columns(0, 3), members);
    std::printf("height %g: vertex 0 has normal z = %g\n", height, vertices[0].normal[2]);
  }
  const bool right = flat.normal[0][2] == 1 && vertices[0].normal[2] < 1;
  return right && vertices[1].tangent == std::array<float, 4>{1, 0, 0, 1} ? 0 : 1;
} catch (const kerf::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
