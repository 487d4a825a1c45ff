# The parsers' fuzz targets. The usual build replays their cases; `./dev fuzz` makes a build that fuzzes them.
option(BACKBURN_FUZZ "Build backburn-fuzz, which needs clang and -fsanitize=fuzzer-no-link in CMAKE_C_FLAGS" OFF)

file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz*.c)
add_executable(test_fuzz_cases tests/fuzz/replay.c ${fuzz_sources})
target_link_libraries(test_fuzz_cases PRIVATE backburn_cli)
set_target_properties(test_fuzz_cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
add_test(NAME test_fuzz_cases COMMAND test_fuzz_cases "${PROJECT_SOURCE_DIR}/tests/fuzz/cases")

if(BACKBURN_FUZZ)
  add_executable(backburn-fuzz tests/fuzz/libfuzzer.c ${fuzz_sources})
  target_link_libraries(backburn-fuzz PRIVATE backburn_cli)
  target_link_options(backburn-fuzz PRIVATE -fsanitize=fuzzer)
  # The kernels parse nothing, and take long to compile when they are instrumented.
  file(GLOB kernel_sources gpu/*/*.c)
  set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
  target_compile_options(backburn_core PRIVATE -Wno-pass-failed)  # instrumented loops cannot be vectorised
  # Clang objects to NULL + 0, which ends every loop over an empty list.
  foreach(library backburn_core backburn_library backburn_cli)
    target_compile_options(${library} PRIVATE -fno-sanitize=pointer-overflow)
  endforeach()
endif()
