# A firmware that has its own start-up code, linker script and port, and adds Kiln's modules.
cmake_minimum_required(VERSION 3.21)
project(Firmware C)

find_package(Kiln REQUIRED)
add_executable(firmware main.c port.c start.c)
target_link_options(firmware PRIVATE -nostartfiles "-T${PROJECT_SOURCE_DIR}/memory.ld")
kiln_add_modules(firmware app)
