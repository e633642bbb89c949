# The npm package. Each of its two engines is one module that holds a worker's script and its WebAssembly as text, so that
# a bundler has no file to find and nothing to change in them.
set(sources ${PROJECT_SOURCE_DIR}/src/bindings/js)
find_program(MIXDOWN_ESBUILD esbuild HINTS ${mixdown_cache}/emscripten/bin REQUIRED)
find_program(MIXDOWN_PYTHON python3 HINTS ${mixdown_cache}/emscripten/bin REQUIRED)
find_program(MIXDOWN_NODE node HINTS ${mixdown_cache}/emscripten/bin REQUIRED)
file(GLOB modules CONFIGURE_DEPENDS ${sources}/*.js)
set(made ${PROJECT_BINARY_DIR}/package)

# Node's engine is the program with the C interface added. A browser's has only the interface.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_executable(browser_engine ${PROJECT_BINARY_DIR}/nothing.cpp)
set(exported _malloc,_free,_mixdown_job_new,_mixdown_job_free,_mixdown_job_run,_mixdown_job_samples)
set(runtime FS,wasmMemory,addFunction,removeFunction,UTF8ToString)

function(mixdown_add_engine target platform)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${platform}-runtime)
    target_link_libraries(${target} PRIVATE mixdown_bindings_c)
    # This Emscripten's optimiser fails at -O2, and the compiler has done the work that counts.
    target_link_options(${target} PRIVATE -O1 -Wl,--strip-all -Wno-pthreads-mem-growth -sASSERTIONS=0
        -sEXPORT_ES6 -sMODULARIZE -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4gb -sSTACK_SIZE=2mb -sALLOW_TABLE_GROWTH
        -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM ${ARGN})
    # The worker has no address of its own, and Emscripten wants one that is valid on every system.
    add_custom_command(OUTPUT ${made}/${platform}-engine.js VERBATIM
        COMMAND ${MIXDOWN_ESBUILD} ${sources}/${platform}-worker.js --bundle --minify --format=esm --log-level=warning
            --platform=${platform} --alias:${platform}-runtime=$<TARGET_FILE:${target}> --outfile=${platform}-worker.js
            --external:node:* "--define:import.meta.url=\"file:///C:/mixdown.js\""
        COMMAND ${MIXDOWN_PYTHON} ${packaging}/embed.py ${platform}-worker.js ${platform}-runtime.wasm
            ${made}/${platform}-engine.js
        DEPENDS ${target} ${modules} ${packaging}/embed.py)
endfunction()
mixdown_add_engine(mixdown node -sENVIRONMENT=node -sNODERAWFS -sINVOKE_RUN=0
    -sEXPORTED_FUNCTIONS=_main,${exported} -sEXPORTED_RUNTIME_METHODS=${runtime},callMain,ENV)
mixdown_add_engine(browser_engine browser -sENVIRONMENT=web,worker --no-entry -lworkerfs.js
    -sPTHREAD_POOL_SIZE=Module.spareThreads -sPTHREAD_POOL_SIZE_STRICT=2
    -sEXPORTED_FUNCTIONS=${exported} -sEXPORTED_RUNTIME_METHODS=${runtime},WORKERFS)

# What runs on the caller's thread is shipped as it is. The package's own manifest has no step that builds.
set(shipped api.js browser.js command.js engines.js errors.js index.d.ts node-start.js node.js request.js)
list(TRANSFORM shipped PREPEND ${sources}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ ${PROJECT_SOURCE_DIR}/package.json manifest)
string(JSON version GET "${manifest}" version)
if(NOT version STREQUAL PROJECT_VERSION)
    message(FATAL_ERROR "package.json has the version ${version}, and CMakeLists.txt has ${PROJECT_VERSION}")
endif()
string(REGEX REPLACE "  \"scripts\"[^\n]*\n" "" manifest "${manifest}")
file(WRITE ${made}/package.json "${manifest}")

add_custom_command(OUTPUT ${made}/scene.d.ts
    COMMAND ${CMAKE_COMMAND} -E copy ${shipped} ${made}
    COMMAND ${MIXDOWN_NODE} ${made}/command.js schema > ${made}/scene.schema.json
    COMMAND ${MIXDOWN_PYTHON} ${packaging}/scene_types.py typescript < ${made}/scene.schema.json > ${made}/scene.d.ts
    DEPENDS ${made}/node-engine.js ${shipped} ${packaging}/scene_types.py)
add_custom_target(npm_package ALL DEPENDS ${made}/scene.d.ts ${made}/browser-engine.js)
install(DIRECTORY ${made}/ DESTINATION . USE_SOURCE_PERMISSIONS PATTERN package.json EXCLUDE)
