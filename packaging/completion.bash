#!/usr/bin/env bash
# Bash completion for markproof. Subcommands, flags and choices are read from --help, so they cannot go stale.

_markproof_words() {
  local program=${COMP_WORDS[0]} word=$1 flag=$2 help
  if ((COMP_CWORD == 1)); then
    "$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    echo --help --version
    return
  fi
  help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help"
  elif [[ $flag == --codec ]]; then
    echo markproof cmark-gfm
  elif [[ $flag =~ ^--[a-z-]+$ ]] && grep -q "^  $flag [^ ]" <<<"$help"; then
    sed -n "s/^  $flag [^ ]*{\(.*\)}.*/\1/p" <<<"$help" | tr , ' '
  elif grep -q '^  job ' <<<"$help"; then
    local home job
    home=$(dirname "$(realpath "$(command -v "$program")")")
    for job in "$home"/{,../}share/markproof/jobs/*.toml; do [[ ! -f $job ]] || basename "$job" .toml; done
  fi
}

_markproof() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
  # Bash splits --flag=value into three words.
  [[ $word != = ]] || word=
  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
  mapfile -t COMPREPLY < <(compgen -W "$(_markproof_words "$word" "$flag")" -- "$word")
}

# Where no word fits, file names are offered.
complete -o default -F _markproof markproof
