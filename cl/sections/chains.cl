// Puts a section's segments in order, by list ranking: short runs are walked, and then the runs are
// ranked by pointer jumping (after Reid-Miller 1994).
#include "sections/cut.h"
#include "sections/steps.h"

#define STEP_PARAMETERS                                               \
  global const Cut *restrict cuts, global const Step *restrict steps, \
      global const uint *restrict ends, const uint cut_count
#define STEP_ARGUMENTS cuts, steps, ends, cut_count

// A loop's leader has its least key. That of an open chain is its number alone. A segment without
// length comes after all others, so that a closed loop's last point differs from its first.
#define FOLLOWS 0x40000000u
#define NO_LENGTH 0x80000000u

INLINE uint key_of(global const Cut* cuts, const uint cut, const Step step, const uint plane) {
  const bool is_tip = (step.middle & HAS_TIP) != 0 && plane < cuts[cut].tip_end;
  return (step.base + plane) | FOLLOWS | (is_tip ? NO_LENGTH : 0);
}

// `previous` starts as all MISS, and `walked` has a zero for each segment.
kernel void walk_runs(RANGE, STEP_PARAMETERS, global const uint* restrict run_ends,
                      global Run* restrict runs, global uint* restrict previous,
                      global uchar* restrict walked) {
  FOR_EACH_ITEM (i) {
    uint cut = holder_of(run_ends, cut_count, i);
    Step step = steps[cut];
    const uint plane = ends[cut] - (run_ends[cut] - i) - step.base;
    Run run = {cut, plane, 0, MISS, 0, MISS, MISS};
    do {
      walked[step.base + plane] = 1;
      const uint key = key_of(cuts, cut, step, plane);
      run.to_least = key < run.least ? run.length : run.to_least;
      run.least = min(run.least, key);
      ++run.length;
      cut = next_cut(step, plane);
      if (cut != MISS) step = steps[cut];
    } while (cut != MISS && (step.middle & STARTS_RUN) == 0);
    if (cut != MISS) {
      run.next = run_ends[cut] - (ends[cut] - (step.base + plane));
      previous[run.next] = i;
    }
    runs[i] = run;
  }
}

kernel void open_windows(RANGE, global const Step* restrict steps, global const Run* restrict runs,
                         global const uint* restrict previous, global Window* restrict windows) {
  FOR_EACH_ITEM (i) {
    const Run run = runs[i];
    Window window = {previous[i], run.length, run.least, i, run.length - run.to_least};
    if (window.back == MISS) {
      window.least = steps[run.cut].base + run.plane;
      window.since = run.length;
    }
    windows[i] = window;
  }
}

// Makes each window four times as long. One that meets its least key again has gone round its loop.
kernel void widen_windows(RANGE, global const Window* restrict windows,
                          global Window* restrict wider) {
  FOR_EACH_ITEM (i) {
    Window window = windows[i];
    for (uint k = 0; k < 3 && window.back != MISS; ++k) {
      const Window before = windows[window.back];
      window.back = before.least != window.least ? before.back : MISS;
      if (before.least < window.least) {
        window.least = before.least;
        window.run = before.run;
        window.since = before.since + window.length;
      }
      window.length += before.length;
    }
    wider[i] = window;
  }
}

// The chains come in any order. Those beyond `room` are only counted.
#define CHAIN_PARAMETERS global Chain *restrict chains, global uint *chain_count, const uint room
#define CHAIN_ARGUMENTS chains, chain_count, room

INLINE uint add_chain(STEP_PARAMETERS, CHAIN_PARAMETERS, const uint key, const uint length,
                      const uint kind) {
  const uint segment = key & (FOLLOWS - 1);
  const uint cut = holder_of(ends, cut_count, segment);
  const Chain chain = {
      cut, segment - steps[cut].base, cuts[cut].number, cuts[cut].placement, length, kind};
  const uint at = atomic_inc(chain_count);
  if (at < room) chains[at] = chain;
  return at;
}

// The last run of an open chain knows its length, and so does the one before a loop's leader.
kernel void list_chains(RANGE, STEP_PARAMETERS, CHAIN_PARAMETERS, global Run* runs,
                        global const Window* restrict windows) {
  FOR_EACH_ITEM (i) {
    const Window window = windows[i];
    const uint next = runs[i].next;
    if (next != MISS && next != window.run) continue;
    const uint length = window.since + (next != MISS ? runs[next].to_least : 0);
    runs[window.run].loop = add_chain(STEP_ARGUMENTS, CHAIN_ARGUMENTS, window.least, length,
                                      next != MISS ? CLOSED : OPEN);
  }
}

// The segments that no run has walked are in short loops. Each goes round until it meets a lesser
// key, which the leader never does.
kernel void list_short_loops(RANGE, STEP_PARAMETERS, CHAIN_PARAMETERS,
                             global const uchar* restrict walked) {
  FOR_EACH_ITEM (i) {
    if (walked[i]) continue;
    uint cut = holder_of(ends, cut_count, i);
    Step step = steps[cut];
    const uint plane = (uint)i - step.base;
    const uint own = key_of(cuts, cut, step, plane);
    uint length = 0;
    uint key = MISS;
    for (; key > own; ++length) {
      cut = next_cut(step, plane);
      step = steps[cut];
      key = key_of(cuts, cut, step, plane);
    }
    if (key == own) add_chain(STEP_ARGUMENTS, CHAIN_ARGUMENTS, own, length, CLOSED_WITHOUT_RUN);
  }
}
