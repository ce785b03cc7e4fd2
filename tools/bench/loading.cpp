// kerf-loading: the time and memory of read_mesh(), beside plain loops that check nothing and know
// the exact layout of their files. Each run is a process, so that its peak memory is its own.

#include <fast_float/fast_float.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <functional>
#include <limits>

#include "bench/workloads.hpp"
#include "kerf/io/io.hpp"

namespace kerf {
namespace {

using Path = std::filesystem::path;
using Reader = io::MeshData (*)(const Path&);

template <class T>
void put(std::ostream& out, const T& value) {
  out.write(reinterpret_cast<const char*>(&value), sizeof value);
}

void write_files(const Path& folder, std::size_t side) {
  const workloads::IndexedMesh mesh = workloads::torus(side, side);
  std::ofstream stl(folder / "torus.stl", std::ios::binary);
  std::ofstream obj(folder / "torus.obj", std::ios::binary);
  std::ofstream ply(folder / "torus.ply", std::ios::binary);
  for (std::ofstream* file : {&stl, &obj, &ply})
    file->exceptions(std::ios::failbit | std::ios::badbit);
  put(stl, std::array<char, 80>{});
  put(stl, static_cast<std::uint32_t>(mesh.triangles.size()));
  ply << "ply\nformat binary_little_endian 1.0\nelement vertex " << mesh.vertices.size()
      << "\nproperty float x\nproperty float y\nproperty float z\nelement face "
      << mesh.triangles.size() << "\nproperty list uchar int vertex_indices\nend_header\n";
  obj << std::fixed;
  for (const Float3& p : mesh.vertices) {
    obj << "v " << p[0] << ' ' << p[1] << ' ' << p[2] << '\n';
    put(ply, p);
  }
  for (const Triangle& t : mesh.triangles) {
    obj << "f " << t[0] + 1 << ' ' << t[1] + 1 << ' ' << t[2] + 1 << '\n';
    put(ply, '\3');
    put(ply, t);
    put(stl, std::array{Float3{}, mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]});
    put(stl, std::uint16_t{0});
  }
  for (std::ofstream* file : {&stl, &obj, &ply}) file->close();
}

/// Copies bytes `From` to `From + Size` of each of `count` records.
template <std::size_t Record, std::size_t From, std::size_t Size>
void copy_records(std::istream& in, std::size_t count, void* out) {
  constexpr std::size_t block = 4096;
  std::vector<char> bytes(block * Record);
  for (std::size_t first = 0; first < count; first += block) {
    const std::size_t batch = std::min(block, count - first);
    in.read(bytes.data(), static_cast<std::streamsize>(batch * Record));
    for (std::size_t i = 0; i < batch; ++i) {
      std::memcpy(static_cast<char*>(out) + (first + i) * Size, &bytes[i * Record + From], Size);
    }
  }
}

io::MeshData plain_stl(const Path& path) {
  std::ifstream in(path, std::ios::binary);
  std::uint32_t count = 0;
  in.seekg(80).read(reinterpret_cast<char*>(&count), sizeof count);
  std::vector<float> coordinates(std::size_t{9} * count);
  copy_records<50, 12, 36>(in, count, coordinates.data());
  return {io::Rows(std::move(coordinates), 3), true};
}

io::MeshData plain_obj(const Path& path) {
  std::ifstream in(path, std::ios::binary);
  std::vector<double> coordinates;
  std::vector<Triangle> triangles;
  for (std::string line; std::getline(in, line);) {
    const char* at = line.data() + 1;
    const char* const end = line.data() + line.size();
    if (line[0] == 'v') {
      for (int k = 0; k < 3; ++k) {
        at = fast_float::from_chars(at + 1, end, coordinates.emplace_back()).ptr;
      }
      continue;
    }
    for (std::uint32_t& corner : triangles.emplace_back()) {
      at = std::from_chars(at + 1, end, corner).ptr;
      --corner;
    }
  }
  return {io::Rows(std::move(coordinates), 3), false, std::move(triangles)};
}

io::MeshData plain_ply(const Path& path) {
  std::ifstream in(path, std::ios::binary);
  std::size_t vertices = 0;
  std::size_t faces = 0;
  for (std::string word; in >> word && word != "end_header";) {
    if (word == "vertex") in >> vertices;
    if (word == "face") in >> faces;
  }
  std::vector<float> coordinates(3 * vertices);
  std::vector<Triangle> triangles(faces);
  in.ignore().read(reinterpret_cast<char*>(coordinates.data()),
                   static_cast<std::streamsize>(vertices * sizeof(Float3)));
  copy_records<13, 1, 12>(in, faces, triangles.data());
  return {io::Rows(std::move(coordinates), 3), false, std::move(triangles)};
}

bool same_mesh(const io::MeshData& a, const io::MeshData& b) {
  bool same = a.vertices.size() == b.vertices.size() && a.triangles == b.triangles;
  for (std::size_t i = 0; same && i < 3 * a.vertices.size(); ++i) {
    same = a.vertices(i / 3, i % 3) == b.vertices(i / 3, i % 3);
  }
  return same;
}

struct Cost {
  double cpu_ms = std::numeric_limits<double>::infinity();
  double wall_ms = cpu_ms;
  double megabytes = cpu_ms;
};

/// Runs `work` in a process, and lowers `least` to what that took.
bool run_apart(const std::function<bool()>& work, Cost& least) {
  const auto start = std::chrono::steady_clock::now();
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  int status = 1;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child) return false;
  const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
  const auto ms = [](timeval t) {
    return static_cast<double>(t.tv_sec * 1000000 + t.tv_usec) / 1e3;
  };
  least = {std::min(least.cpu_ms, ms(usage.ru_utime) + ms(usage.ru_stime)),
           std::min(least.wall_ms, wall.count()),
           std::min(least.megabytes, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6)};
  return status == 0;
}

