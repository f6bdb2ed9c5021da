// The running mean landscape of windows that start HOP samples apart.

#include <perdure/embedded.hpp>

#include "mode.hpp"

static perdure::embedded::barcode_stream<2, 32, HOP> windows;
static perdure::embedded::mean_landscape<100, 2> landscape;
static const uint16_t reference[100] = {0, 2, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1};

void push_sample(const int16_t (&sample)[2]) { windows.push(sample, landscape); }

uint32_t read_result() { return landscape.distance_to(reference); }
