#include "arrays/views.hpp"

#include <limits>

#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "runtime/fail.hpp"

namespace kerf {

View::View(const void* first, Scalar scalar, std::size_t count, std::size_t width,
           std::size_t stride)
    : host_(static_cast<const std::byte*>(first)),
      count_(count),
      width_(width),
      stride_(stride),
      scalar_(scalar) {
  if (first == nullptr && count != 0) detail::refuse("a view of {} items has no address", count);
  if (width == 0 || stride / detail::scalar_size(scalar) < width) {
    detail::refuse("a view's stride of {} bytes cannot hold items of {} numbers of {} bytes",
                   stride, width, detail::scalar_size(scalar));
  }
  if (count > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / stride) {
    detail::refuse("a view of {} items, {} bytes apart, is larger than any memory", count, stride);
  }
}

View View::slice(std::size_t first, std::size_t count) const {
  if (first > count_ || count > count_ - first) {
    detail::refuse("a view of {} items has no {} items from number {} on", count_, count, first);
  }
  View part = *this;
  part.count_ = count;
  if (count == 0) return part;
  part.offset_ += detail::is_split(*this) ? first : first * stride_;
  if (host_ != nullptr) part.host_ += first * stride_;
  return part;
}

View View::columns(std::size_t first, std::size_t width) const {
  if (detail::is_split(*this)) detail::refuse("split rays have no columns");
  if (width == 0 || first > width_ || width > width_ - first) {
    detail::refuse("items of {} numbers have no {} columns from number {} on", width_, width,
                   first);
  }
  View part = *this;
  part.width_ = width;
  part.offset_ += first * detail::scalar_size(scalar_);
  if (host_ != nullptr) part.host_ += first * detail::scalar_size(scalar_);
  return part;
}

namespace detail {
namespace {

View with_width(View view, std::size_t width, std::string_view what) {
  if (is_split(view)) refuse("{} cannot be split rays", what);
  if (view.width() == width) return view;
  if (view.empty()) return Access::regroup(view, width);
  if (view.width() != 1 || !is_packed(view)) {
    refuse("{} need {} numbers each, not {}", what, width, view.width());
  }
  if (view.size() % width != 0) {
    refuse("{} need {} numbers each, which does not divide the {} given", what, width, view.size());
  }
  return Access::regroup(view, width);
}

}  // namespace

MutableView Access::view(const Buffer& buffer, Scalar scalar, std::size_t count,
                         std::size_t width) {
  View view(buffer.host(), scalar, 0, width, width * scalar_size(scalar));
  view.buffer_ = buffer ? &buffer : nullptr;
  view.count_ = count;
  return MutableView(view);
}

View Access::split_view(const SplitRays* rays, Scalar scalar, std::size_t count,
                        std::size_t width) {
  View view(rays, scalar, 0, width, width * scalar_size(scalar));
  view.count_ = count;
  view.stride_ = 0;
  return view;
}

View Access::regroup(View view, std::size_t width) {
  view.count_ = view.count_ * view.width_ / width;
  view.width_ = width;
  view.stride_ = item_size(view);
  return view;
}

View Access::every(View view, std::size_t first, std::size_t step) {
  if (view.empty()) return view;
  view = view.slice(first, view.count_ / step);
  view.stride_ *= step;
  return view;
}

bool on_device(const View& view) {
  return Access::buffer(view) != nullptr && view.data() == nullptr;
}

View real_items(View view, std::size_t width, std::string_view what) {
  if (!view.empty() && !is_real(view.scalar())) refuse("{} must be floats or doubles", what);
  return with_width(view, width, what);
}

View integer_items(View view, std::size_t width, std::string_view what) {
  if (!view.empty() && (is_real(view.scalar()) || scalar_size(view.scalar()) < 2)) {
    refuse("{} must be 16-bit, 32-bit or 64-bit integers", what);
  }
  return with_width(view, width, what);
}

}  // namespace detail
}  // namespace kerf
