# Installs the engine as the CMake package Fernbench, with its public headers alone.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/fernbench)
foreach(layer base ft schema table sql)
    set_target_properties(fernbench_${layer} PROPERTIES EXPORT_NAME ${layer})
    target_compile_features(fernbench_${layer} PUBLIC cxx_std_20)
    install(TARGETS fernbench_${layer} EXPORT FernbenchTargets INCLUDES DESTINATION ${headers})
    # What lies in a layer's subfolders is private.
    file(GLOB public CONFIGURE_DEPENDS ${layer}/*.h)
    install(FILES ${public} DESTINATION ${headers}/engine/${layer})
endforeach()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Fernbench)
write_basic_package_version_file(FernbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT FernbenchTargets NAMESPACE Fernbench:: DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/FernbenchConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/FernbenchConfigVersion.cmake
        DESTINATION ${package})
