# Each test_NAME.c is a cmocka program. test_NAME.py, if there is one, is frozen into it, and the
# modules of test_NAME/manifest.py are linked with it.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_custom_target(api_tests)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
file(GLOB extras CONFIGURE_DEPENDS test_*.py test_*/manifest.py)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(stem "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    add_program(${name} "${source}")
    target_link_libraries(${name} PRIVATE "${CMOCKA_LIBRARY}")
    if("${stem}.py" IN_LIST extras)
        freeze_into(${name} "${CMAKE_CURRENT_SOURCE_DIR}" "${stem}.py")
    endif()
    if("${stem}/manifest.py" IN_LIST extras)
        kiln_add_modules(${name} "${stem}")
    endif()
    add_dependencies(api_tests ${name})
endforeach()

set(machine "${KILN_HOME}/modules/machine")
foreach(name test_pins test_buses)
    target_include_directories(${name} PRIVATE "${machine}" "${KILN_HOME}/chips/simulated")
endforeach()
target_include_directories(test_pin_driver PRIVATE "${machine}")
target_sources(test_pin_driver PRIVATE "${KILN_HOME}/chips/hosted/interrupts.c")
foreach(name machine memory pin pin_handlers pin_irq timer)
    target_sources(test_pin_driver PRIVATE "${machine}/${name}.c")
endforeach()
target_include_directories(test_imx PRIVATE "${machine}" "${KILN_HOME}/chips/imx"
    "${KILN_HOME}/ports/bare-metal")
target_sources(test_imx PRIVATE "${KILN_HOME}/chips/imx/gpio.c")
