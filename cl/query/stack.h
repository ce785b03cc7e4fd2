// A work-item's stack for walking a tree. The including file defines the type Waiting.
//
// Its bottom is in local memory, and only the rarely used rest in private memory: on a GPU, lanes
// at different depths would reach that through a cache line each.
#pragma once

#include "tree/node.h"

// Measured on an H100. Other GPUs have less local memory for each work-item.
#define LOCAL_STACK (DEVICE_CPU ? 0 : DEVICE_NVIDIA ? 24 : 12)

typedef struct {
  local Waiting* bottom;  // Entry k is at k * GROUP_SIZE.
  Waiting* rest;
  int size;
} Stack;

// For the outermost scope of a kernel whose groups are at most GROUP_SIZE.
#define DECLARE_STACK(name)                                   \
  local Waiting name##_bottoms[LOCAL_STACK * GROUP_SIZE + 1]; \
  Waiting name##_rest[STACK_SIZE - LOCAL_STACK];              \
  Stack name = {name##_bottoms + (LOCAL_STACK ? get_local_id(0) : 0), name##_rest, 0}

INLINE void stack_push(Stack* stack, const Waiting waiting) {
  if (stack->size < LOCAL_STACK) {
    stack->bottom[stack->size * GROUP_SIZE] = waiting;
  } else {
    stack->rest[stack->size - LOCAL_STACK] = waiting;
  }
  ++stack->size;
}

INLINE Waiting stack_pop(Stack* stack) {
  if (--stack->size < LOCAL_STACK) return stack->bottom[stack->size * GROUP_SIZE];
  return stack->rest[stack->size - LOCAL_STACK];
}
