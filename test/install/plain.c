// A C99 program that needs nothing but kerf/kerf.h. With -DPLUGIN it is a plug-in instead.

#include <kerf/kerf.h>
#include <stdio.h>

// Places a triangle twice, drags the upper one below the other, and picks from above.
static int pick_in_assembly(const kerf_context* context, kerf_results* results) {
  const double soup[] = {0, 0, 0, 4, 0, 0, 0, 4, 0};
  const double ray[] = {1, 1, 9, 0, 0, -1};
  double poses[2][12] = {KERF_IDENTITY_POSE, KERF_IDENTITY_POSE};
  kerf_instance_ray_options options = KERF_INSTANCE_RAY_OPTIONS;
  kerf_assembly* assembly = NULL;
  uint32_t part, upper;
  kerf_view instance, t;
  kerf_error error;
  double lowered[12] = KERF_IDENTITY_POSE;
  int right = 0;

  poses[0][11] = 5;
  lowered[11] = -5;
  if (kerf_assembly_create(context, &assembly, &error) ||
      kerf_assembly_add_part(assembly, kerf_view_of(soup, KERF_FLOAT64, 3, 3), kerf_no_view(),
                             &part, &error) ||
      kerf_assembly_add(assembly, kerf_one_number(&part), kerf_view_of(poses, KERF_FLOAT64, 2, 12),
                        &upper, &error) ||
      kerf_assembly_move(assembly, kerf_one_number(&upper), kerf_one_pose(lowered), &error) ||
      kerf_assembly_cast_rays(assembly, KERF_CLOSEST_HITS, kerf_view_of(ray, KERF_FLOAT64, 1, 6),
                              &options, results, NULL, &error) ||
      kerf_results_view(results, KERF_INSTANCE_HIT_INSTANCE, &instance, &error) ||
      kerf_results_view(results, KERF_INSTANCE_HIT_T, &t, &error)) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    right = *(const uint32_t*)instance.data == upper + 1 && *(const double*)t.data == 9;
  }
  kerf_assembly_destroy(assembly);
  return right;
}

// Returns whether the answers were right. It calls `while_open`, if there is one, while kerf has
// threads running.
int use_kerf(void (*while_open)(void)) {
  const double soup[] = {0, 0, 1, 4, 0, 1, 0, 4, 1, 0, 0, 3, 4, 0, 3, 0, 4, 3};
  const float rays[] = {1, 1, 0, 0, 0, 1, 1, 1, 5, 0, 0, -1, 9, 9, 0, 0, 0, 1};
  kerf_context_options context_options = KERF_CONTEXT_OPTIONS;
  kerf_ray_options ray_options = KERF_RAY_OPTIONS;
  kerf_context* context = NULL;
  kerf_surface* mesh = NULL;
  kerf_results* results = NULL;
  kerf_pending* pending = NULL;
  const kerf_device_info* device = NULL;
  kerf_view triangle, t;
  kerf_error error;
  int right = 0;

  context_options.log_level = KERF_LOG_OFF;
  ray_options.with_point = 0;
  if (kerf_context_create(&context_options, &context, &error) ||
      kerf_context_device(context, &device, &error) ||
      kerf_mesh_create(context, kerf_view_of(soup, KERF_FLOAT64, 6, 3), kerf_no_view(), NULL, &mesh,
                       &error) ||
      kerf_results_create(context, KERF_MEMORY_HOST, &results, &error) ||
      kerf_cast_rays(mesh, KERF_CLOSEST_HITS, kerf_view_of(rays, KERF_FLOAT32, 3, 6), &ray_options,
                     results, &pending, &error) ||
      kerf_pending_wait(pending, &error) ||
      kerf_results_view(results, KERF_HIT_TRIANGLE, &triangle, &error) ||
      kerf_results_view(results, KERF_HIT_T, &t, &error)) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    const uint32_t* numbers = triangle.data;
    const float* distances = t.data;
    right = t.count == 3 && numbers[0] == 0 && distances[0] == 1 && numbers[1] == 1 &&
            distances[1] == 2 && numbers[2] == KERF_MISS;
    // An exception inside the library, in a program with no C++ of its own.
    right = right && kerf_mesh_update(mesh, kerf_view_of(soup, KERF_FLOAT64, 5, 3), NULL, &error) ==
                         KERF_INVALID_ARGUMENT;
    right = right && pick_in_assembly(context, results);
    printf("kerf %s from C, on %s: %s answers\n", kerf_version(), device->name,
           right ? "right" : "WRONG");
    if (while_open != NULL) while_open();
  }
  kerf_context_destroy(context);
  kerf_surface_destroy(mesh);
  kerf_results_destroy(results);
  return right;
}

#ifndef PLUGIN
int main(void) { return use_kerf(NULL) ? 0 : 1; }
#endif
