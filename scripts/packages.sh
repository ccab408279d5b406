# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that each task needs, and how to get those that are missing.

build_packages=(gcc g++ cmake ninja-build pkg-config libcadical-dev libcsv-dev libgmp-dev
  libgraphviz-dev libhwloc-dev libisl-dev libjansson-dev libmicrohttpd-dev libminizip-dev
  libutf8proc-dev libxlsxwriter-dev libxml2-dev libzip-dev zlib1g-dev)
test_packages=(libcmocka-dev libsimde-dev libopenmpi-dev openmpi-bin procps python3 python3-openpyxl
  python3-pytest default-jdk-headless junit5 libxml2-utils ruby ruby-gherkin graphviz zsh
  qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
bench_packages=(libbenchmark-dev python3)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build_in FOLDER CMAKE_OPTIONS...
build_in() {
  local generator=(-G Ninja)
  [[ ! -f $1/CMakeCache.txt ]] || generator=()
  cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
  cmake --build "$1" --parallel "$(nproc)"
}
