#pragma once

// The whole of kerf::io. A file that cannot be read, understood or written is a kerf::Error with
// ErrorCode::file, whose message names the file, the line or offset, and the cause.

#include "kerf/error.hpp"
#include "kerf/io/assembly_data.hpp"
#include "kerf/io/grid_writer.hpp"
#include "kerf/io/height_map.hpp"
#include "kerf/io/mesh_data.hpp"
#include "kerf/io/output_file.hpp"
#include "kerf/io/rows.hpp"
#include "kerf/io/table_reader.hpp"
#include "kerf/io/table_writer.hpp"
