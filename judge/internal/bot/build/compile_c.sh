# Builds every program among some C or C++ sources. The arguments are the sources. The judge puts
# the compiler's name in $tool, and defines compile to call it with its flags.
# Each source that defines main becomes judge-build/SOURCE. What went wrong with a source is left in judge-build/SOURCE.log.
out=judge-build

# attempt LOG COMMAND... keeps the log only of a command that fails. One that was killed ends the build.
attempt() {
	log=$1
	shift
	said=$("$@" 2>&1)
	case $? in
	0) rm -f "$log" ;;
	137) exit 137 ;;
	*)
		printf '%s\n' "$said" >"$log" || exit
		return 1
		;;
	esac
}

includes() {
	while read -r _ included; do
		[ "$included" -ef "$2" ] && return
	done <"$out/$1.includes"
	return 1
}

# link MAIN SOURCE... links one program with the sources that are no programs, and that it does not include.
link() {
	main=$1
	shift
	compile -E -H -o /dev/null "$main" 2>"$out/$main.includes"
	for part; do
		shift
		if [ -f "$out/$part.part" ] && ! includes "$main" "$part"; then
			set -- "$@" "$out/$part.o"
		fi
	done
	attempt "$out/$main.log" "$tool" -pthread -o "$out/$main" "$out/$main.o" "$@" -lm && return
	# Some parts may belong to another program. Unless they clash, the linker takes only those that this one needs.
	[ $# -gt 0 ] && "$tool" -r -nostdlib -o "$out/$main.all" "$@" 2>/dev/null &&
		"$("$tool" -print-prog-name=ar)" qcs "$out/$main.a" "$@" &&
		attempt "$out/$main.log" "$tool" -pthread -o "$out/$main" "$out/$main.o" "$out/$main.a" -lm
}

for source; do
	mkdir -p "$out/${source%/*}" || exit
	attempt "$out/$source.log" compile -c -o "$out/$source.o" "$source" || continue
	symbols=$("$("$tool" -print-prog-name=nm)" -g "$out/$source.o") || exit
	if printf '%s\n' "$symbols" | grep -Eq ' T _?main$'; then
		: >"$out/$source.main"
	else
		case $source in
		*/test/* | */tests/* | */examples/* | */benches/*) ;;
		*) : >"$out/$source.part" ;;
		esac
	fi
done
for source; do
	[ -f "$out/$source.main" ] && link "$source" "$@"
done
{
	for source; do
		[ -f "$out/$source.log" ] && [ ! -f "$out/$source.main" ] && cat "$out/$source.log"
	done
	for source; do
		[ -f "$out/$source.log" ] && [ -f "$out/$source.main" ] && cat "$out/$source.log"
	done
} | tee "$out/log"
