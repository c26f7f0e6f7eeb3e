#!/bin/bash
set -e
copy=$(mktemp)
cp -p data.txt "$copy"
sed -i s/two/three/ "$copy"
tar -C "$(dirname "$copy")" -cf - "$(basename "$copy")" | tar -C "$(mktemp -d)" -xf -
sort <(cat "$copy") - <<<first
printf '1\n2\n' | xargs -P 2 -n 1 true
timeout 0.05 sleep 9 || echo $?
sleep 600 &
kill $!
wait $! || echo $?
fixed=$(mktemp /tmp/ordinary-XXXXXXXX)
echo kept >"$fixed"
test -s "$fixed" && cat "$fixed" && rm "$fixed"
