include(Vorbis)
find_package(fmt REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL sndfile flac opus libmpg123)
# We use SHA-256 alone, and loading the whole shared library would cost every run a millisecond.
find_library(MIXDOWN_LIBCRYPTO NAMES libcrypto.a crypto REQUIRED)

mixdown_layer(audio USES mixdown_mixer)
mixdown_add_vorbis(mixdown_audio ${CMAKE_CURRENT_SOURCE_DIR}/vorbis_prelude.h)
target_link_libraries(mixdown_audio PRIVATE PkgConfig::codecs ${MIXDOWN_LIBCRYPTO} fmt::fmt-header-only Threads::Threads)
target_compile_definitions(mixdown_audio PRIVATE MIXDOWN_MPG123_VERSION="${codecs_libmpg123_VERSION}")
