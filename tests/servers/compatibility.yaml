# A script for each row of the table in docs/compatibility.md, by program and use. One that works
# has what it `prints`; one that diverges has a part of the report, and maybe a rule to cure it.
bash:
  arrays, process substitution, coprocesses, long here-strings:
    script: |
      bash -c 'a=(x y); declare -A h=([k]=v); echo ${a[1]} ${h[k]} $((1 << 40)); cat <(echo sub)
        coproc cat; echo co >&${COPROC[1]}; read line <&${COPROC[0]}; echo $line; kill $!; wait
        wc -l <<< "$(cat text text)"'
    prints: "y v 1099511627776\nsub\nco\n10000\n"
  "`$RANDOM`":
    script: bash -c 'echo $RANDOM $RANDOM $RANDOM'
    diverges: "write: the variants passed different"
  "`$RANDOM` after `RANDOM=1`":
    script: bash -c 'RANDOM=1; first=$RANDOM; RANDOM=1; echo $first > seen; echo $((RANDOM - first))'
    prints: "0\n"
  "`$SRANDOM`":
    script: bash -c 'echo $SRANDOM'
    diverges: "write: the variants passed different"
bzip2:
  compressing and expanding:
    script: bzip2 -k text && bzcat text.bz2 | cmp - text && head -c 3 text.bz2
    prints: BZh
coreutils:
  "`sleep 0.1`, `timeout 0.1`":
    script: sleep 0.1; sleep 0.03; timeout 0.1 sleep 9; echo $?
    prints: "124\n"
curl:
  downloading and posting over HTTP:
    script: |
      curl -qsS --noproxy '*' -d @text -o copy -w '%{http_code}\n' $URL/echo && wc -c < copy
      curl -qsS --noproxy '*' $URL/text | cmp - text
    prints: "200\n85000\n"
diffutils:
  "`diff`, `diff3`, `cmp`":
    script: diff tree/link tree/inner/b; cmp text tree/link; diff3 -m tree/link tree/link tree/inner/b
    prints: "2c2\n< two\n---\n> three\ntext tree/link differ: char 1, line 1\none\nthree\n"
file:
  naming types with the compiled magic:
    script: file -b -m "$ROOT/usr/lib/file/magic.mgc" text tree tree/link
    prints: "ASCII text\ndirectory\nsymbolic link to a name\n"
findutils:
  "`find -exec`, `xargs -P`":
    script: |
      find tree -name b -execdir cat {} +
      find tree -type f -print0 | xargs -0 -n 1 -P 2 wc -l | sort
    prints: "one\nthree\n2 tree/a name\n2 tree/inner/b\n"
git:
  init, add, commit, diff, local clone, fsck:
    script: |
      git init -q -b main && git add . && git -c user.name=A -c user.email=a@example.org commit -qm one
      echo more >> text; git diff --numstat
      git clone -q . copy && git -C copy fsck && git -C copy log --format=%s
    prints: "1\t0\ttext\none\n"
jq:
  filtering and arithmetic:
    script: jq -Rnc '[inputs | length] | {lines:length, mean:(add / length)}' text
    prints: "{\"lines\":5000,\"mean\":17}\n"
make:
  parallel jobs:
    script: |
      printf 'all: a b\n\tcat $^\na b:\n\techo $@ > $@\n' > Makefile; make -s -j 2
    prints: "a\nb\n"
mawk:
  fields, pipes, `system`:
    script: mawk '{n += NF} END {"echo hi" | getline word; print n, word, system("exit 2")}' text
    prints: "10000 hi 2\n"
perl:
  hashes, compiled modules, `fork`, backticks:
    script: |
      perl -MPOSIX -e '$seen{length $_}++ while <>; print %seen, floor(2.5), `echo !`;
        fork or exit 3; wait; print $? >> 8' text
    prints: "1850002!\n3"
  printing a reference:
    script: perl -e 'print []'
    diverges: "write: the variants passed different"
python3:
  compiled modules, `subprocess`:
    script: |
      PYTHONHOME=/usr PYTHONPATH="$ROOT/usr/lib/python3.11" python3 -BS -c 'import _hashlib, subprocess
      print(_hashlib.openssl_md5(b"").hexdigest()[:8], subprocess.check_output(["echo", "hi"]))'
    prints: "d41d8cd9 b'hi\\n'\n"
  printing `id()` or a default `repr`:
    script: PYTHONHOME=/usr PYTHONPATH="$ROOT/usr/lib/python3.11" python3 -BS -c 'print(object())'
    diverges: "write: the variants passed different"
tar:
  creating, listing and extracting, through `xz`:
    script: |
      tar --sort=name -cJf all.txz tree && tar -tf all.txz
      mkdir copy && tar -xf all.txz -C copy && diff -r tree copy/tree
    prints: "tree/\ntree/a name\ntree/inner/\ntree/inner/b\ntree/link\n"
xz:
  compressing and expanding with `-T1`:
    script: xz -T1 -k text && xz -T1 -dc text.xz | cmp - text && head -c 5 text.xz | tail -c 4
    prints: 7zXZ
  "`-T2`":
    script: seq 300000 > numbers; xz -T2 --block-size=16k numbers
    diverges: a race is the likely
