#pragma once

#include <stdint.h>

// The code under measurement, in a file of its own so that none of it can be moved out of the timed call.

/// Takes one sample.
extern "C" void push_sample(const int16_t (&sample)[2]);

/// The distance from the reference, or the monitor's score.
extern "C" uint32_t read_result();
