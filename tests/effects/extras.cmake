# An independent meter to check ours against.
pkg_check_modules(ebur128 REQUIRED IMPORTED_TARGET libebur128)
target_link_libraries(test_effects PRIVATE mixdown_mastering PkgConfig::ebur128)
# The loops over samples are here.
set_source_files_properties(effects/desk.cpp effects/rig.cpp effects/gauges.cpp PROPERTIES COMPILE_OPTIONS -O2)
# For allocations.cpp.
target_link_options(test_effects PRIVATE LINKER:--wrap=_Znwm,--wrap=_ZnamSt11align_val_t)
