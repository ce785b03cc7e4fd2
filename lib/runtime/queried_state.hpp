#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "runtime/call.hpp"

namespace kerf::detail {

/// Something on the device that queries search. Only a Call changes it.
struct QueriedState {
  explicit QueriedState(std::shared_ptr<Runtime> context) : runtime(std::move(context)) {}
  QueriedState(const QueriedState&) = delete;
  QueriedState& operator=(const QueriedState&) = delete;
  virtual ~QueriedState() = default;

  /// run_call() for a query of this, which first completes what earlier calls could not.
  void run_query(std::string_view operation, const std::function<void(Call&)>& work);

  /// The same for `count` items whose search only reads this. Few make a short call.
  void run_search(std::string_view operation, std::size_t count,
                  const std::function<void(Call&)>& work);

  /// run_query() for a query of this and of `other`, which has the same runtime and may be this.
  void run_query_with(QueriedState& other, std::string_view operation,
                      const std::function<void(Call&)>& work);

  const std::shared_ptr<Runtime> runtime;

 protected:
  /// Runs `work` after completing what earlier calls could not. If memory runs out, it is called
  /// again, and that is not its `first_try`.
  virtual void prepare_and_run(Call& call, bool first_try,
                               const std::function<void(Call&)>& work) = 0;

  /// Whether a search needs no such preparing.
  [[nodiscard]] virtual bool is_prepared() const = 0;

  /// While one exists, no short call searches the state.
  class Changing {
   public:
    explicit Changing(QueriedState& state) : state_(state) { ++state_.changes_; }
    Changing(const Changing&) = delete;
    Changing& operator=(const Changing&) = delete;
    ~Changing() { --state_.changes_; }

   private:
    QueriedState& state_;
  };

 private:
  int changes_ = 0;
};

}  // namespace kerf::detail
