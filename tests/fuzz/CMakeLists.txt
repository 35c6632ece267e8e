add_program(fuzz fuzz.c)
kiln_add_modules(fuzz "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(fuzz.c PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
