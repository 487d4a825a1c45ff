# The CUDA back end: every *_kernels.h again, through nvcc. The runtime is linked statically, so the program
# still starts on a machine with no driver.
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc: building without the CUDA back end")
  return()
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)  # the driver compiles the first for any card since 2018
endif()
enable_language(CUDA)

# A file for each folder, so that their names need not differ.
foreach(folder backend air front coupled landscape)
  file(GLOB kernel_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" gpu/${folder}/*_kernels.h)
  list(TRANSFORM kernel_headers REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN kernel_headers "" includes)
  file(CONFIGURE OUTPUT generated/${folder}_kernels.cu CONTENT "@includes@" @ONLY)
  list(APPEND kernel_sources "${PROJECT_BINARY_DIR}/generated/${folder}_kernels.cu")
endforeach()

target_sources(backburn_core PRIVATE gpu/backend/cuda.cu ${kernel_sources})
set_target_properties(backburn_core PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
target_compile_definitions(backburn_core PRIVATE BACKBURN_WITH_CUDA)
target_compile_options(backburn_core PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--Werror=all-warnings>")

list(FILTER kernel_sources EXCLUDE REGEX landscape_kernels)
add_test(NAME no_spills COMMAND "${PROJECT_SOURCE_DIR}/tests/no_spills.sh" "${CMAKE_CUDA_COMPILER}" ${kernel_sources})
