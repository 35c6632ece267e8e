# The runtime on a Cortex-M3, with its compiler and without, laid out for QEMU's mps2-an385.

add_custom_target(firmware)
foreach(image with_compiler without_compiler)
    add_program(${image} ${image}.c port.c)
    target_link_options(${image} PRIVATE --oslib=semihost --crt0=hosted -Tpicolibc.ld
        LINKER:--defsym=__flash=0,--defsym=__flash_size=4M
        LINKER:--defsym=__ram=0x20000000,--defsym=__ram_size=4M,--defsym=__stack_size=16K)
    freeze_into(${image} "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/program.py")
    add_dependencies(firmware ${image})
endforeach()
