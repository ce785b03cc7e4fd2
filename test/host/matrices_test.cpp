// Containers whose memory is not a packed list of items. test/headers has those that do not
// compile.

#include <gtest/gtest.h>

#include <Eigen/Core>
#include <numeric>

#include "host/plates.hpp"
#include "kerf/kerf.hpp"

namespace kerf::test {
namespace {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Items = std::vector<std::vector<float>>;

// Each number is its own place in memory.
template <class Matrix>
Matrix counting(Eigen::Index rows, Eigen::Index columns) {
  Matrix matrix(rows, columns);
  std::iota(matrix.data(), matrix.data() + matrix.size(), 0.0F);
  return matrix;
}

Items items_in(View view) {
  Items items;
  for (std::size_t i = 0; i < view.size(); ++i) {
    const auto* first = static_cast<const float*>(view.slice(i, 1).data());
    items.emplace_back(first, first + view.width());
  }
  return items;
}

Items flat(std::size_t count, float first = 0) {
  Items items;
  while (items.size() < count) items.push_back({first++});
  return items;
}

template <class Call>
std::string refusal_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) return error.what();
  }
  return "";
}

template <class Matrix>
bool is_refused(const Matrix& matrix) {
  return refusal_of([&] { (void)View(matrix); }).find("row-major") != std::string::npos;
}

TEST(Matrices, PackedItemsAreAFlatList) {
  EXPECT_EQ(items_in(counting<RowMatrix>(4, 3)), flat(12));
  EXPECT_EQ(items_in(counting<RowMatrix>(4, 3).middleRows(1, 2)), flat(6, 3));
  EXPECT_EQ(items_in(counting<Eigen::Matrix3Xf>(3, 3)), flat(9));
  EXPECT_EQ(items_in(counting<Eigen::MatrixXf>(3, 3).transpose()), flat(9));
  EXPECT_EQ(items_in(counting<Eigen::VectorXf>(5, 1)), flat(5));
  EXPECT_EQ(items_in(counting<Eigen::RowVectorXf>(1, 5)), flat(5));
  EXPECT_EQ(items_in(counting<Eigen::MatrixXf>(5, 1)), flat(5));
  EXPECT_EQ(items_in(counting<Eigen::MatrixXf>(1, 5)), flat(5));
  EXPECT_EQ(items_in(counting<Eigen::MatrixXf>(4, 3).col(1)), flat(4, 4));
  EXPECT_EQ(items_in(Eigen::Vector3f(0, 1, 2)), flat(3));
  EXPECT_TRUE(View(Eigen::MatrixXf(0, 3)).empty());
}

TEST(Matrices, PartsKeepTheirStrides) {
  auto rows = counting<RowMatrix>(2, 4);
  EXPECT_EQ(items_in(rows.rightCols(3)), (Items{{1, 2, 3}, {5, 6, 7}}));
  EXPECT_EQ(items_in(rows.col(2)), (Items{{2}, {6}}));
  const auto columns = counting<Eigen::Matrix4Xf>(4, 2);
  EXPECT_EQ(items_in(columns.topRows<3>()), (Items{{0, 1, 2}, {4, 5, 6}}));
  EXPECT_EQ(items_in(columns.row(1)), (Items{{1}, {5}}));

  auto last = rows.col(3);
  copy(std::vector<float>{-1, -2}, last);
  EXPECT_EQ(items_in(rows.rightCols(2)), (Items{{2, -1}, {6, -2}}));

  using Spread = Eigen::Map<RowMatrix, 0, Eigen::Stride<4, 2>>;
  EXPECT_TRUE(is_refused(Spread(rows.data(), 2, 2)));
  using Backwards = Eigen::Map<Eigen::VectorXf, 0, Eigen::InnerStride<>>;
  EXPECT_TRUE(is_refused(Backwards(rows.data() + 3, 4, Eigen::InnerStride<>(-1))));
}

TEST(Matrices, ColumnMajorIsRefusedWhereRowsCouldBeItems) {
  for (const auto& [rows, columns] :
       {std::pair{100, 2}, {100, 3}, {2, 3}, {3, 3}, {100, 6}, {6, 8}, {20, 20}}) {
    Eigen::MatrixXf matrix(rows, columns);
    EXPECT_TRUE(is_refused(matrix)) << rows << " by " << columns;
    EXPECT_NE(refusal_of([&] { (void)MutableView(matrix); }), "");
  }
}

TEST(Matrices, RaysHitAMeshOrTheMatrixIsRefused) {
  const Context context(quiet());
  const std::vector<Float3> soup = plates({2, 1});
  const RowMatrix by_rows = Eigen::Map<const RowMatrix>(soup[0].data(), 6, 3);
  const auto first_t = [&](const Surface& surface) {
    return surface.closest_hits(rays_up(1))[0].t;
  };
  EXPECT_EQ(first_t(Mesh(context, by_rows)), 1);
  EXPECT_EQ(first_t(Mesh(context, Eigen::Matrix3Xf(by_rows.transpose()))), 1);
  EXPECT_EQ(first_t(Mesh(context, Eigen::MatrixXf(by_rows.transpose()))), 1);
  EXPECT_NE(refusal_of([&] { Mesh(context, Eigen::MatrixXf(by_rows)); }), "");

  // Heights that are indexed (column, row) lie row after row. Those indexed (row, column) do not.
  const auto heights = counting<Eigen::MatrixXf>(10, 12);
  EXPECT_EQ(first_t(HeightField(context, heights, {10, 12})), 11);
  EXPECT_NE(refusal_of([&] { HeightField(context, heights, {12, 10}); }), "");
}

// The members by which kerf knows a tensor of xtensor.
struct Tensor {
  using value_type = float;
  std::vector<std::ptrdiff_t> sizes;
  std::vector<std::ptrdiff_t> steps;
  std::size_t offset = 0;
  RowMatrix numbers = counting<RowMatrix>(1, 24);

  [[nodiscard]] const float* data() const { return numbers.data(); }
  [[nodiscard]] std::size_t data_offset() const { return offset; }
  [[nodiscard]] std::size_t dimension() const { return sizes.size(); }
  [[nodiscard]] const auto& shape() const { return sizes; }
  [[nodiscard]] const auto& strides() const { return steps; }
};

// With these it is an array of pybind11, whose strides are in bytes.
struct NumPyArray : Tensor {
  [[nodiscard]] std::size_t ndim() const { return sizes.size(); }
  [[nodiscard]] static std::ptrdiff_t itemsize() { return sizeof(float); }
};

TEST(Matrices, TensorsAreReadByTheirStrides) {
  EXPECT_EQ(items_in(Tensor{{2, 3, 4}, {12, 4, 1}}), flat(24));
  EXPECT_EQ(items_in(Tensor{{2, 1, 3}, {3, 0, 1}}), flat(6));
  EXPECT_EQ(items_in(Tensor{{2, 2}, {4, 1}, 5}), (Items{{5, 6}, {9, 10}}));
  EXPECT_TRUE(is_refused(Tensor{{8, 3}, {1, 8}}));
  EXPECT_TRUE(is_refused(Tensor{{2, 3, 4}, {1, 2, 6}}));

  EXPECT_EQ(items_in(NumPyArray{{{8, 3}, {12, 4}}}), flat(24));
  EXPECT_EQ(items_in(NumPyArray{{{2}, {12}}}), (Items{{0}, {3}}));
  EXPECT_TRUE(is_refused(NumPyArray{{{8, 3}, {4, 32}}}));
  EXPECT_TRUE(is_refused(NumPyArray{{{2}, {6}}}));
}

}  // namespace
}  // namespace kerf::test
