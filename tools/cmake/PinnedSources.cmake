# The libraries that we compile ourselves. docs/building.md says how to update one.
#
# Each has its release, its maker's address and SHA-256, and its place in the pool of a Debian mirror. Where Debian has
# repacked it, a second SHA-256 follows.
set(pinned_libvorbis libvorbis-1.3.7 https://downloads.xiph.org/releases/vorbis/libvorbis-1.3.7.tar.gz
    0e982409a9c3fc82ee06e08205b1355e5c6aa4c36bca58146ef399621b0ce5ab libv/libvorbis/libvorbis_1.3.7.orig.tar.gz)
set(pinned_opus opus-1.3.1 https://downloads.xiph.org/releases/opus/opus-1.3.1.tar.gz
    65b58e1e25b2a114157014736a3d9dfeaad8d41be1c8179866f144a2fb44ff9d o/opus/opus_1.3.1.orig.tar.gz)
set(pinned_mpg123 mpg123-1.32.10 https://www.mpg123.de/download/mpg123-1.32.10.tar.bz2
    87b2c17fe0c979d3ef38eeceff6362b35b28ac8589fbf1854b5be75c9ab6557c m/mpg123/mpg123_1.32.10.orig.tar.xz
    98867a796fa1eeb161847d211734d585ff61c56712fbc333de416fea7b59de29)
set(pinned_lame lame-3.100 https://downloads.sourceforge.net/project/lame/lame/3.100/lame-3.100.tar.gz
    ddfe36cab873794038ae2c1210557ad34857a4b6bdc515785d1da9e175b1da1e l/lame/lame_3.100.orig.tar.gz)

# Only for Bundled.cmake.
set(pinned_libsndfile libsndfile-1.2.2 https://github.com/libsndfile/libsndfile/archive/refs/tags/1.2.2.tar.gz
    ffe12ef8add3eaca876f04087734e6e8e029350082f3251f565fa9da55b52121 libs/libsndfile/libsndfile_1.2.2.orig.tar.gz)
set(pinned_flac flac-1.4.2 https://downloads.xiph.org/releases/flac/flac-1.4.2.tar.xz
    e322d58a1f48d23d9dd38f432672865f6f79e73a6f9cc5a5f57fcaa83eb5a8e4 f/flac/flac_1.4.2+ds.orig.tar.xz
    47274ac8fcb1f0e6caa91d29f943925d7a40c0a3f6357c3275773bdb1ee46638)
set(pinned_libogg libogg-1.3.5 https://downloads.xiph.org/releases/ogg/libogg-1.3.5.tar.xz
    c4d91be36fc8e54deae7575241e03f4211eb102afb3fc0775fbbc1b740016705 libo/libogg/libogg_1.3.5.orig.tar.xz)
set(pinned_libmd libmd-1.0.4 https://archive.hadrons.org/software/libmd/libmd-1.0.4.tar.xz
    f51c921042e34beddeded4b75557656559cf5b1f2448033b4c1eec11c07e530f libm/libmd/libmd_1.0.4.orig.tar.xz)
set(pinned_rtaudio rtaudio-5.2.0 https://github.com/thestk/rtaudio/archive/refs/tags/5.2.0.tar.gz
    a8d9c738addffd485c3f0bab14cbba72600267e3113f274398c67829bbb49332 r/rtaudio/rtaudio_5.2.0~ds1.orig.tar.xz
    a18ab2e3a7bcc4755709ad3b86bf85cc829e5ad65fe59d6d4e8bcce2a7d669ef)
set(pinned_cli11 CLI11-2.1.2 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
    26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb c/cli11/cli11_2.1.2+ds.orig.tar.xz
    8143d20b688e98ccce8e24562d3b68e5f47c12e896c42c7ca8553dbde5bed55d)
set(pinned_fast_float fast_float-8.0.0 https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.0.tar.gz
    f312f2dc34c61e665f4b132c0307d6f70ad9420185fa831911bc24408acf625d f/fast-float/fast-float_8.0.0.orig.tar.gz)
set(pinned_fmt fmt-9.1.0 https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
    5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2 f/fmtlib/fmtlib_9.1.0+ds1.orig.tar.gz
    84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583)
set(pinned_highway highway-1.2.0 https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
    7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343 h/highway/highway_1.2.0.orig.tar.gz)
set(pinned_json json-3.11.2 https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
    d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273 n/nlohmann-json3/nlohmann-json3_3.11.2.orig.tar.gz)
set(pinned_utfcpp utfcpp-4.0.5 https://github.com/nemtrif/utfcpp/archive/refs/tags/v4.0.5.tar.gz
    ffc668a310e77607d393f3c18b32715f223da1eac4c4d6e0579a11df8e6b59cf u/utfcpp/utfcpp_4.0.5.orig.tar.gz)
