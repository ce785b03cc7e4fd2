// The distance between every two parts of a file, by kerf and by FCL.

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>

#include "bench/peers/fcl_model.hpp"
#include "bench/peers/peers.hpp"
#include "bench/peers/threads.hpp"
#include "kerf/io/assembly_data.hpp"

namespace kerf::bench {
namespace {

struct FileGaps {
  explicit FileGaps(const std::string& path) : data([path] { return io::read_assembly(path); }) {}

  void time_kerf(Bench& bench, Row& row) {
    const Assembly assembly = io::make_assembly(bench.context(), *data);
    row.time([&] { assembly.clashes(found, {.clearance = HUGE_VAL, .with_depth = false}); });
    const std::size_t count = data->instances.size();
    row.expect(found.size() == count * (count - 1) / 2, "every pair");
    row.answer("pairs", static_cast<double>(found.size()));
    answer_gaps(row, found.distance.to_vector());
  }

  void time_fcl(Row& row) {
    std::vector<std::shared_ptr<FclModel>> parts;
    for (const io::PartData& part : data->parts) {
      const io::Rows& rows = part.mesh.vertices;
      std::vector<Double3> points(rows.size());
      for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {rows(i, 0), rows(i, 1), rows(i, 2)};
      parts.push_back(fcl_model(points, part.mesh.triangles));
    }
    std::deque<fcl::CollisionObjectd> instances;
    for (const io::InstanceData& each : data->instances)
      instances.emplace_back(parts[each.part], fcl_pose(each.pose));

    std::vector<double> gaps(found.size());
    row.time([&] {
      for_each_block(gaps.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        gaps[i] = fcl_gap(instances[found.a[i]], instances[found.b[i]],
                          std::numeric_limits<double>::max());
      });
    });
    answer_gaps(row, gaps);
    bool agree = true;
    for (std::size_t i = 0; i < gaps.size(); ++i)
      agree = agree && std::abs(gaps[i] - found.distance[i]) <= rounding();
    row.expect(agree, "each distance within a millionth of the assembly's size of kerf's");
  }

  // Whether parts in contact meet, or miss each other by a last bit, is a matter of rounding.
  void answer_gaps(Row& row, const std::vector<double>& gaps) {
    const auto meets = [most = rounding()](double gap) { return gap <= most; };
    row.answer("meet", static_cast<double>(std::ranges::count_if(gaps, meets)));
    row.answer("distances", std::accumulate(gaps.begin(), gaps.end(), 0.0));
  }

  double rounding() { return 1e-6 * *size; }

  Lazy<io::AssemblyData> data;
  Lazy<double> size{[this] {
    const io::MeshSummary::Bounds all = io::summarize_by_part(*data).bounds.value();
    return std::hypot(all.max[0] - all.min[0], all.max[1] - all.min[1], all.max[2] - all.min[2]);
  }};
  Clashes found;
};

}  // namespace

std::vector<Workload> file_workloads(const std::string& path) {
  const auto gaps = std::make_shared<FileGaps>(path);
  const auto by_kerf = [gaps](Bench& bench) {
    bench.row("distances", [&](Row& row) { gaps->time_kerf(bench, row); });
  };
  const auto by_fcl = [gaps](Bench& bench) {
    bench.row("distances", [&](Row& row) { gaps->time_fcl(row); });
  };
  return {{"file", by_kerf}, {"file", by_fcl, "FCL"}};
}

}  // namespace kerf::bench
