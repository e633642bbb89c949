# How a self-contained package is linked, and what `cmake --install` lays out for tools/package to archive.
include(Cache)
include(Notices)

set(packaging ${PROJECT_SOURCE_DIR}/tools/packaging)
set(bindings ${PROJECT_SOURCE_DIR}/src/bindings)
set(licence_expression "MIT AND LGPL-2.1-only AND BSD-3-Clause AND Apache-2.0 AND BSL-1.0")
file(WRITE ${PROJECT_BINARY_DIR}/version ${PROJECT_VERSION})
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")

if(MIXDOWN_PACKAGE STREQUAL npm)
    set(home .)
    set(licenses licenses)
    # Node's engine is the program with the C interface added. A browser's has only the interface.
    add_executable(browser_engine ${PROJECT_BINARY_DIR}/nothing.cpp)
    set_target_properties(mixdown PROPERTIES OUTPUT_NAME node-engine)
    set_target_properties(browser_engine PROPERTIES OUTPUT_NAME browser-engine)
    set(exported _malloc,_free,_mixdown_job_new,_mixdown_job_free,_mixdown_job_run,_mixdown_job_samples)
    set(runtime FS,wasmMemory,addFunction,removeFunction,UTF8ToString)
    foreach(engine IN ITEMS mixdown browser_engine)
        target_link_libraries(${engine} PRIVATE mixdown_bindings_c)
        # This Emscripten's optimiser fails at -O2, and the compiler has done the work that counts.
        target_link_options(${engine} PRIVATE -O1 -Wl,--strip-all -Wno-pthreads-mem-growth -sASSERTIONS=0
            -sEXPORT_ES6 -sMODULARIZE -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4gb -sSTACK_SIZE=2mb -sALLOW_TABLE_GROWTH
            -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM)
        install(FILES $<TARGET_FILE:${engine}> $<TARGET_FILE_DIR:${engine}>/$<TARGET_FILE_BASE_NAME:${engine}>.wasm
            DESTINATION .)
    endforeach()
    target_link_options(mixdown PRIVATE -sENVIRONMENT=node -sNODERAWFS -sINVOKE_RUN=0
        -sEXPORTED_FUNCTIONS=_main,${exported} -sEXPORTED_RUNTIME_METHODS=${runtime},callMain,ENV)
    target_link_options(browser_engine PRIVATE -sENVIRONMENT=web,worker --no-entry -lworkerfs.js
        -sPTHREAD_POOL_SIZE=Module.spareThreads -sPTHREAD_POOL_SIZE_STRICT=2
        -sEXPORTED_FUNCTIONS=${exported} -sEXPORTED_RUNTIME_METHODS=${runtime},WORKERFS)
    install(DIRECTORY ${bindings}/js/ DESTINATION . USE_SOURCE_PERMISSIONS
        FILES_MATCHING PATTERN *.js PATTERN index.d.ts)
    configure_file(${packaging}/package.json.in package.json @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/package.json DESTINATION .)
elseif(MIXDOWN_PACKAGE STREQUAL wheel)
    set(home mixdown)
    set(information mixdown-${PROJECT_VERSION}.dist-info)
    set(licenses ${information}/licenses)
    add_library(mixdown-engine MODULE ${PROJECT_BINARY_DIR}/nothing.cpp)
    target_link_libraries(mixdown-engine PRIVATE -Wl,--whole-archive mixdown_bindings_c -Wl,--no-whole-archive)
    # The host may have a C++ library, a libsndfile and a libFLAC of its own.
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: mixdown_job_*; local: *; };")
    target_link_options(mixdown-engine PRIVATE -s -Wl,--version-script,${PROJECT_BINARY_DIR}/exports.map)
    install(TARGETS mixdown-engine DESTINATION mixdown)
    install(TARGETS mixdown DESTINATION mixdown-${PROJECT_VERSION}.data/scripts)
    install(DIRECTORY ${bindings}/python/mixdown DESTINATION . PATTERN __pycache__ EXCLUDE)
    foreach(name IN ITEMS METADATA WHEEL)
        configure_file(${packaging}/${name}.in ${name} @ONLY)
        install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${information})
    endforeach()
else()
    set(home .)
    set(licenses licenses)
    install(TARGETS mixdown DESTINATION .)
endif()

if(NOT EMSCRIPTEN)
    target_link_options(mixdown PRIVATE -s)
endif()
if(WIN32)
    # The stack is as large as on Linux, and no time stamp makes one build differ from the next.
    target_link_options(mixdown PRIVATE -static LINKER:--stack,0x800000,--no-insert-timestamp)
    set_property(GLOBAL APPEND PROPERTY MIXDOWN_NOTICES ${bundled}/rtaudio/LICENSE=rtaudio)
endif()

install(FILES README.md DESTINATION ${home})
install(DIRECTORY docs DESTINATION ${home})
install(FILES ${packaging}/licenses.md DESTINATION ${licenses} RENAME README.md)
mixdown_install_notices(${licenses} LICENSE=mixdown /usr/share/common-licenses/LGPL-2.1=LGPL-2.1
    /usr/share/common-licenses/Apache-2.0=Apache-2.0 ${bundled}/flac/COPYING.Xiph=libFLAC ${bundled}/libmd/COPYING=libmd
    ${bundled}/libogg/COPYING=libogg ${bundled}/libsndfile/debian/copyright=libsndfile ${MIXDOWN_RUNTIME_NOTICES})

# The LGPL asks for the libraries' source, and for the means to link the program again. tools/package adds our own.
file(GLOB lesser_sources ${bundled}/libsndfile_* ${mixdown_cache}/mpg123-*.tar.bz2 ${mixdown_cache}/lame-*.tar.gz)
install(FILES ${lesser_sources} DESTINATION ${licenses}/source)
