# Installs the program with all that a desktop expects, and has CPack make a .deb of it.

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(share ${CMAKE_INSTALL_DATADIR})

add_custom_command(OUTPUT fernbench.1.gz
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:fernbench> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${PROJECT_SOURCE_DIR}/resources/fernbench.1.in -DOUTPUT=${PROJECT_BINARY_DIR}/fernbench.1
            -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake
    DEPENDS fernbench resources/fernbench.1.in cmake/man_page.cmake
    VERBATIM)
add_custom_target(fernbench_man_page ALL DEPENDS fernbench.1.gz)

install(TARGETS fernbench)
install(FILES ${PROJECT_BINARY_DIR}/fernbench.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/fernbench.desktop DESTINATION ${share}/applications)
install(FILES resources/fernbench.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES resources/fernbench.xml DESTINATION ${share}/mime/packages)
install(FILES resources/completion.bash DESTINATION ${share}/bash-completion/completions RENAME fernbench)
# The program has its own copy of the profiles. These are to read and to start from.
install(DIRECTORY profiles DESTINATION ${share}/fernbench)
install(DIRECTORY docs DESTINATION ${share}/doc/fernbench)
install(FILES README.md DESTINATION ${share}/doc/fernbench)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME fernbench)
set(CPACK_PACKAGE_CONTACT "The Fernbench project <fernbench@localhost>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench that measures a fractal tree against InnoDB")
set(CPACK_PACKAGE_DESCRIPTION "Fernbench gives the same workload to its own B-epsilon storage engine and to
InnoDB, and charts throughput, checkpoint stalls, compression and tree shape.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries that it links. The server's packages hold programs, and start no service.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    qt6-qpa-plugins fonts-inter wamerican
    "mariadb-server-core | virtual-mysql-server-core" "mariadb-client-core | virtual-mysql-client-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gnome-keyring, qt6-wayland, mariadb-plugin-rocksdb")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
