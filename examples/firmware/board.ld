/* Fits both of QEMU's boards: the micro:bit (Cortex-M0) and the MPS2 AN386 (Cortex-M4F). */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(on_reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  .ARM.exidx : { *(.ARM.exidx*) } > flash
  .data : { *(.data*) KEEP(*(.init_array*)) } > ram
  .bss (NOLOAD) : ALIGN(4) { bss_begin = .; *(.bss*) . = ALIGN(4); bss_end = .; } > ram
  stack_top = ORIGIN(ram) + LENGTH(ram);
}

ASSERT(SIZEOF(.data) == 0, "this start-up code runs no constructors and copies no initialised data")
