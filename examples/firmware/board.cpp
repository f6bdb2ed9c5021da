// Start-up for any Cortex-M, and input and output through Arm's semihosting calls.

#include "board.hpp"

// From board.ld. It has no room for initialised data or static constructors: perdure needs neither.
extern uint32_t bss_begin[], bss_end[], stack_top[];

namespace {

enum class call : uintptr_t { open = 0x01, write_text = 0x04, read = 0x06, exit = 0x18 };

uintptr_t ask_host(call number, uintptr_t argument) {
  register uintptr_t r0 asm("r0") = static_cast<uintptr_t>(number);
  register uintptr_t r1 asm("r1") = argument;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

uintptr_t address(const void* place) { return reinterpret_cast<uintptr_t>(place); }

uintptr_t sensor_file;

void on_fault() {
  constexpr uintptr_t run_time_error = 0x20023;
  ask_host(call::exit, run_time_error);
}

}  // namespace

extern "C" void on_reset() {
#ifdef __ARM_FP
  *reinterpret_cast<volatile uint32_t*>(0xe000ed88) |= 0xf << 20;  // CPACR: switch the floating-point unit on
  asm volatile("dsb; isb");
#endif
  for (volatile uint32_t* word = bss_begin; word != +bss_end; ++word) *word = 0;

  static const char name[] = "samples.bin";
  constexpr uintptr_t read_binary = 1;
  const uintptr_t request[] = {address(name), read_binary, sizeof name - 1};
  sensor_file = ask_host(call::open, address(request));
  if (sensor_file == static_cast<uintptr_t>(-1)) on_fault();

  run();
  constexpr uintptr_t application_exit = 0x20026;
  ask_host(call::exit, application_exit);
}

struct vector_table {
  uint32_t* stack;
  void (*reset)();
  void (*non_maskable_interrupt)();
  void (*hard_fault)();
};

__attribute__((section(".vectors"), used)) const vector_table vectors = {stack_top, on_reset, on_fault, on_fault};

bool board::read_sensor(void* sample, size_t bytes) {
  const uintptr_t request[] = {sensor_file, address(sample), bytes};
  return ask_host(call::read, address(request)) == 0;
}

void board::print(const char* text) { ask_host(call::write_text, address(text)); }

void board::print(uint32_t number) {
  char digits[11];
  char* first = digits + sizeof digits - 1;
  *first = '\0';
  do {
    *--first = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  print(first);
}
