mixdown_layer(kernels USES mixdown_base)
target_link_libraries(mixdown_kernels PRIVATE mixdown_platform)
# Headers only: target.cpp says why.
target_link_libraries(mixdown_kernels PRIVATE mixdown_highway)

string(TOUPPER "scalar;${MIXDOWN_SIMD}" targets)
list(REMOVE_ITEM targets "")
list(TRANSFORM targets REPLACE AVX512 AVX3)
list(TRANSFORM targets PREPEND HWY_)
list(JOIN targets | targets)
target_compile_definitions(mixdown_kernels PRIVATE
    "HWY_DISABLED_TARGETS=~(${targets})"
    HWY_COMPILE_ALL_ATTAINABLE # Also those below the compiler's baseline, such as scalar on aarch64.
    HWY_BROKEN_EMU128=1) # Scalar has one lane under every compiler, not emulated vectors.

# A kernel file includes itself once for every SIMD target, so their unity file has to do the same.
set_target_properties(mixdown_kernels PROPERTIES UNITY_BUILD OFF)
if(CMAKE_UNITY_BUILD)
    get_target_property(includes mixdown_kernels SOURCES)
    set(plain ${CMAKE_CURRENT_SOURCE_DIR}/partition_twiddles.cpp ${CMAKE_CURRENT_SOURCE_DIR}/target.cpp)
    list(REMOVE_ITEM includes ${plain})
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
    set_target_properties(mixdown_kernels PROPERTIES SOURCES "${unity};${plain}")
endif()

if(MIXDOWN_SANITIZE MATCHES "address,undefined")
    # A check on each pointer and temporary of the unrolled loops takes too long to compile. Overruns are still caught.
    target_compile_options(mixdown_kernels PRIVATE
        -fno-sanitize=null,alignment,pointer-overflow,object-size -fno-sanitize-address-use-after-scope)
endif()
