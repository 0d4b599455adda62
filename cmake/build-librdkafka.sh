#!/usr/bin/env bash
# Builds a static librdkafka into the folder $1, from Debian 13's source package. Debian 12's own is too old:
# before 2.6.1 it cannot log in to Kafka 4 with SCRAM. It also needs Cyrus SASL, which cannot be static.
# Any further arguments are for its configure script.
set -euo pipefail

prefix=$1
changes=$(dirname "$(realpath "$0")")/librdkafka.patch
mkdir -p "$prefix"
exec 9>"$prefix/lock"
flock 9
[[ ! -f $prefix/lib/librdkafka.a ]] || exit 0

echo "Building librdkafka into $prefix"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial
# The system's own mirror is asked, with lists of our own, so that nothing about its packages changes.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
  "Release: $(source /etc/os-release && echo "$VERSION_CODENAME")" 'Component: main' | sed -n 1p)
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" source --download-only librdkafka
tar -xf librdkafka_2.8.0.orig.tar.* --strip-components=1
patch --quiet --strip=1 <"$changes"

{
  ./configure --cc=clang-19 --cxx=clang++-19 --disable-debug-symbols --no-download --CPPFLAGS=-DXXH_NAMESPACE=rd_ \
    --disable-gssapi --disable-curl --disable-lz4-ext --enable-ssl --enable-zlib --enable-zstd "${@:2}" &&
    make -C src -j"$(nproc)" librdkafka.a
} >log 2>&1 || { tail -n 40 log >&2; exit 1; }
install -D -m 644 -t "$prefix/include/librdkafka" src/rdkafka.h src/rdkafka_mock.h
install -D -m 644 -t "$prefix/lib" src/librdkafka.a
