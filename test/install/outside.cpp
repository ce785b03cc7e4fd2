// usage: outside plates.obj
//
// A C++17 program that needs both libraries, their embedded kernels, and their exceptions.

#include <iostream>
#include <vector>

#include <kerf/io/io.hpp>
#include <kerf/kerf.hpp>

namespace {

bool refuses_missing_file() {
  try {
    kerf::io::read_mesh("no such file.stl");
  } catch (const kerf::Error& error) {
    return error.code() == kerf::ErrorCode::file;
  }
  return false;
}

bool casts_rays(const char* path) {
  const kerf::Context context;
  const kerf::Mesh plates = kerf::io::make_mesh(context, kerf::io::read_mesh(path));
  const std::vector<kerf::Ray> rays{
      {{1, 1, 0}, {0, 0, 1}}, {{1, 1, 5}, {0, 0, -1}}, {{9, 9, 0}, {0, 0, 1}}};
  kerf::Array<kerf::Ray> on_device(context, kerf::Memory::device, rays);
  const kerf::Hits hits = plates.closest_hits(on_device);
  return hits.size() == 3 && hits[0].triangle == 0 && hits[0].t == 1 && hits[1].triangle == 1 &&
         hits[1].t == 2 && !hits[2];
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const bool right = argc == 2 && refuses_missing_file() && casts_rays(argv[1]);
    std::cout << "kerf " << kerf::version() << (right ? ": right answers\n" : ": WRONG answers\n");
    return right ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
