// Fills, and copies whose source or target has a stride.
#include "common.h"

kernel void fill_words(RANGE, global uint* words, const uint word) {
  FOR_EACH_ITEM (i) words[i] = word;
}

// The range counts the words or bytes of all items; an item has `width` of them.
kernel void copy_words(RANGE, SPAN(const uint, from), SPAN(uint, to), const uint width) {
  FOR_EACH_ITEM (i) ITEM(to, i / width)[i % width] = ITEM(from, i / width)[i % width];
}

kernel void copy_bytes(RANGE, SPAN(const uchar, from), SPAN(uchar, to), const uint width) {
  FOR_EACH_ITEM (i) ITEM(to, i / width)[i % width] = ITEM(from, i / width)[i % width];
}
