// What every kernel file includes first: the arithmetic rules and the launcher's conventions.
#pragma once

// Every device must round alike, so a product is fused only where the source says fma.
#pragma OPENCL FP_CONTRACT OFF