bool print_row(const Path& path, Reader plain, std::size_t triangles) {
  Cost checking;
  bool right = run_apart([&] { return same_mesh(io::read_mesh(path), plain(path)); }, checking);
  Cost ours;
  Cost theirs;
  for (int run = 0; run < 5; ++run) {
    right &= run_apart([&] { return io::read_mesh(path).triangle_count() == triangles; }, ours);
    right &= run_apart([&] { return plain(path).triangle_count() == triangles; }, theirs);
  }
  std::printf("%s", path.extension().c_str() + 1);
  for (const auto field : {&Cost::cpu_ms, &Cost::wall_ms, &Cost::megabytes}) {
    std::printf("  %7.1f %7.1f %5.2f", ours.*field, theirs.*field, ours.*field / theirs.*field);
  }
  std::puts(right ? "  same mesh" : "  WRONG");
  return right;
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) try {
  const std::size_t side = argc == 2 ? std::strtoul(argv[1], nullptr, 10) : 1000;
  if (argc > 2 || side < 3 || side > 10000) {
    std::fputs("usage: kerf-loading [N]   2 N^2 triangles; N is 3 to 10000, by default 1000\n",
               stderr);
    return 2;
  }
  const auto folder =
      std::filesystem::temp_directory_path() / ("kerf-loading-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  kerf::Cost writing;
  bool right = kerf::run_apart(
      [&] {
        kerf::write_files(folder, side);
        return true;
      },
      writing);
  const std::size_t triangles = 2 * side * side;
  std::printf("%zu triangles, the least of 5 runs: kerf, a plain loop, and their ratio\n",
              triangles);
  std::printf("   %23s%23s%23s\n", "CPU ms", "wall ms", "peak MB");
  right = right && kerf::print_row(folder / "torus.stl", kerf::plain_stl, triangles);
  right = right && kerf::print_row(folder / "torus.obj", kerf::plain_obj, triangles);
  right = right && kerf::print_row(folder / "torus.ply", kerf::plain_ply, triangles);
  std::filesystem::remove_all(folder);
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kerf-loading: %s\n", error.what());
  return 1;
}
