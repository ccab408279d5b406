# shellcheck shell=bash
# What scripts/archive and scripts/wheel share: both carry the libraries that casemill stands on.

# The paths of those that a program needs, but for the C library's.
needed_libraries() {
  ldd "$1" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }'
}

# copy_notices PROGRAM FOLDER: their licences and versions, and CaDiCaL's, which is linked in.
copy_notices() {
  local library package packages=(libcadical-dev)
  for library in $(needed_libraries "$1"); do
    library=$(realpath "$library")
    package=$(dpkg-query --search "*${library#/usr}") # dpkg may know it without the /usr
    packages+=("${package%%:*}")
  done
  mkdir -p "$2"
  for package in "${packages[@]}"; do
    cp "/usr/share/doc/$package/copyright" "$2/$package"
  done
  cp -rL /usr/share/common-licenses "$2"
  # shellcheck disable=SC2016
  dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "${packages[@]}" |
    sort -u >"$2/SOURCES"
}
