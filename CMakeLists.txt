cmake_minimum_required(VERSION 3.20)
project(ros_tdbkt)

option(INSTALL_SOURCE "Install the Python source; off when pip has already done so" ON)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(std_msgs REQUIRED)

# The ROS wheels export an include directory from the machine that built them.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "__rosidl_generator_py$")
foreach(target IN LISTS imported)
  get_target_property(directories ${target} INTERFACE_INCLUDE_DIRECTORIES)
  foreach(directory IN LISTS directories)
    if(directory AND NOT EXISTS "${directory}")
      set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
    endif()
  endforeach()
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces std_msgs)
# They also export numpy's, which CMake refuses when the venv lies in the source directory.
set_property(TARGET ${PROJECT_NAME}__rosidl_generator_py PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")

foreach(node board_detector camera robot simulated_user skill_estimator stand_in task_selector tutor web)
  file(CONFIGURE OUTPUT "nodes/${node}"
    CONTENT "#!/usr/bin/env python3\nfrom ros_tdbkt.nodes import main\n\nmain(\"${node}\")\n")
  install(PROGRAMS "${PROJECT_BINARY_DIR}/nodes/${node}" DESTINATION lib/${PROJECT_NAME})
endforeach()
file(CONFIGURE OUTPUT session_end
  CONTENT "#!/usr/bin/env python3\nfrom ros_tdbkt.launching.memory import wait_for_end\n\nwait_for_end()\n")
install(PROGRAMS "${PROJECT_BINARY_DIR}/session_end" DESTINATION lib/${PROJECT_NAME})

if(INSTALL_SOURCE)
  # ament_python_install_package would clash with the generated package of the same name.
  set(package "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")
  install(DIRECTORY ros_tdbkt/ DESTINATION "${package}" PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY config launch DESTINATION "${package}/share")
  install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
  file(CONFIGURE OUTPUT tdbkt CONTENT "#!/usr/bin/env python3\nfrom ros_tdbkt.cli import main\n\nmain()\n")
  install(PROGRAMS "${PROJECT_BINARY_DIR}/tdbkt" DESTINATION bin)
endif()

option(BUILD_TESTING "Give `colcon test` its tests" ON)
if(BUILD_TESTING)
  # Enough to show that the installed package works. scripts/test runs everything.
  enable_testing()
  foreach(test test_circuits.py test_launch_files.py test_tracing.py
      graph/test_graph.py::test_the_demo_tutors_through_camera_images)
    add_test(NAME "${test}" COMMAND python3 -m pytest "${PROJECT_SOURCE_DIR}/test/${test}")
  endforeach()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
