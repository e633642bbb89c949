# Where sources and toolchains are kept between builds. tools/shell/toolchains.sh uses the same folder.
if(DEFINED ENV{XDG_CACHE_HOME})
    set(mixdown_cache $ENV{XDG_CACHE_HOME}/mixdown)
else()
    set(mixdown_cache $ENV{HOME}/.cache/mixdown)
endif()
