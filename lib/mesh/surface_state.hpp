#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "arrays/bounds.hpp"
#include "arrays/rounding.hpp"
#include "kerf/types.hpp"
#include "runtime/call.hpp"

namespace kerf::detail {

struct RayQuery;

/// Properties that change only when a surface is rebuilt. No asynchronous call does that, so they
/// can be read without waiting.
struct SurfaceFacts {
  std::size_t triangle_count = 0;
  std::size_t vertex_count = 0;
  Double3 origin{};
  double most_reach = Bounds::infinity;  ///< As in LocalOrigin.
  EarlierRounding earlier_rounding{};    ///< For a mesh.
};

/// What a Surface is behind its handle. Only a Call changes it.
struct SurfaceState {
  explicit SurfaceState(std::shared_ptr<Runtime> context) : runtime(std::move(context)) {}
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  virtual ~SurfaceState() = default;

  /// run_call() for a query of this surface, which first completes what earlier calls could not.
  void run_query(std::string_view operation, const std::function<void(Call&)>& work);

  /// The same for `count` items whose search only reads the surface. Few make a short call.
  void run_search(std::string_view operation, std::size_t count,
                  const std::function<void(Call&)>& work);

  /// Defined in rays/.
  virtual void cast(Call& call, const RayQuery& query) = 0;

  /// The largest size of a coordinate of a finite triangle, from the local origin. It is 0 for a
  /// surface whose rays are not rounded.
  [[nodiscard]] virtual double reach(Call& call) = 0;

  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
  [[nodiscard]] SurfaceFacts facts() const;

  const std::shared_ptr<Runtime> runtime;
  std::uint64_t spill_hint = 0;  ///< See RayTarget.

 protected:
  void set_facts(const SurfaceFacts& facts);

  /// Runs `work` after completing what earlier calls could not. If memory runs out, it is called
  /// again, and that is not its `first_try`.
  virtual void prepare_and_run(Call& call, bool first_try,
                               const std::function<void(Call&)>& work) = 0;

  /// Whether a search needs no such preparing.
  [[nodiscard]] virtual bool is_prepared() const = 0;

  /// While one exists, no short call searches the surface.
  class Changing {
   public:
    explicit Changing(SurfaceState& surface) : surface_(surface) { ++surface_.changes_; }
    Changing(const Changing&) = delete;
    Changing& operator=(const Changing&) = delete;
    ~Changing() { --surface_.changes_; }

   private:
    SurfaceState& surface_;
  };

 private:
  int changes_ = 0;
  mutable std::mutex facts_mutex_;
  SurfaceFacts facts_;
};

}  // namespace kerf::detail
