#include <utility>

#include "c/handles.hpp"

namespace kerf::c {
namespace {

// In the order of their numbers in C.
constexpr std::initializer_list<Scalar> c_scalars = {
    Scalar::int8,   Scalar::uint8,   Scalar::int32,   Scalar::uint32, Scalar::int64,
    Scalar::uint64, Scalar::float32, Scalar::float64, Scalar::int16,  Scalar::uint16};

Scalar scalar_kind(std::int32_t scalar) {
  return choose(scalar, c_scalars, "type of number", KERF_INT8);
}

class RunTimeArray : public UntypedArray {
 public:
  RunTimeArray(const Context& context, Memory memory, Scalar scalar, std::size_t width)
      : UntypedArray(&context, memory, scalar, width) {}
};

bool is_left_out(const kerf_view& view) {
  return view.scalar == 0 && view.count == 0 && view.data == nullptr && view.array == nullptr;
}

std::size_t stride_of(const kerf_view& view) {
  return view.stride != 0 ? view.stride
                          : view.width * detail::scalar_size(scalar_kind(view.scalar));
}

View in_host_memory(const kerf_view& view) {
  const auto* start = static_cast<const std::byte*>(view.data);
  return {start != nullptr ? start + view.offset : nullptr, scalar_kind(view.scalar), view.count,
          view.width, stride_of(view)};
}

template <class AnyView>
AnyView part_of_array(const AnyView& whole, const kerf_view& view) {
  const std::size_t number = detail::scalar_size(whole.scalar());
  if (view.data != nullptr && view.data != whole.data()) {
    refuse("the view's data is not the start of its array; use the offset, or take a new view");
  }
  if (scalar_kind(view.scalar) != whole.scalar() || stride_of(view) != whole.stride()) {
    refuse("a view of an array needs its type of number, and its stride of {} bytes",
           whole.stride());
  }
  if (view.offset % number != 0) refuse("an offset of {} bytes is inside a number", view.offset);
  return whole.slice(view.offset / whole.stride(), view.count)
      .columns(view.offset % whole.stride() / number, view.width);
}

template <class Number, class... Others>
MutableView writable_as(const View& view) {
  if constexpr (sizeof...(Others) != 0) {
    if (view.scalar() != Layout<Number>::scalar) return writable_as<Others...>(view);
  }
  return {static_cast<Number*>(const_cast<void*>(view.data())), view.size(), view.width(),
          view.stride()};
}

// Calls `make`, and prefixes the argument's name to the message if that refuses it.
template <class Make>
auto named_view(std::string_view what, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    refuse("'{}': {}", what, error.what());
  }
}

}  // namespace

std::optional<View> optional_view(const kerf_view& view, std::string_view what) {
  if (is_left_out(view)) return std::nullopt;
  return named_view(what, [&] {
    return view.array != nullptr ? part_of_array<View>(*view.array->items, view)
                                 : in_host_memory(view);
  });
}

View required_view(const kerf_view& view, std::string_view what) {
  if (is_left_out(view)) refuse("'{}' cannot be left out", what);
  return *optional_view(view, what);
}

MutableView destination(const kerf_view& view, std::string_view what) {
  if (is_left_out(view)) return {};
  return named_view(what, [&] {
    if (view.array != nullptr) return part_of_array<MutableView>(*view.array->items, view);
    return writable_as<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                       std::uint32_t, std::int64_t, std::uint64_t, float, double>(
        in_host_memory(view));
  });
}

}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_array_create(const kerf_context* context, int32_t memory, int32_t scalar,
                              size_t count, size_t width, kerf_array** array, kerf_error* error) {
  return c::create(array, "array", error, [&] {
    constexpr std::size_t widest = 1U << 28;  // An item's bytes then fit 32 bits.
    if (width == 0 || width > widest) {
      c::refuse("an array's width must be from 1 to {}, not {}", widest, width);
    }
    const auto items = std::make_shared<c::RunTimeArray>(
        c::context_of(context), c::memory_kind(memory), c::scalar_kind(scalar), width);
    items->resize(count);
    return kerf_array{items.get(), items};
  });
}

void kerf_array_destroy(kerf_array* array) {
  if (array != nullptr && array->owner) delete array;
}

kerf_status kerf_array_resize(kerf_array* array, size_t count, kerf_error* error) {
  return c::guard(error, [&] { c::required(array, "array").items->resize(count); });
}

kerf_status kerf_array_view(kerf_array* array, kerf_view* view, kerf_error* error) {
  return c::guard(error, [&] {
    const kerf::View all = std::as_const(*c::required(array, "array").items);
    const auto place = std::ranges::find(c::c_scalars, all.scalar()) - c::c_scalars.begin();
    c::required(view, "view") = {.data = all.data(),
                                 .array = array,
                                 .count = all.size(),
                                 .width = all.width(),
                                 .stride = all.stride(),
                                 .scalar = KERF_INT8 + static_cast<int32_t>(place)};
  });
}

kerf_status kerf_copy(kerf_view from, kerf_view to, kerf_error* error) {
  return c::guard(error,
                  [&] { kerf::copy(c::required_view(from, "from"), c::destination(to, "to")); });
}
