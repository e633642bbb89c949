# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)
include(Notices)

set(packaging ${PROJECT_SOURCE_DIR}/tools/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS mixdown)
if(MIXDOWN_RTAUDIO)
    install(TARGETS mixdown_rtaudio DESTINATION ${CMAKE_INSTALL_LIBDIR}/mixdown)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/mixdown)
install(TARGETS mixdown_api EXPORT mixdown)
install(DIRECTORY include/mixdown TYPE INCLUDE)
install(EXPORT mixdown NAMESPACE mixdown:: FILE mixdown-config.cmake DESTINATION ${package})
# Source that was written for a release builds with every later one, so each serves a project that asks for an earlier one.
write_basic_package_version_file(mixdown-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/mixdown-config-version.cmake DESTINATION ${package})

add_custom_command(OUTPUT scene.schema.json COMMAND mixdown schema > scene.schema.json DEPENDS mixdown)
add_custom_target(schema ALL DEPENDS scene.schema.json)
install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${data}/mixdown)

configure_file(${packaging}/mixdown.1.in mixdown.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mixdown.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/mixdown.bash DESTINATION ${data}/bash-completion/completions RENAME mixdown)
# Debian's zsh looks in one folder under /usr and in another under /usr/local.
foreach(folder IN ITEMS vendor-completions site-functions)
    install(FILES ${packaging}/mixdown.zsh DESTINATION ${data}/zsh/${folder} RENAME _mixdown)
endforeach()

install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
mixdown_install_notices(${CMAKE_INSTALL_DOCDIR}/notices)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mixdown authors")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It mixes a JSON timeline of clips, tones, noise and music to a sound file or a device,
with the same bits on every machine. The package holds the program and the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
