#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conform/answer.hpp"
#include "conform/report.hpp"
#include "kerf/context.hpp"

namespace kerf::conform {

class Trial;

/// How a check's setups differ from the usual ones, as bits. Each group size, and the cooperative
/// setup, compile its kernels again, which takes most of a first run's time.
inline constexpr unsigned other_groups = 1;
inline constexpr unsigned little_memory = 2;
inline constexpr unsigned not_cooperative = 4;  ///< Unless that is the default, as on a GPU.

struct Check {
  std::string name;  ///< "family/case"

  /// Makes its inputs with the same bits on every host: from Dice, by + - * / and sqrt alone.
  std::function<void(Trial&)> run;
  unsigned setups = 0;
  bool needs_double = false;

  /// For a check that has no row in digests.cpp.
  std::string_view standard_digest{};
  std::string_view small_digest{};
};

/// One check on one device, in any number of contexts.
class Trial {
 public:
  Trial(const Check& check, Size size);

  /// Does nothing once the check has failed.
  void run(const Context& context, std::string_view setup);

  /// Skipped, if it has not run.
  [[nodiscard]] const Result& result() const { return result_; }

  // The rest is for the check's function.

  [[nodiscard]] const Context& context() const { return *context_; }

  /// Whether the last bits of a quotient or a root are not known beforehand.
  [[nodiscard]] bool loose() const { return !context_->device().correctly_rounded; }

  template <class T>
  [[nodiscard]] T sized(T standard, T small) const {
    return size_ == Size::small ? small : standard;
  }

  /// Adds `found` to the digest, and throws if it differs from the reference. Only the first
  /// context computes that: the others must repeat the first one's bits.
  void expect(const std::string& label, Answer found, const std::function<Answer()>& reference);
  void expect_count(const std::string& label, std::size_t found, std::size_t wanted);

  /// For a check whose whole answer is one digest. Later contexts must repeat the first one's.
  void expect_digest(std::uint64_t digest);

 private:
  void judge_digest();

  const Check& check_;
  Size size_;
  Result result_;
  const Context* context_ = nullptr;
  std::vector<Answer> first_answers_;
  std::size_t answers_seen_ = 0;  // In this context.
  std::optional<std::uint64_t> digest_;
};

}  // namespace kerf::conform
