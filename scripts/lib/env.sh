# Sourced by the scripts. Sets $root, and puts a Node that Pi can run on first on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf 'easel: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }

node_is_new() {
  "$1" -e 'const [major, minor] = process.versions.node.split(".").map(Number);
           process.exit(major > 22 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

install_node() {
  local dir=$root/.tools/node
  say "Pi needs Node 22.19 or newer; putting one in .tools/node"
  rm -rf "$dir"
  mkdir -p "$root/.tools"
  if command -v micromamba >/dev/null && micromamba create -q -y -p "$dir" -c conda-forge 'nodejs>=22.19,<25' >&2; then
    return
  fi
  command -v npm >/dev/null || die "install Node 22.19 or newer, or micromamba"
  rm -rf "$dir"
  mkdir -p "$dir/bin"
  echo '{}' >"$dir/package.json"
  npm install --prefix "$dir" --ignore-scripts=false --no-fund --no-audit --loglevel=error node@24 >&2
  ln -s ../node_modules/node/bin/node "$dir/bin/node"
}

if ! node_is_new node; then
  node_is_new "$root/.tools/node/bin/node" || install_node
  node_is_new "$root/.tools/node/bin/node" || die "could not get Node 22.19 or newer; please install it"
  export PATH=$root/.tools/node/bin:$PATH
fi

# stale TARGET SOURCE...: true if TARGET is missing, or anything in the sources is newer.
stale() {
  local target=$1
  shift
  [ ! -e "$target" ] || [ -n "$(find "$@" -newer "$target" -print -quit)" ]
}

# linker_flags BUILD: the flags that put the id and the time of a bin/build.json into pi-easel.
linker_flags() {
  node -p 'const { id, time } = JSON.parse(process.argv[1]); `-s -w -X main.buildID=${id} -X main.buildTime=${time}`' "$1"
}

# npm_install DIR [FLAG...]: installs the folder's packages if its lock has changed.
npm_install() {
  # Linked packages are another checkout's, and npm ci would empty them.
  [ ! -L "$1/node_modules" ] || return 0
  stale "$1/node_modules/.package-lock.json" "$1/package-lock.json" || return 0
  say "installing packages in $1"
  # The first two flags undo those that pi install passes down to us.
  (cd "$1" && npm ci --include=dev --legacy-peer-deps=false --ignore-scripts --loglevel=error "${@:2}" >&2)
}

# python_install NAME PACKAGE...: makes the Python environment .tools/NAME, unless it is there. Packages have conda-forge's
# names; without micromamba they come from pip, where the "-base" of a name does not exist.
python_install() {
  local dir=$root/.tools/$1
  shift
  [ "$(cat "$dir/easel-packages" 2>/dev/null)" != "$*" ] || return 0
  say "installing $* in $dir"
  rm -rf "$dir"
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$dir" -c conda-forge python=3.13 "$@" >&2
  else
    python3 -m venv "$dir" && "$dir/bin/python" -m pip install --quiet "${@%-base}" >&2
  fi || die "could not install $*; that needs micromamba, or Python 3 with venv and pip"
  echo "$*" >"$dir/easel-packages"
}
