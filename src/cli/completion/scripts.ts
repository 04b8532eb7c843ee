// Each script asks `__complete`, whose last line is a directive: 4 forbids file names.

export const SHELL_SCRIPTS = {
  bash: `_kubectl_karmada() {
  local line words typed=\${COMP_LINE:0:COMP_POINT}
  read -ra words <<<"$typed"
  [[ $typed == *' ' ]] && words+=('')
  # bash replaces only what follows the last = or : of the word.
  local partial=\${words[\${#words[@]}-1]}
  local kept=\${partial%"\${partial##*[=:]}"}
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) line=\${line%%$'\\t'*}; COMPREPLY+=("\${line#"$kept"}") ;;
    esac
  done < <("\${words[0]}" __complete "\${words[@]:1}" 2>/dev/null)
}
complete -F _kubectl_karmada kubectl-karmada
`,
  zsh: `#compdef kubectl-karmada
_kubectl_karmada() {
  local -a lines candidates
  lines=("\${(@f)$("\${words[1]}" __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  candidates=("\${(@)\${(@)lines[1,-2]//:/\\\\:}/$'\\t'/:}")
  _describe kubectl-karmada candidates || { [[ $lines[-1] == :0 ]] && { compset -P '-*='; _files } }
}
compdef _kubectl_karmada kubectl-karmada
`,
  fish: `function __kubectl_karmada
  set -l words (commandline -opc)
  set -l partial (commandline -ct)
  set -l lines ($words[1] __complete $words[2..-1] "$partial" 2>/dev/null)
  string match -v -- ':*' $lines
  if test "$lines[-1]" = :0
    __fish_complete_path "$partial"
  end
end
complete -c kubectl-karmada -f -a '(__kubectl_karmada)'
`,
};
