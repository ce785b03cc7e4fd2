#pragma once

#include <XSControl_WorkSession.hxx>
#include <string>
#include <vector>

#include "io/step_module.hpp"

// Open CASCADE reads on past most faults, and leaves out what they touch or crashes on it.
namespace kerf::step {

/// A message of its parser, without the ornaments.
std::string plain_cause(std::string message);

/// Before the transfer. Refuses broken records of shapes, and an assembly that contains itself or
/// is beyond the limits. Adds a remark on any other damage.
void check_records(const Handle(XSControl_WorkSession) & session,
                   const detail::StepRequest& request, std::vector<std::string>& remarks);

/// After the transfer. Adds a remark if faces, bodies or instances gave no shape.
void note_lost_shapes(const Handle(XSControl_WorkSession) & session,
                      std::vector<std::string>& remarks);

}  // namespace kerf::step
