# shellcheck shell=bash
# Shared by the scripts: the Debian packages that each job needs, and building a preset.
# Messages go to standard error, so that the program's own output stays clean.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    g++ cmake ninja-build pkg-config ccache mold
    qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev qt6-qpa-plugins fonts-inter
    libmysqlcppconn-dev libsqlite3-dev libzstd-dev liblz4-dev zlib1g-dev liblzma-dev libxxhash-dev
    libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev libexpected-dev robin-map-dev
    libicu-dev libssl-dev libsecret-1-dev libtcmalloc-minimal4 librocksdb-dev libeigen3-dev wamerican
)
# Debian's MariaDB would replace a server that is already there.
if ! PATH=$PATH:/usr/sbin type -P mariadbd >/dev/null &&
    ! PATH=$PATH:/usr/sbin type -P mysqld >/dev/null; then
    build_packages+=(mariadb-server-core mariadb-client-core)
fi
test_packages=(libgtest-dev libgmock-dev libbenchmark-dev xvfb xauth poppler-utils sysbench python3
    python3-pymysql openssl dpkg-dev file)
# MariaDB's clients would replace MySQL's, and so remove the server that needs those.
if ! type -P mariadb-dump >/dev/null && ! type -P mysqldump >/dev/null &&
    { PATH=$PATH:/usr/sbin type -P mariadbd || ! PATH=$PATH:/usr/sbin type -P mysqld; } >/dev/null; then
    test_packages+=(mariadb-client)
fi
# shellcheck disable=SC2034
lint_packages=(clang-format-19 clang-tidy-19 shellcheck)

say() {
    printf '%s\n' "$*" >&2
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "This system has no dpkg, so nothing is installed. These are needed, by their Debian names: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build PRESET [TARGET...]. It is silent when there is nothing to do.
build() {
    local folder=$root/build/$1 targets=("${@:2}") log
    mkdir -p "$folder"
    (
        flock 9 # Two scripts at once would spoil each other's build.
        if [[ ! -f $folder/build.ninja ]]; then
            say "Building Fernbench in build/$1. The first time takes several minutes."
            log=$(cmake -S "$root" --preset "$1" 2>&1) || {
                say "$log"
                exit 1
            }
        fi
        cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]:-all}" |
            if [[ -t 2 ]]; then
                awk '/^\[[0-9]+\/[0-9]+\]/ { if (!/Re-checking/) printf "\r%s\033[K", $1; next }
                     !/no work to do/ { print }
                     END { printf "\r\033[K" }'  >&2
            else
                awk '!/^\[[0-9]+\/[0-9]+\]|no work to do/' >&2
            fi
    ) 9>"$folder/lock"
}
