#!/usr/bin/env bash
# Downloads the runner's archive of a release, checks it, and puts the plugin on PATH.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 1
}

case "$RUNNER_OS/$RUNNER_ARCH" in
  Linux/X64) platform=linux-amd64 ;;
  Linux/ARM64) platform=linux-arm64 ;;
  macOS/X64) platform=darwin-amd64 ;;
  macOS/ARM64) platform=darwin-arm64 ;;
  Windows/X64) platform=windows-amd64 ;;
  *) fail "no release is built for $RUNNER_OS on $RUNNER_ARCH; install the plugin with npm" ;;
esac
archive="kubectl-karmada-$platform.tar.gz"

own_version=$(sed -n 's/^  "version": "\([^"]*\)".*/\1/p' "$GITHUB_ACTION_PATH/package.json")
version=${INPUT_VERSION:-$own_version}
releases="$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-$GITHUB_REPOSITORY}/releases/download"
url=${INPUT_DOWNLOAD_URL:-$releases/v${version#v}}

cd "$RUNNER_TEMP"
folder=$(mktemp -d kubectl-karmada.XXXXXX)
cd "$folder"
for file in checksums.txt "$archive"; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" --url "${url%/}/$file" ||
    fail "cannot download $file from $url"
done

# OpenSSL is the one tool for this that every runner has.
checksum=$(openssl dgst -sha256 -r "$archive" | cut -d ' ' -f 1)
grep --quiet --fixed-strings "$checksum  $archive" checksums.txt ||
  fail "$archive does not match the release's checksums.txt"

tar -xzf "$archive"
./kubectl-karmada version --client ||
  fail 'the binary does not start here; on Linux it needs glibc 2.28, libstdc++ and libatomic'
echo "$RUNNER_TEMP/$folder" >> "$GITHUB_PATH"
