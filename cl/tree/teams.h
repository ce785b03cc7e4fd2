// Queries in teams of close neighbours, over two launches. The first answers each team's leader.
// The others then try the leader's primitive before the root, which spares them much of the search.
// See MeshView::traverse_in_teams().
#pragma once

#include "common.h"

// `team` is a power of two, or 0 for a single launch without teams.
#define TEAM_PARAMETERS const uint team, const uint leads
#define TEAM_ARGUMENTS team, leads

// The query's place in its schedule.
INLINE uint place_of_turn(TEAM_PARAMETERS, const uint turn) {
  return team == 0 ? turn : leads ? team * turn : turn + turn / (team - 1) + 1;
}

INLINE bool has_leader(TEAM_PARAMETERS) { return team != 0 && !leads; }

INLINE uint place_of_leader(TEAM_PARAMETERS, const uint turn) { return turn / (team - 1) * team; }
