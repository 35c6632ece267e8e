# The executables that tests/run.py runs. It builds this folder once for each configuration.

kiln_find_generator(generator)

# Freezes Python files into `target`, as modules named by their paths below `root`.
function(freeze_into target root)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}.frozen.c")
    add_custom_command(OUTPUT "${output}" DEPENDS "${generator}" ${ARGN} VERBATIM
        COMMAND "${generator}" freeze -o "${output}" --root "${root}" ${ARGN})
    # It is all data, which an optimiser would only take longer over.
    set_source_files_properties("${output}" PROPERTIES COMPILE_OPTIONS "-O0;-g0")
    target_sources(${target} PRIVATE "${output}")
endfunction()

function(add_program target)
    add_executable(${target} ${ARGN})
    _kiln_compile_options(${target} STRICT)
    target_link_libraries(${target} PRIVATE kiln::kiln)
endfunction()

add_subdirectory(api)
add_subdirectory(frozen)
add_subdirectory(examples)
