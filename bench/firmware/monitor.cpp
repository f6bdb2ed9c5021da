// The whole monitor, with a reference that was trained with the default options and keeps nearly every sample.

#include <perdure/embedded.hpp>

#include "mode.hpp"
#include "pump_reference.hpp"

static perdure::embedded::monitor<pump_reference> monitor;
static perdure::embedded::verdict latest;

void push_sample(const int16_t (&sample)[2]) {
  const perdure::embedded::verdict result = monitor.push(sample);
  if (result != perdure::embedded::verdict::pending) latest = result;
}

uint32_t read_result() { return monitor.score() + static_cast<uint32_t>(latest); }
