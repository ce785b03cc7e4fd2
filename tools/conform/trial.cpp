#include "conform/trial.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

#include "conform/checks.hpp"

namespace kerf::conform {
namespace {

std::string digest_text(std::uint64_t digest) {
  std::string text(16, '0');
  for (std::size_t i = text.size(); i-- > 0; digest >>= 4)
    text[i] = "0123456789abcdef"[digest & 15];
  return text;
}

}  // namespace

Trial::Trial(const Check& check, Size size)
    : check_(check),
      size_(size),
      result_{.name = check.name,
              .message = "it was not run",
              .expected = std::string(expected_digest(check, size))} {}

void Trial::run(const Context& context, std::string_view setup) {
  if (result_.status == Status::failed) return;
  if (check_.needs_double && !context.device().has_double) {
    result_.message = "the device has no doubles";
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  context_ = &context;
  answers_seen_ = 0;
  result_.setups.emplace_back(setup);
  try {
    check_.run(*this);
    if (result_.setups.size() == 1) judge_digest();
    result_.status = Status::passed;
    result_.message.clear();
  } catch (const std::exception& error) {
    result_.status = Status::failed;
    result_.message = "in the setup '" + std::string(setup) + "': " + error.what();
  }
  result_.seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Trial::judge_digest() {
  if (!digest_) throw std::runtime_error("the check compared nothing");
  result_.digest = digest_text(*digest_);
  if (result_.expected.empty()) {
    throw std::runtime_error("the check has no expected digest; it gave " + result_.digest);
  }
  if (result_.digest != result_.expected && !loose()) {
    const std::string which =
        first_answers_.empty() ? "the answer's" : "the answers agree with the reference, but their";
    throw std::runtime_error(which + " digest is " + result_.digest + " and should be " +
                             result_.expected);
  }
}

void Trial::expect(const std::string& label, Answer found,
                   const std::function<Answer()>& reference) {
  const bool first = result_.setups.size() == 1;
  const std::string difference =
      first ? first_difference(found, reference(), "the reference")
            : first_difference(found, first_answers_.at(answers_seen_++),
                               "the setup '" + result_.setups.front() + "'");
  if (!difference.empty()) throw std::runtime_error(label + ": " + difference);
  if (!first) return;
  digest_ = digest_of(found, digest_.value_or(0));
  first_answers_.push_back(std::move(found));
}

void Trial::expect_digest(std::uint64_t digest) {
  if (digest_.value_or(digest) != digest) {
    throw std::runtime_error("the answer differs from that of the setup '" +
                             result_.setups.front() + "'");
  }
  digest_ = digest;
}

void Trial::expect_count(const std::string& label, std::size_t found, std::size_t wanted) {
  const auto table = [](std::size_t count) {
    return Answer{column_table("count", "item", std::vector{count})};
  };
  expect(label, table(found), [&] { return table(wanted); });
}

}  // namespace kerf::conform
