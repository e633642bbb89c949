# The system's libraries, under the names that the layers use.
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(MIXDOWN_UTF8CPP utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
pkg_check_modules(hwy REQUIRED libhwy>=1.0)
pkg_check_modules(ogg REQUIRED IMPORTED_TARGET ogg)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET sndfile flac)
# We use SHA-256 alone, and loading the whole shared library would cost every run a millisecond.
find_library(MIXDOWN_LIBCRYPTO NAMES libcrypto.a crypto REQUIRED)

add_library(mixdown_ogg ALIAS PkgConfig::ogg)
add_library(mixdown_codec_libraries INTERFACE)
target_link_libraries(mixdown_codec_libraries INTERFACE PkgConfig::codecs mixdown_ogg)
add_library(mixdown_sha256 INTERFACE)
target_link_libraries(mixdown_sha256 INTERFACE ${MIXDOWN_LIBCRYPTO})
