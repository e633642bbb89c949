find_package(hwy REQUIRED)

mixdown_layer(kernels USES mixdown_base)
target_link_libraries(mixdown_kernels PRIVATE hwy::hwy)
# Each file includes itself once for every SIMD target.
set_target_properties(mixdown_kernels PROPERTIES UNITY_BUILD OFF)
# Without this Highway leaves out the targets below the compiler's baseline, such as scalar on aarch64.
target_compile_definitions(mixdown_kernels PRIVATE HWY_COMPILE_ALL_ATTAINABLE)
