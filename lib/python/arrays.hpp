#pragma once

// NumPy's arrays as views, and the library's arrays as NumPy's.

#include <cstddef>
#include <memory>

#include "calls.hpp"
#include "kerf/array.hpp"
#include "kerf/split_rays.hpp"
#include "module.hpp"

namespace kerf::python {

/// An Array whose type of item is known only at run time.
class AnyArray : public UntypedArray {
 public:
  explicit AnyArray(UntypedArray&& array) : UntypedArray(std::move(array)) {}
  AnyArray(const Context& context, Memory memory, Scalar scalar, std::size_t count,
           std::size_t width)
      : UntypedArray(&context, memory, scalar, width) {
    resize(count);
  }
};

/// Values by name, from which the package makes a result.
using Fields = nb::typed<nb::dict, nb::str, nb::any>;

/// Whether unsigned bytes are NumPy's bool or its uint8.
enum class Bytes { flags, numbers };

/// A NumPy array of host items, which keeps `owner` alive. Unsigned numbers of 32 and 64 bits
/// become signed ones, so that kerf::miss is -1.
nb::any numpy_array(View items, std::shared_ptr<void> owner, Bytes bytes = Bytes::flags);

/// Takes an array's storage: as a NumPy array from host memory, and otherwise as a _core.Array.
nb::any take(UntypedArray& array, Bytes bytes = Bytes::flags);

}  // namespace kerf::python

/// A View is made from a _core.Array, from a DeviceArray, which holds one, or from a NumPy array of
/// one or two dimensions whose rows are packed and in the host's byte order. A tuple of such
/// arrays is the parts of SplitRays.
template <>
struct nanobind::detail::type_caster<kerf::View> {
  NB_TYPE_CASTER(kerf::View, const_name("numpy.typing.ArrayLike"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept;

  std::optional<kerf::SplitRays> split;
};
