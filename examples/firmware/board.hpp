#pragma once

// What the example needs of a board. Under QEMU, a file stands in for the sensor and the terminal for a serial port.

#include <stddef.h>
#include <stdint.h>

/// The program, which start-up calls.
void run();

namespace board {

/// Fills a sample with the next bytes of samples.bin. False at the end of the file.
bool read_sensor(void* sample, size_t bytes);

void print(const char* text);
void print(uint32_t number);

}  // namespace board
