#include "arrays.hpp"

#include <nanobind/ndarray.h>

#include <string_view>

namespace kerf::python {
namespace {

Scalar scalar_of(const Py_buffer& buffer) {
  const char letter = std::string_view(buffer.format).back();
  if (letter == 'f') return Scalar::float32;
  if (letter == 'd') return Scalar::float64;
  const bool is_signed = std::string_view("bhilq").find(letter) != std::string_view::npos;
  switch (buffer.itemsize) {
    case 1:
      return is_signed ? Scalar::int8 : Scalar::uint8;
    case 2:
      return is_signed ? Scalar::int16 : Scalar::uint16;
    case 4:
      return is_signed ? Scalar::int32 : Scalar::uint32;
    default:
      return is_signed ? Scalar::int64 : Scalar::uint64;
  }
}

nb::dlpack::dtype dtype_of(Scalar scalar, Bytes bytes) {
  using Code = nb::dlpack::dtype_code;
  const Code code = scalar == Scalar::float32 || scalar == Scalar::float64 ? Code::Float
                    : scalar != Scalar::uint8                              ? Code::Int
                    : bytes == Bytes::flags                                ? Code::Bool
                                                                           : Code::UInt;
  return {static_cast<std::uint8_t>(code),
          static_cast<std::uint8_t>(8 * detail::scalar_size(scalar)), 1};
}

// _core.Array: device memory, which never changes once Python has it.
struct HeldArray {
  AnyArray items;
  Bytes bytes;
};

std::shared_ptr<HeldArray> upload(const Context& context, View from) {
  return owned([&] {
    HeldArray to{{context, Memory::device, from.scalar(), from.size(), from.width()}, Bytes::flags};
    copy(from, to.items);
    return to;
  });
}

nb::any download(const Context& context, const HeldArray& array) {
  const View from = array.items;
  AnyArray to(context, Memory::host, from.scalar(), from.size(), from.width());
  work([&] { copy(from, to); });
  return take(to, array.bytes);
}

// Each item of `left`, followed by that of `right`.
std::shared_ptr<HeldArray> join(const Context& context, View left, View right) {
  return owned([&] {
    const std::size_t width = left.width() + right.width();
    HeldArray both{{context, Memory::device, left.scalar(), left.size(), width}, Bytes::flags};
    const MutableView to = both.items;
    copy(left, to.columns(0, left.width()));
    copy(right, to.columns(left.width(), right.width()));
    return both;
  });
}

View view_of(nb::handle source) {
  if (nb::isinstance<HeldArray>(source)) return nb::cast<const HeldArray&>(source).items;
  if (PyObject_CheckBuffer(source.ptr()) == 0) return view_of(source.attr("_array"));
  Py_buffer buffer;
  if (PyObject_GetBuffer(source.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
  // The array is an argument, so its memory outlasts the call.
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&buffer, PyBuffer_Release);
  const auto count = static_cast<std::size_t>(buffer.ndim == 0 ? 1 : buffer.shape[0]);
  const auto width = static_cast<std::size_t>(buffer.ndim == 2 ? buffer.shape[1] : 1);
  return {buffer.buf, scalar_of(buffer), count, width,
          count > 1 ? buffer.strides[0] : width * buffer.itemsize};
}

}  // namespace

nb::any numpy_array(View items, std::shared_ptr<void> owner, Bytes bytes) {
  using Owner = std::shared_ptr<void>;
  const nb::capsule capsule(new Owner(std::move(owner)),
                            [](void* held) noexcept { delete static_cast<Owner*>(held); });
  const std::array<std::size_t, 2> shape = {items.size(), items.width()};
  nb::ndarray<nb::numpy> array(const_cast<void*>(items.data()), items.width() == 1 ? 1 : 2,
                               shape.data(), capsule, nullptr, dtype_of(items.scalar(), bytes));
  return nb::borrow<nb::any>(array.cast());
}

nb::any take(UntypedArray& array, Bytes bytes) {
  if (array.memory() == Memory::host) {
    const auto owner = std::make_shared<AnyArray>(std::move(array));
    return numpy_array(*owner, owner, bytes);
  }
  return nb::borrow<nb::any>(nb::cast(
      for_python(std::make_shared<HeldArray>(HeldArray{AnyArray(std::move(array)), bytes}))));
}

void bind_arrays(nb::module_& module) {
  nb::class_<HeldArray>(module, "Array")
      .def("size", [](const HeldArray& array) { return array.items.size(); })
      .def("empty_like", [](const HeldArray& array) {
        const View items = array.items;
        const auto nothing = std::make_shared<double>();
        return numpy_array({nothing.get(), items.scalar(), 0, items.width(), items.stride()},
                           nothing, array.bytes);
      });
  module.def("upload", upload);
  module.def("download", download);
  module.def("join", join);
}

}  // namespace kerf::python

bool nanobind::detail::type_caster<kerf::View>::from_python(handle source, std::uint32_t /*flags*/,
                                                            cleanup_list* /*cleanup*/) noexcept {
  try {
    if (isinstance<nanobind::tuple>(source)) {
      const auto part = [parts = borrow<nanobind::tuple>(source)](std::size_t i) {
        return i < parts.size() ? kerf::python::view_of(parts[i]) : kerf::View();
      };
      value = split.emplace(part(0), part(1), part(2), part(3));
    } else {
      value = kerf::python::view_of(source);
    }
    return true;
  } catch (const std::exception&) {
    return false;
  }
}
