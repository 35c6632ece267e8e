/* For QEMU's mps2-an385. Only the three kiln_ sections are there for Kiln. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
    kiln_modules : { KEEP(*(kiln_modules)) } > FLASH
    kiln_records : { KEEP(*(kiln_records)) } > FLASH
    kiln_symbols : { KEEP(*(kiln_symbols)) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .data : ALIGN(8) { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
    data_source = LOADADDR(.data);
    .tbss : ALIGN(8) { *(.tbss .tbss.*) } > RAM /* the C library's errno */
    thread_data = ADDR(.tbss);
    __arm32_tls_tcb_offset = 8;
    .bss (NOLOAD) : { . += SIZEOF(.tbss) + 8; *(.bss .bss.* COMMON) bss_end = .; } > RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
