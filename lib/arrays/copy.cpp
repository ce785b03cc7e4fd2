#include "arrays/convert.hpp"
#include "arrays/stream.hpp"
#include "arrays/views.hpp"
#include "kerf/array.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf {
namespace detail {
namespace {

void copy_spans(Call& call, Span from, Span to, std::uint64_t count, std::size_t width,
                std::size_t size) {
  if (from.step == width && to.step == width) {
    call.copy(*from.buffer, from.at * size, *to.buffer, to.at * size, count * width * size);
    return;
  }
  const auto units = static_cast<std::uint32_t>(size < 4 ? size : size / 4);
  for (Span* span : {&from, &to}) {
    span->at *= units;
    span->step *= units;
  }
  const auto item_units = static_cast<std::uint32_t>(width * units);
  call.launch({"runtime/copy.cl", size < 4 ? "copy_bytes" : "copy_words"}, count * item_units,
              {from, to, item_units});
}

void copy_column(Call& call, const Column& from, const MutableView& to) {
  stream(call, {.count = to.size(), .inputs = {from}, .outputs = {{to, to.scalar()}}},
         [&](const Batch& batch) {
           copy_spans(call, batch.inputs[0], batch.outputs[0], batch.count, to.width(),
                      scalar_size(to.scalar()));
         });
}

}  // namespace

void copy_items(Call& call, const View& from, const MutableView& to) {
  copy_column(call, {from, from.scalar()}, to);
}

void upload(Call& call, const Column& column, const Buffer& to, std::uint64_t first) {
  const std::size_t count = column.view.size();
  const MutableView all = Access::view(to, column.on_device, first + count, column.view.width());
  const ProgressScope scope(call.advance(), loading_share);
  copy_column(call, column, all.slice(first, count));
}

OnHost::OnHost(Call& call, const View& view) : view_(view) {
  if (!on_device(view)) return;
  bytes_.resize(view.size() * item_size(view));
  view_ = View(bytes_.data(), view.scalar(), view.size(), view.width(), item_size(view));
  copy_items(call, view, Access::writable(view_));
  call.finish();
}

void convert_on_host(Call& call, const Column& column, const MutableView& to) {
  const OnHost from(call, column.view);
  const Double3& origin = column.origin;
  convert(from.view(), to, {{-origin[0], -origin[1], -origin[2]}, column.heights});
}

Resident::Resident(Call& call, const Column& column) {
  const View& view = column.view;
  if (view.empty()) return;
  check_context(call, view);
  if (on_device(view) && !converts(view.scalar(), column.on_device, {column.origin})) {
    span_ = span_of(view);
    return;
  }
  copy_ = call.allocate(view.size() * view.width() * scalar_size(column.on_device));
  upload(call, column, copy_);
  span_ = {&copy_, 0, static_cast<std::uint32_t>(view.width())};
}

}  // namespace detail

void copy(View from, MutableView to) {
  if (from.empty() && to.empty()) return;
  if (from.size() != to.size() || from.width() != to.width()) {
    detail::refuse("cannot copy {} items of {} numbers to {} items of {}", from.size(),
                   from.width(), to.size(), to.width());
  }
  if (from.scalar() != to.scalar()) detail::refuse("cannot copy between two types of number");
  if (!detail::on_device(from) && !detail::on_device(to)) {
    detail::convert(from, to, {});
    return;
  }
  detail::run_short_call(detail::Access::buffer(detail::on_device(from) ? from : to)->runtime(),
                         "copy", from.size() * detail::item_size(from) <= detail::short_call_bytes,
                         [&](detail::Call& call) { detail::copy_items(call, from, to); });
}

}  // namespace kerf
