#include "files.hpp"

namespace kerf::test {
namespace {

const SampleGrid written_grid{{1, -2, 0.1}, {0.5, 2, 3}, {19, 4, 5}, {2, 0, 0}};

template <class T>
T grid_value(std::uint64_t i, std::uint64_t j, std::uint64_t k) {
  return static_cast<T>((i * 4 + j) * 5 + k);
}

template <class T>
std::string grid_file(io::GridFormat format, std::uint64_t block_samples) {
  std::ostringstream stream;
  io::OutputFile file(stream, "memory");
  std::vector<T> values;
  const auto fill = [&](const SampleGrid& block) {
    values.clear();
    const auto [i0, j0, k0] = block.first;
    for (std::uint64_t i = i0; i < i0 + block.shape[0]; ++i) {
      for (std::uint64_t j = j0; j < j0 + block.shape[1]; ++j) {
        for (std::uint64_t k = k0; k < k0 + block.shape[2]; ++k) {
          values.push_back(grid_value<T>(i, j, k));
        }
      }
    }
    EXPECT_LE(values.size(), block_samples);
    return View(values);
  };
  io::write_grid(file, format, written_grid, Layout<T>::scalar, fill, block_samples);
  return stream.str();
}

template <class T>
void expect_grid_files(const std::string& npy_type, const std::string& nrrd_type) {
  std::vector<T> z_fastest;
  std::vector<T> x_fastest;
  for (std::uint64_t n = 0; n < 380; ++n) {
    z_fastest.push_back(grid_value<T>(2 + n / 20, n / 5 % 4, n % 5));
    x_fastest.push_back(grid_value<T>(2 + n % 19, n / 19 % 4, n / 76));
  }
  const std::string nrrd = "NRRD0004\ntype: " + nrrd_type +
                           "\ndimension: 3\nspace: left-posterior-superior\nsizes: 19 4 5\n"
                           "space directions: (0.5,0,0) (0,2,0) (0,0,3)\n"
                           "kinds: domain domain domain\nendian: little\nencoding: raw\n"
                           "space origin: (2,-2,0.1)\n\n";
  for (const std::uint64_t block : {1, 3, 5, 17, 20, 60, 76, 160, 379, 1000}) {
    EXPECT_EQ(grid_file<T>(io::GridFormat::npy, block),
              npy_file(npy_type, "(19, 4, 5)", bytes_of(z_fastest)));
    EXPECT_EQ(grid_file<T>(io::GridFormat::nrrd, block), nrrd + bytes_of(x_fastest));
  }
}

TEST(GridWriter, GivesTheSameFileWhateverTheBlocks) {
  expect_grid_files<std::uint8_t>("|u1", "uint8");
  expect_grid_files<float>("<f4", "float");
  expect_grid_files<double>("<f8", "double");
}

TEST(GridWriter, RefusesWhatItCannotWriteAndKeepsTheEarlierFile) {
  const Folder folder;
  const auto path = folder.write("a.nrrd", "earlier");
  const std::vector<double> one(1);
  const auto cause = [&](const std::array<std::uint64_t, 3>& shape, Scalar type,
                         ErrorCode code = ErrorCode::invalid_argument) {
    io::OutputFile file(path);
    const auto give_one = [&one](const SampleGrid&) { return View(one); };
    return refusal(
        [&] { io::write_grid(file, io::grid_format(path), {.shape = shape}, type, give_one); },
        code);
  };
  EXPECT_TRUE(holds(cause({1, 1, 1}, Scalar::int32), "uint8, float32 or float64"));
  EXPECT_TRUE(holds(cause({1, 1, 1}, Scalar::float32), "of the grid's type"));
  EXPECT_TRUE(holds(cause({1, 2, 1}, Scalar::float64), "needs 2 packed values"));
  EXPECT_TRUE(holds(cause({1, 0, 1}, Scalar::float64), "no samples"));
  EXPECT_TRUE(holds(cause({1U << 22, 1U << 22, 1U << 20}, Scalar::uint8), "limit of 2^40"));
  if (space(path).available < std::uint64_t{1} << 43) {
    EXPECT_TRUE(holds(cause({1U << 20, 1U << 20, 1}, Scalar::float64, ErrorCode::file), "room"));
  }
  EXPECT_EQ(folder.read("a.nrrd"), "earlier");
  EXPECT_EQ(folder.entries(), 1);
}

}  // namespace
}  // namespace kerf::test
