# Debian 12's libphonenumber-dev depends on Boost 1.74, which cannot be installed beside the 1.81 that Wadi needs. The
# library itself does not, so where the headers are missing they are unpacked from that package into the build.
find_library(phonenumber_library NAMES phonenumber libphonenumber.so.8 REQUIRED)
pkg_check_modules(protobuf REQUIRED IMPORTED_TARGET protobuf)

set(unpacked "${CMAKE_BINARY_DIR}/phonenumber")
find_path(phonenumber_headers phonenumbers/phonenumberutil.h PATHS "${unpacked}/usr/include")
if(NOT phonenumber_headers)
  file(MAKE_DIRECTORY "${unpacked}")
  execute_process(COMMAND sh -c "apt-get download -qq libphonenumber-dev && dpkg-deb -x libphonenumber-dev_*.deb ."
                  WORKING_DIRECTORY "${unpacked}" RESULT_VARIABLE failed ERROR_VARIABLE reason)
  if(failed)
    message(FATAL_ERROR "libphonenumber's headers are missing: install them, or run `apt-get update`. ${reason}")
  endif()
  find_path(phonenumber_headers phonenumbers/phonenumberutil.h PATHS "${unpacked}/usr/include" REQUIRED)
endif()

add_library(phonenumber INTERFACE)
target_include_directories(phonenumber SYSTEM INTERFACE "${phonenumber_headers}")
target_link_libraries(phonenumber INTERFACE "${phonenumber_library}" PkgConfig::protobuf)
