// Embree's instancing, on the rows of `plant`.

#include <deque>
#include <optional>

#include "bench/peers/embree_scene.hpp"
#include "bench/peers/peers.hpp"
#include "bench/plant_scenes.hpp"
#include "bench/ray_scenes.hpp"

namespace kerf::bench {
namespace {

struct EmbreePlantInput {
  explicit EmbreePlantInput(Scale scale) : plant(plant_scene(scale)) {
    for (const workloads::IndexedMesh& part : plant.parts) vertices.emplace_back(part.vertices);
  }

  workloads::Plant plant;
  std::vector<PaddedVertices> vertices;
};

// A scene for each part, and one over their instances, whose poses Embree takes as floats.
class EmbreePlant {
 public:
  EmbreePlant(const EmbreeDevice& device, const EmbreePlantInput& input, RTCBuildQuality quality)
      : scene_(rtcNewScene(device.get()), rtcReleaseScene) {
    const workloads::Plant& plant = input.plant;
    for (std::size_t p = 0; p < plant.parts.size(); ++p) {
      parts_.emplace_back(device, input.vertices[p], plant.parts[p].triangles,
                          RTC_BUILD_QUALITY_MEDIUM, EmbreeScene::Asked::first_hit);
    }
    const bool quick = quality == RTC_BUILD_QUALITY_LOW;
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST |
                                       (quick ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
    rtcSetSceneBuildQuality(scene_.get(), quality);
    for (std::size_t i = 0; i < plant.poses.size(); ++i) {
      RTCGeometry instance = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
      rtcSetGeometryInstancedScene(instance, parts_[plant.part_of[i]].get());
      set_pose(instance, plant.poses[i]);
      rtcAttachGeometry(scene_.get(), instance);
      rtcReleaseGeometry(instance);
    }
    rtcCommitScene(scene_.get());
    device.check();
  }

  void move(std::uint32_t instance, const Pose& pose) {
    set_pose(rtcGetGeometry(scene_.get(), instance), pose);
    rtcCommitScene(scene_.get());
  }

  [[nodiscard]] RTCScene get() const { return scene_.get(); }

 private:
  static void set_pose(RTCGeometry instance, const Pose& pose) {
    std::array<float, 12> rows{};
    for (std::size_t k = 0; k < 12; ++k) rows[k] = static_cast<float>(pose[k / 4][k % 4]);
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows.data());
    rtcCommitGeometry(instance);
  }

  std::deque<EmbreeScene> parts_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_;
};

void answer_pick(Row& row, const EmbreePlant& scene, const Drag& drag) {
  EmbreeHits hits;
  embree_closest_hits(scene.get(), {drag.pick}, hits);
  row.expect(hits.triangle[0] != miss, "a hit at a pick");
}

}  // namespace

void embree_plant(Bench& bench) {
  Lazy<EmbreePlantInput> input([&] { return EmbreePlantInput(bench.scale()); });

  bench.row("closest", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreePlant scene(device, *input, RTC_BUILD_QUALITY_MEDIUM);
    const std::vector<Ray> rays = plant_rays(bench.scale());
    EmbreeHits hits;
    row.time_rays([&] { embree_closest_hits(scene.get(), rays, hits); }, rays.size());
    const ClosestSummary summary = summarise_closest(hits.triangle, hits.t);
    row.answer("hit", summary.hit);
    row.answer("mean t", summary.mean_t);
  });

  bench.row("drag", [&](Row& row) {
    const EmbreeDevice device;
    EmbreePlant scene(device, *input, RTC_BUILD_QUALITY_LOW);
    std::size_t step = 0;
    row.time([&] {
      const Drag drag(input->plant, step++);
      scene.move(drag.instance, drag.pose);
      answer_pick(row, scene, drag);
    });
  });

  bench.row("build", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreePlantInput& given = *input;
    std::optional<EmbreePlant> scene;
    row.time([&] { scene.emplace(device, given, RTC_BUILD_QUALITY_MEDIUM); });
    answer_pick(row, *scene, Drag(given.plant, 1));
  });

  bench.row("memory", [&](Row& row) {
    const EmbreeDevice device;
    const EmbreePlant scene(device, *input, RTC_BUILD_QUALITY_MEDIUM);
    row.figure(static_cast<double>(device.bytes()) / 1e6, "MB");
    answer_pick(row, scene, Drag(input->plant, 1));
  });
}

}  // namespace kerf::bench
