# Headers only: target.cpp says why.
pkg_check_modules(hwy REQUIRED libhwy>=1.0)

mixdown_layer(kernels USES mixdown_base)
target_include_directories(mixdown_kernels SYSTEM PRIVATE ${hwy_INCLUDE_DIRS})

string(TOUPPER "emu128;scalar;${MIXDOWN_SIMD}" targets)
list(TRANSFORM targets REPLACE AVX512 AVX3)
list(TRANSFORM targets PREPEND HWY_)
list(JOIN targets | targets)
# Without the first, Highway leaves out the targets below the compiler's baseline, such as scalar on aarch64.
target_compile_definitions(mixdown_kernels PRIVATE HWY_COMPILE_ALL_ATTAINABLE "HWY_DISABLED_TARGETS=~(${targets})")

# A kernel file includes itself once for every SIMD target, so their unity file has to do the same.
set_target_properties(mixdown_kernels PROPERTIES UNITY_BUILD OFF)
if(CMAKE_UNITY_BUILD)
    get_target_property(includes mixdown_kernels SOURCES)
    list(FILTER includes EXCLUDE REGEX "/target.cpp$")
    list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"")
    list(JOIN includes "\n" includes)
    set(unity ${CMAKE_CURRENT_BINARY_DIR}/unity.cpp)
    file(CONFIGURE OUTPUT ${unity} CONTENT [[
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "@unity@"
#include <hwy/foreach_target.h>
@includes@
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "@unity@"
]] @ONLY)
    set_target_properties(mixdown_kernels PROPERTIES SOURCES "${unity};${CMAKE_CURRENT_SOURCE_DIR}/target.cpp")
endif()
