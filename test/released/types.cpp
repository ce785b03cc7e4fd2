// Every type of the released headers. abidiff sees only what exported functions reach, which leaves
// out the types of inline code and the items of standard containers. So this file is compiled into
// a small library of its own, whose functions reach them all.

#include <cstddef>
#include <type_traits>

#include "kerf/io/io.hpp"
#include "kerf/kerf.h"
#include "kerf/kerf.hpp"
#include "kerf/opencl.hpp"

namespace kerf {

// A destructor or a copy constructor would change how these are passed, which abidiff does not see.
static_assert(std::is_trivially_copyable_v<View> && std::is_trivially_copyable_v<BorrowedView> &&
              std::is_trivially_copyable_v<MutableView> &&
              std::is_trivially_copyable_v<io::WeldResult>);

// Nor does it see constants, or the members of templates.
static_assert(miss == 0xFFFFFFFF && KERF_MISS == 0xFFFFFFFF);
static_assert(Frames::no_area == 1 && Frames::no_uv_area == 2);
static_assert(sizeof(Array<float>) == sizeof(UntypedArray));
template <class Real, class T = BasicRay<Real>>
constexpr bool is_eight_numbers = sizeof(T) == 8 * sizeof(Real) && offsetof(T, origin) == 0 &&
                                  offsetof(T, direction) == 3 * sizeof(Real) &&
                                  offsetof(T, t_min) == 6 * sizeof(Real) &&
                                  offsetof(T, t_max) == 7 * sizeof(Real);
static_assert(is_eight_numbers<float> && is_eight_numbers<double>);

extern "C" void cpp_types(
    Memory*, UntypedArray*, Array<float>*, DeviceKind*, DeviceInfo*, LogLevel*, ContextOptions*,
    Usage*, Context*, DistanceFields*, DistanceOptions*, ClosestPoint*, ClosestPoints*, ErrorCode*,
    Error*, FrameInput*, Frames*, FrameFields*, FrameViews*, FrameOptions*, Weighting*,
    SmoothOptions*, TopologyOptions*, Topology*, Grid*, GridRegion*, HeightFieldOptions*,
    HeightField*, Hit*, Hits*, HitRange*, HitLists*, Purpose*, Precision*, MeshOptions*, Mesh*,
    Neighbor*, Neighbors*, NeighborRange*, NeighborLists*, opencl::Handles*, Pending*, OwnPoints*,
    Queries*, Radius*, PointSetOptions*, NeighborFields*, NearestOptions*, WithinOptions*,
    PointSet*, KernelProfile*, CompiledProgram*, Progress*, CancelToken*, HitFields*, RayOptions*,
    Surface*, ThicknessOptions*, Walls*, TuneOptions*, TuneTrial*, KernelTuning*, TuneReport*,
    KernelChoice*, Ray*, DoubleRay*, Scalar*, View*, BorrowedView*, MutableView*, Hits::Iterator*,
    NeighborRange::Iterator*) {}

extern "C" void io_types(io::HeightMap*, io::HeightMapOptions*, io::MeshData*, io::MeshSummary*,
                         io::WeldOptions*, io::WeldResult*, io::OutputFile*, io::Rows*,
                         io::TableKind*, io::TableReader*, io::TableFormat*, io::ColumnType*,
                         io::Column*, io::TableWriter*, io::MeshSummary::Bounds*) {}

extern "C" void c_structs(kerf_view*, kerf_device_info*, kerf_context_options*, kerf_usage*,
                          kerf_frame_input*, kerf_frame_views*, kerf_frame_options*,
                          kerf_topology_options*, kerf_topology_info*, kerf_opencl_handles*,
                          kerf_point_set_options*, kerf_point_set_info*, kerf_neighbor_options*,
                          kerf_error*, kerf_mesh_options*, kerf_grid*, kerf_grid_region*,
                          kerf_height_field_options*, kerf_surface_info*, kerf_ray_options*,
                          kerf_distance_options*, kerf_thickness_options*, kerf_kernel_profile*,
                          kerf_program*, kerf_tune_options*, kerf_tune_trial*, kerf_kernel_tuning*,
                          kerf_tune_report*, kerf_kernel_choice*) {}

// The enums of C have no names, so each is known by its first value.
extern "C" void c_enums(decltype(KERF_INT8)*, decltype(KERF_MEMORY_HOST)*,
                        decltype(KERF_DEVICE_GPU)*, decltype(KERF_LOG_DEBUG)*,
                        decltype(KERF_NO_AREA)*, decltype(KERF_WEIGHT_BY_ANGLE)*,
                        decltype(KERF_HIT_OFFSETS)*, decltype(KERF_OK)*,
                        decltype(KERF_PURPOSE_QUERY)*, decltype(KERF_CLOSEST_HITS)*) {}

}  // namespace kerf
