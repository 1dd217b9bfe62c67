# What the scripts beside this one share. They run at the repository's root, with $PREFIX set.

# debian_packages NAME...: installs those that are missing.
debian_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda_packages SPEC...: installs conda-forge's builds in $PREFIX/conda.
conda_packages() {
  command -v micromamba >/dev/null || { echo "install micromamba first" >&2; return 1; }
  micromamba create -y -q -p "$PREFIX/conda" --override-channels -c conda-forge "$@"
}
