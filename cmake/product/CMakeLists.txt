# The project that `kiln build` configures. The command has run the generator already, so that
# faults in a product are reported in its own words and an edit seldom needs a new configuration.
cmake_minimum_required(VERSION 3.21)
project(KilnProduct LANGUAGES C)

find_package(Kiln CONFIG REQUIRED)
set(KILN_PLAN "${PRODUCT_PLAN}")
kiln_add_app(product "${PRODUCT_FOLDER}" ${PRODUCT_OPTIONS})
target_link_options(product PRIVATE LINKER:-Map=product.map)
# At a fixed address nothing is relocated: the start is twice as quick, and ROM is shared.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_EXE_LINKER_FLAGS MATCHES "-pie")
    target_link_options(product PRIVATE -no-pie)
endif()
