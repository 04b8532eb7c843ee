#!/usr/bin/env bash
# Runs plan or rules test, and gives its report to the log, the job's summary and later steps.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 1
}

scratch=$(mktemp -d "$RUNNER_TEMP/kubectl-karmada.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# Adds --delete for each manifest under the path that the base commit has, and the checkout lacks.
add_deletions() {
  local path=$1 file
  git diff -z --name-only --relative --find-renames --diff-filter=D "$INPUT_BASE" -- "$path" \
    > "$scratch/deleted"
  while IFS= read -r -d '' file; do
    case "$file" in
      *.yaml | *.yml | *.json)
        mkdir -p "$scratch/base/$(dirname "./$file")"
        git show "$INPUT_BASE:./$file" > "$scratch/base/$file"
        args+=("--delete=$scratch/base/$file")
        ;;
    esac
  done < "$scratch/deleted"
}

has_manifests() {
  [ -e "$1" ] && [ -n "$(find -L "$1" -name '*.yaml' -o -name '*.yml' -o -name '*.json')" ]
}

add_manifests() {
  local path=$1
  if [ -n "$INPUT_BASE" ]; then
    add_deletions "$path"
    # plan refuses a path without manifests, and the change may have deleted the last of them.
    if [ -s "$scratch/deleted" ] && ! has_manifests "$path"; then return; fi
  fi
  args+=("--filename=$path")
}

case "$INPUT_COMMAND" in
  plan)
    args=(plan --recursive)
    output=${INPUT_OUTPUT:-markdown}
    ;;
  'rules test')
    [ -z "$INPUT_BASE" ] || fail 'base is only for plan'
    args=(rules test)
    output=${INPUT_OUTPUT:-text}
    ;;
  *) fail "command must be \"plan\" or \"rules test\", and is \"$INPUT_COMMAND\"" ;;
esac

if [ -n "$INPUT_BASE" ] && ! git rev-parse --verify --quiet "$INPUT_BASE^{commit}" > /dev/null; then
  fail "the checkout lacks the base commit $INPUT_BASE; raise the fetch-depth of actions/checkout"
fi

while read -r path; do
  [ -n "$path" ] || continue
  if [ "$INPUT_COMMAND" = plan ]; then add_manifests "$path"; else args+=("$path"); fi
done <<< "$INPUT_PATH"

# xargs splits words as a shell would, and runs none of them.
if [ -n "${INPUT_ARGS//[[:space:]]/}" ]; then
  xargs printf '%s\0' <<< "$INPUT_ARGS" > "$scratch/args" || fail 'args has an unmatched quote'
  while IFS= read -r -d '' word; do args+=("$word"); done < "$scratch/args"
fi

[ "$output" = text ] || args+=("--output=$output")

if [ -n "$INPUT_KUBECONFIG" ]; then
  printf '%s\n' "$INPUT_KUBECONFIG" > "$scratch/kubeconfig"
  export KUBECONFIG="$scratch/kubeconfig"
fi
unset INPUT_KUBECONFIG

# The runner obeys lines of the log that begin with ::, and a pull request's author can write those.
pause=$(openssl rand -hex 16)
echo "::stop-commands::$pause"
report=$(mktemp "$RUNNER_TEMP/kubectl-karmada-report.XXXXXX")
code=0
kubectl-karmada "${args[@]}" > "$report" 2> "$scratch/messages" || code=$?
cat "$scratch/messages" "$report"
echo "::$pause::"

# Indented lines are code, in which no text becomes markup.
{
  sed 's/^/    /' "$scratch/messages"
  echo
  case "$output" in
    markdown) cat "$report" ;;
    text) sed 's/^/    /' "$report" ;;
  esac
} >> "$GITHUB_STEP_SUMMARY"

printf 'report=%s\nexit-code=%s\n' "$report" "$code" >> "$GITHUB_OUTPUT"
exit "$code"
