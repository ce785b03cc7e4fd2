// usage: plugin_host PLUGIN
//
// Loads, uses and unloads a plug-in that links kerf, twice. This program links neither kerf nor
// OpenCL. It reads /proc, and so is for Linux.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(int holds, const char* otherwise) {
  if (holds) return;
  fprintf(stderr, "plugin_host: %s\n", otherwise);
  exit(1);
}

// What follows `key` on the first line of a file that has it, or null.
static const char* find_in(const char* path, const char* key) {
  static char line[8192];
  const char* found = NULL;
  FILE* file = fopen(path, "r");
  require(file != NULL, "cannot read /proc");
  while (found == NULL && fgets(line, sizeof line, file) != NULL) found = strstr(line, key);
  fclose(file);
  return found != NULL ? found + strlen(key) : NULL;
}

static int kerf_is_mapped(void) { return find_in("/proc/self/maps", "/libkerf.so") != NULL; }

// A thread that has been joined may be counted for a moment longer.
static int thread_count(void) {
  const struct timespec moment = {0, 200000000};
  nanosleep(&moment, NULL);
  return atoi(find_in("/proc/self/status", "Threads:"));
}

static int threads_while_open;

static void note_threads(void) { threads_while_open = thread_count(); }

int main(int argc, char** argv) {
  int threads_left[2];
  require(argc == 2, "usage: plugin_host PLUGIN");
  for (int round = 0; round < 2; ++round) {
    int (*use_kerf)(void (*)(void));
    void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (plugin == NULL) require(0, dlerror());
    *(void**)&use_kerf = dlsym(plugin, "use_kerf");
    require(use_kerf != NULL && use_kerf(note_threads), "the plug-in did not work");
    require(kerf_is_mapped(), "kerf is not among the mapped files");
    require(dlclose(plugin) == 0 && !kerf_is_mapped(), "kerf was not unloaded");
    threads_left[round] = thread_count();
    printf("unloaded; %d threads before, %d after\n", threads_while_open, threads_left[round]);
    require(threads_left[round] < threads_while_open, "kerf's threads did not end");
  }
  // The driver stays loaded, and keeps the threads that it started in the first round.
  require(threads_left[1] <= threads_left[0], "each round leaves threads behind");
  return 0;
}
