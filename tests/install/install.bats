#!/usr/bin/env bats
# make demo, install, uninstall and deb, from a copy of the checkout that is removed before any test runs.

load ../cli/common

# Runs make as a user would, without the variables inherited from the make that runs these tests.
plain_make() {
  env -u MAKEFLAGS -u BUILD -u CFLAGS -u CPPFLAGS -u LDFLAGS make --silent "$@"
}

# Saves compiling everything again. The viewer is still embedded and the program linked in the copy,
# so that a path into the checkout would break when the copy is removed.
copy_objects() {
  (cd "$ROOT" && find build/{src,collapse,render} -name '*.o' ! -name embedded.o -print0 |
    xargs -0 cp --parents --target-directory "$1")
}

setup_file() {
  export STAGE="$BATS_FILE_TMPDIR/a stage" PACKAGES=$BATS_FILE_TMPDIR/packages DEMO=$BATS_FILE_TMPDIR/demo
  local checkout=$BATS_FILE_TMPDIR/checkout
  mkdir "$checkout" "$PACKAGES" "$DEMO"
  tar -C "$ROOT" -c --exclude node_modules Makefile src collapse render samples tests |
    tar -C "$checkout" -x
  [[ ! ${REUSE_OBJECTS:-} ]] || copy_objects "$checkout"
  plain_make -C "$checkout" --jobs "$(nproc)" install DESTDIR="$STAGE" PREFIX=/opt/fgraph
  plain_make -C "$checkout" demo | grep -o '/.*\.svg$' | xargs -d '\n' cp --target-directory "$DEMO"
  if command -v dpkg-shlibdeps; then
    DEBFULLNAME=Builder DEBEMAIL=builder@example.org plain_make -C "$checkout" deb
    mv "$checkout"/build/*.deb "$PACKAGES"
  fi
  rm -r "$checkout"
}

files_in() {
  (cd "$1" && find . -type f -printf '%m %P\n' | LC_ALL=C sort -k 2)
}

draws_and_reads_back() {
  printf 'main;work 3\n' | "$1" render >graph.svg
  grep -q '<script' graph.svg
  "$1" collapse graph.svg | is 'main;work 3'
}

@test "the demo prints the paths of graphs that hold named stacks" {
  for name in flame diff stall waits off-cpu; do
    "$STAGE/opt/fgraph/bin/fgraph" collapse "$DEMO/$name.svg" >folded
    grep -q ';__libc_start_call_main;' folded
  done
}

@test "the installed program works with the checkout gone" {
  draws_and_reads_back "$STAGE/opt/fgraph/bin/fgraph"
}

@test "install puts the program, its manual page and its completions under DESTDIR and PREFIX" {
  files_in "$STAGE" | is \
    '755 opt/fgraph/bin/fgraph' \
    '644 opt/fgraph/share/bash-completion/completions/fgraph' \
    '644 opt/fgraph/share/doc/fgraph/examples/fgraph.service' \
    '644 opt/fgraph/share/man/man1/fgraph.1' \
    '644 opt/fgraph/share/zsh/site-functions/_fgraph'
  cd "$STAGE/opt/fgraph"
  bin/fgraph --man-page | cmp - share/man/man1/fgraph.1
  bin/fgraph --bash-completion | cmp - share/bash-completion/completions/fgraph
  bin/fgraph --zsh-completion | cmp - share/zsh/site-functions/_fgraph
}

@test "uninstall removes those files and no other" {
  cp -r "$STAGE" stage
  install -m 755 /dev/null stage/opt/fgraph/bin/other
  plain_make -C "$ROOT" uninstall DESTDIR="$PWD/stage" PREFIX=/opt/fgraph
  files_in stage | is '755 opt/fgraph/bin/other'
}

@test "the program is hardened" {
  needs readelf
  readelf --wide --dynamic --segments --dyn-syms "$STAGE/opt/fgraph/bin/fgraph" >elf
  for mark in 'FLAGS_1.* PIE' GNU_RELRO BIND_NOW 'GNU_STACK.* RW ' __stack_chk_fail printf_chk; do
    grep -q "$mark" elf || { echo "no $mark" && false; }
  done
}

@test "the builder's compiler and flags are used, and add to the hardening" {
  plain_make -C "$ROOT" --dry-run BUILD="$PWD" CC=my-cc CPPFLAGS=-DMINE CFLAGS=-Os LDFLAGS=-Lmine >plan
  grep -q '^my-cc .*-fstack-protector-strong .*FORTIFY.* -DMINE -Os .*/main.o' plan
  grep -q '^my-cc .*relro.* -Os .*-Lmine .*/fgraph ' plan
}

@test "a missing library is named with its package" {
  echo '#error' >zstd.h
  run ! plain_make -C "$ROOT" BUILD="$PWD/build" CPPFLAGS="-I$PWD"
  [[ $output == *'apt-get install libzstd-dev'* ]]
}

@test "the package's program works with the checkout gone" {
  needs dpkg-shlibdeps
  dpkg-deb --extract "$PACKAGES"/*.deb root
  draws_and_reads_back root/usr/bin/fgraph
  files_in root | is \
    '755 usr/bin/fgraph' \
    '644 usr/share/bash-completion/completions/fgraph' \
    '644 usr/share/doc/fgraph/examples/fgraph.service' \
    '644 usr/share/man/man1/fgraph.1.gz' \
    '644 usr/share/zsh/vendor-completions/_fgraph'
  dpkg-deb --field "$PACKAGES"/*.deb Maintainer | is 'Builder <builder@example.org>'
}

@test "the package depends on the package of each library that the program loads" {
  needs dpkg-shlibdeps readelf
  dpkg-deb --extract "$PACKAGES"/*.deb root
  depends=", $(dpkg-deb --field "$PACKAGES"/*.deb Depends),"
  libraries=$(readelf --dynamic root/usr/bin/fgraph | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')
  [[ $libraries ]]
  for library in $libraries; do
    package=$(dpkg-query --search "*/$(gcc -print-multiarch)/$library" | sed -n '1s/:.*//p')
    [[ $depends == *", $package"[\ ,]* ]] || { echo "$package is not among$depends" && false; }
  done
}
