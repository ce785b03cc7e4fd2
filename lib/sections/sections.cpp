// The sections of a Mesh and of an Assembly.

#include <algorithm>
#include <cmath>

#include "arrays/async.hpp"
#include "arrays/views.hpp"
#include "kerf/assembly.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "sections/batch.hpp"

namespace kerf {
namespace detail {
namespace {

std::vector<double> read_heights(Call& call, const View& given) {
  check_context(call, given);
  std::vector<double> heights(given.size());
  convert_on_host(call, {given}, heights);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (!std::isfinite(heights[i])) refuse("height {} is {}; it must be finite", i, heights[i]);
  }
  return heights;
}

// Returns the number of segments.
std::uint32_t cut_batch(PlaneBatch batch, LoopTable& table, Sections& sections, double growth) {
  LinkedCuts cuts;
  RankedChains chains;
  {
    const ProgressScope scope(batch.call.advance(), 0.3);
    cuts = find_cuts(batch);
  }
  {
    const ProgressScope scope(batch.call.advance(), 0.3);
    chains = rank_chains(batch, cuts);
  }
  const std::uint32_t segments = cuts.segments;
  write_loops(batch, std::move(cuts), std::move(chains), table, sections, growth);
  return segments;
}

// A batch that does not fit is halved. One that is far lighter than the heaviest so far is doubled.
void cut_planes(Call& call, const SectionSubject& subject, const SectionNormal& normal,
                std::span<const double> heights, Sections& sections) {
  const std::uint64_t spare = std::min(call.available() / 8, 64 * mebibyte);
  LoopTable table;
  std::size_t size = most_segments;
  std::uint32_t heaviest = 0;
  for (std::size_t first = 0; first < heights.size();) {
    const std::size_t left = heights.size() - first;
    size = std::min(size, left);
    const ProgressScope scope(call.advance(),
                              static_cast<double>(size) / static_cast<double>(left));
    try {
      const std::uint32_t segments = cut_batch(
          {call, subject, normal, {normal, heights.subspan(first, size)}, spare}, table, sections,
          static_cast<double>(heights.size()) / static_cast<double>(first + size));
      first += size;
      heaviest = std::max(heaviest, segments);
      if (segments <= heaviest / 2) size = std::min<std::size_t>(2 * size, most_segments);
    } catch (const TooManyPlanes&) {
      size /= 2;
    }
  }
  size_fields(call, {{&sections.point}, {&sections.triangle}}, 0, table.point_offsets.back());
  put_result(call, sections.loop_offsets, table.loop_offsets);
  put_result(call, sections.point_offsets, table.point_offsets);
  put_result(call, sections.closed, table.closed);
  put_result(call, sections.area, table.area);
  put_result(call, sections.outline, table.outline);
  put_result(call, sections.instance, table.instance);
  call.finish();
}

template <class State>
void ask_section(State& state, const Double3& given_normal, View given_heights, Sections& sections,
                 const SectionOptions& options) {
  const DefaultFloats floats;
  const SectionNormal normal(given_normal);
  given_heights = real_items(given_heights, 1, "heights");
  // The heights may lie in the results, so a second try must not read them again.
  std::optional<std::vector<double>> heights;
  state.run_query("section", [&](Call& call) {
    if (!heights) heights = read_heights(call, given_heights);
    const SectionSubject subject = subject_of(call, state, options.mask, {normal, *heights});
    cut_planes(call, subject, normal, *heights, sections);
  });
}

template <class State>
Pending ask_section_later(State& state, const Double3& normal, const View& heights,
                          Sections& sections, const SectionOptions& options) {
  return query_later(*state.runtime, [&state, normal, heights, &sections, options] {
    ask_section(state, normal, heights, sections, options);
  });
}

}  // namespace
}  // namespace detail

Sections Mesh::section(const Double3& normal, View heights, const SectionOptions& options) const {
  Sections sections;
  section(normal, heights, sections, options);
  return sections;
}

void Mesh::section(const Double3& normal, View heights, Sections& sections,
                   const SectionOptions& options) const {
  detail::ask_section(detail::mesh_of(state()), normal, heights, sections, options);
}

Pending Mesh::section_async(const Double3& normal, BorrowedView heights, Sections& sections,
                            const SectionOptions& options) const {
  return detail::ask_section_later(detail::mesh_of(state()), normal, heights, sections, options);
}

Sections Assembly::section(const Double3& normal, View heights,
                           const SectionOptions& options) const {
  Sections sections;
  section(normal, heights, sections, options);
  return sections;
}

void Assembly::section(const Double3& normal, View heights, Sections& sections,
                       const SectionOptions& options) const {
  detail::ask_section(state(), normal, heights, sections, options);
}

Pending Assembly::section_async(const Double3& normal, BorrowedView heights, Sections& sections,
                                const SectionOptions& options) const {
  return detail::ask_section_later(state(), normal, heights, sections, options);
}

}  // namespace kerf
