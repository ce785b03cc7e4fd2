#pragma once

// Finds where a container keeps its items. Most have them packed and in order, but a matrix may be
// column-major, or a part of a larger one. Matrices are known by their members, so this header
// includes no other library's.

#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>

#include "kerf/error.hpp"

namespace kerf::detail {

/// `count` runs of `length` adjacent elements. Each run starts `step` elements after the last.
struct Runs {
  std::size_t count = 0;
  std::size_t length = 1;
  std::size_t step = 1;
};

/// One dimension of a matrix: its size, and the elements from one index to the next.
struct Axis {
  std::ptrdiff_t size = 1;
  std::ptrdiff_t step = 0;
};

[[noreturn]] inline void refuse_matrix([[maybe_unused]] const char* why) {
#if defined(__cpp_exceptions)
  throw Error(ErrorCode::invalid_argument,
              std::string(why) +
                  ": kerf reads one item from each row of a row-major matrix. Copy the matrix to "
                  "one, or pass its transpose if each column is an item");
#else
  std::abort();
#endif
}

/// Whether the rows of a column-major matrix could be meant as its items. Points have 2 or 3
/// numbers and rays have 6 or 8, and a square height map fits either way.
constexpr bool rows_could_be_items(std::ptrdiff_t rows, std::ptrdiff_t columns) {
  return columns == rows || columns <= 3 || (rows > 3 && columns <= 8);
}

/// Packed rows give a flat list of elements, as any other container does.
inline Runs runs_of_rows(Axis rows, Axis columns) {
  const auto count = static_cast<std::size_t>(rows.size);
  const auto length = static_cast<std::size_t>(columns.size);
  if (count * length <= 1) return {count * length};
  if (count == 1) return runs_of_rows(columns, {});
  if ((length != 1 && columns.step != 1) || rows.step < columns.size) {
    refuse_matrix("the matrix has gaps within its rows, or rows that overlap or run backwards");
  }
  if (rows.step == columns.size) return {count * length};
  return {count, length, static_cast<std::size_t>(rows.step)};
}

/// The columns of a column-major matrix keep their length, so that a call which needs items of
/// another width refuses them.
inline Runs runs_of_matrix(Axis rows, Axis columns) {
  if (rows.size <= 1 || columns.size <= 1 || rows.step != 1 || columns.step < rows.size) {
    return runs_of_rows(rows, columns);
  }
  if (rows_could_be_items(rows.size, columns.size)) refuse_matrix("the matrix is column-major");
  return {static_cast<std::size_t>(columns.size), static_cast<std::size_t>(rows.size),
          static_cast<std::size_t>(columns.step)};
}

/// For any number of dimensions. `axis(i)` gives dimension i.
template <class AxisAt>
Runs runs_of_tensor(std::size_t rank, const AxisAt& axis) {
  if (rank == 0) return {1};
  if (rank == 1) return runs_of_rows(axis(0), {});
  if (rank == 2) return runs_of_matrix(axis(0), axis(1));
  std::ptrdiff_t count = 1;
  bool packed = true;
  for (std::size_t i = rank; i-- > 0;) {
    packed = packed && (axis(i).size == 1 || axis(i).step == count);
    count *= axis(i).size;
  }
  if (!packed && count != 0) refuse_matrix("the array is not packed in row-major order");
  return {static_cast<std::size_t>(count)};
}

template <class Void, template <class> class Member, class T>
inline constexpr bool detected = false;
template <template <class> class Member, class T>
inline constexpr bool detected<std::void_t<Member<T>>, Member, T> = true;
template <template <class> class Member, class T>
inline constexpr bool offers = detected<void, Member, const T&>;

// As in Eigen.
template <class T>
using RowStride = decltype(std::declval<T>().rowStride() + std::decay_t<T>::RowsAtCompileTime);
// As in xtensor, whose strides count elements.
template <class T>
using Strides = decltype(std::declval<T>().strides()[0] + std::declval<T>().dimension());
template <class T>
using DataOffset = decltype(std::declval<T>().data_offset());
// As in pybind11, whose strides count bytes.
template <class T>
using ByteStrides = decltype(std::declval<T>().strides()[0] + std::declval<T>().ndim() +
                             std::declval<T>().itemsize());

template <class Matrix>
Runs runs_of_eigen_matrix(const Matrix& matrix) {
  constexpr std::ptrdiff_t fixed_rows = Matrix::RowsAtCompileTime;  // Negative if it is not fixed.
  constexpr std::ptrdiff_t fixed_columns = Matrix::ColsAtCompileTime;
  constexpr bool column_major = !Matrix::IsRowMajor && fixed_rows != 1 && fixed_columns != 1;
  static_assert(!column_major || fixed_columns < 0 ||
                    (fixed_rows > 0 && !rows_could_be_items(fixed_rows, fixed_columns)),
                "the matrix is column-major: kerf reads one item from each row of a row-major "
                "matrix. Use Eigen::RowMajor, or pass its transpose() if each column is an item");
  const Axis rows{matrix.rows(), matrix.rowStride()};
  const Axis columns{matrix.cols(), matrix.colStride()};
  // A type such as Matrix3Xf says that each column is an item.
  if (column_major && fixed_rows > 0 && fixed_columns < 0) return runs_of_rows(columns, rows);
  return runs_of_matrix(rows, columns);
}

template <class Container>
Runs runs_of(const Container& items) {
  [[maybe_unused]] const auto axis_of = [](const auto& tensor, std::ptrdiff_t unit) {
    return [&tensor, unit](std::size_t i) {
      const auto step = static_cast<std::ptrdiff_t>(tensor.strides()[i]);
      if (step % unit != 0) refuse_matrix("the array's strides are not whole elements");
      return Axis{static_cast<std::ptrdiff_t>(tensor.shape()[i]), step / unit};
    };
  };
  if constexpr (offers<RowStride, Container>) {
    return runs_of_eigen_matrix(items);
  } else if constexpr (offers<ByteStrides, Container>) {
    return runs_of_tensor(static_cast<std::size_t>(items.ndim()), axis_of(items, items.itemsize()));
  } else if constexpr (offers<Strides, Container>) {
    return runs_of_tensor(items.dimension(), axis_of(items, 1));
  } else {
    return {static_cast<std::size_t>(std::size(items))};
  }
}

template <class Container>
auto* first_element(Container& items) {
  if constexpr (offers<DataOffset, Container>) {
    return std::data(items) + items.data_offset();
  } else {
    return std::data(items);
  }
}

}  // namespace kerf::detail
