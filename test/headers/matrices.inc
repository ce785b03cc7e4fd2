// Eigen's matrices as views. A line that must not compile names the compilers.

#include <Eigen/Core>
#include <kerf/kerf.hpp>

template <class Matrix>
Matrix& some();
void take(kerf::View view);
void fill(kerf::MutableView view);

void rows_that_are_not_in_memory() {
  take(some<Eigen::MatrixX3f>());                        // GCC, Clang
  take(some<Eigen::MatrixX3i>());                        // GCC, Clang
  take(some<Eigen::Matrix3d>());                         // GCC, Clang
  take(some<Eigen::Matrix<float, 8, 3>>());              // GCC, Clang
  take(some<Eigen::Map<Eigen::MatrixX2d>>());            // GCC, Clang
  take(some<Eigen::Array<float, Eigen::Dynamic, 6>>());  // GCC, Clang
  take(some<Eigen::MatrixXd>().leftCols<3>());           // GCC, Clang
  fill(some<Eigen::MatrixX3d>());                        // GCC, Clang
}

void items_that_are() {
  take(some<Eigen::Matrix<float, Eigen::Dynamic, 3, Eigen::RowMajor>>());
  take(some<Eigen::Matrix<float, 3, 3, Eigen::RowMajor>>());
  take(some<Eigen::Matrix3Xd>());
  take(some<Eigen::Matrix<float, 3, 8>>());
  take(some<Eigen::Matrix3f>().transpose());
  take(some<Eigen::VectorXi>());
  take(some<Eigen::Ref<const Eigen::VectorXf>>());
  fill(some<Eigen::Matrix3Xf>());
}
