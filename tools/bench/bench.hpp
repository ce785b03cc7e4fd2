#pragma once

// What a workload is written with. A workload is a function that calls Bench::row() once for each
// figure. It is also called to learn the rows' names, so all its work belongs in rows and Lazy
// values.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "bench/result.hpp"
#include "kerf/context.hpp"

namespace kerf::bench {

/// Set-up that rows share. It is made when a row first uses it.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

  T& operator*() {
    if (!value_) value_.emplace(make_());
    return *value_;
  }
  T* operator->() { return &**this; }

 private:
  std::function<T()> make_;
  std::optional<T> value_;
};

/// Turns a workload's listed sizes into those of this run.
class Scale {
 public:
  explicit Scale(double factor) : factor_(factor) {}

  /// Whether sizes are as listed, so that the listed answers apply.
  [[nodiscard]] bool listed() const { return factor_ == 1; }

  /// A number of rays or points.
  [[nodiscard]] std::size_t count(std::size_t listed) const;

  /// The cells or samples along one of a surface's two directions.
  [[nodiscard]] std::size_t side(std::size_t listed) const;

 private:
  double factor_;
};

/// Takes the figure and the answer of one row.
class Row {
 public:
  using Work = std::function<void()>;

  /// The memory that `context` holds for the timed work is reported, if there is one.
  Row(Result& result, Scale scale, double seconds, const Context* context = nullptr)
      : result_(&result), scale_(scale), seconds_(seconds), context_(context) {}

  /// The figure is the milliseconds that `work` takes, divided by the `frames` that it does.
  void time(const Work& work, std::size_t frames = 1);

  /// The figure is millions of rays a second.
  void time_rays(const Work& work, std::size_t rays);

  /// A figure that is not a time.
  void figure(double value, const std::string& unit);

  /// Reports a number of the answer.
  void answer(const std::string& name, double value);

  /// The same, for a number that is listed. It is checked at the listed size.
  void answer(const std::string& name, double value, double listed, double tolerance = 0);

  /// Checks something that is true at every size.
  void expect(bool holds, const std::string& claim);

  /// For a peer that cannot use more.
  void on_one_thread() { result_->device = "1 CPU thread"; }

  /// Says that the row cannot run here.
  void skip(const std::string& reason) { result_->skipped = reason; }

  [[nodiscard]] double figure() const { return result_->figure; }

  /// About how long to time, for a row that does so itself.
  [[nodiscard]] double seconds() const { return seconds_; }

  [[nodiscard]] const std::string& name() const { return result_->name; }

 private:
  Timing measure(const Work& work);

  Result* result_;
  Scale scale_;
  double seconds_;
  const Context* context_;
};

class Bench {
 public:
  using Body = std::function<void(Row&)>;
  using Visit = std::function<void(const std::string& name, const Body&)>;

  Bench(const Context* context, Scale scale, Visit visit)
      : context_(context), scale_(scale), visit_(std::move(visit)) {}

  /// Runs `body` now if the row is selected. If it throws, the row fails and the others go on.
  void row(const std::string& name, const Body& body) { visit_(name, body); }

  /// For use within a row or a Lazy value.
  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] Scale scale() const { return scale_; }

  /// For another context on the same device.
  [[nodiscard]] ContextOptions same_device() const {
    ContextOptions options;
    options.device = std::to_string(context_->device().index);
    return options;
  }

 private:
  const Context* context_;
  Scale scale_;
  Visit visit_;
};

}  // namespace kerf::bench
