# shellcheck shell=bash
# The part of packaging/bundle/libraries that is for FreeBSD. CC is zig, which brings the headers and
# stubs of FreeBSD's C library. No other library comes ready-made.
# shellcheck disable=SC2034,SC2154

own_sources=(json-c zlib xz-utils libzstd bzip2 lz4)
# FreeBSD 13 has no timerfd, so configure must not find it.
fio_options=(--extra-cflags=-Dtimerfd_create=no_timerfd)

# Usage: compile_library NAME FILE...
# For the libraries that need no configuring. Headers among the files are installed.
compile_library() {
	local file

	mkdir -p "$folder/$1"
	cd "$folder/$1" || return
	for file in "${@:2}"; do
		case $file in
		*.h) cp "$file" "$folder/include" ;;
		*) $CC -DHAVE_UNISTD_H -DZSTD_DISABLE_ASM -c "$file" -o "$(basename "$file" .c).o" ;;
		esac
	done
	ar rcs "$folder/lib/lib$1.a" ./*.o
}

build_liblzma() {
	configure xz-utils --disable-{nls,threads,assembler} --prefix="$folder"
	make -j"$(nproc)" -C src/liblzma install AUTOMAKE=: ACLOCAL=: AUTOCONF=: AUTOHEADER=:
}

build_json_c() {
	cmake -S "$sources/json-c" -B "$folder/json-c" -DCMAKE_SYSTEM_NAME=FreeBSD \
		-DCMAKE_BUILD_TYPE=Release -DBUILD_{SHARED_LIBS,TESTING}=OFF -DDISABLE_{WERROR,EXTRA_LIBS}=ON
	make -j"$(nproc)" -C "$folder/json-c" json-c
	cp "$folder/json-c/libjson-c.a" "$folder/lib"
	cp "$sources"/json-c/*.h "$folder"/json-c/json{,_config}.h "$folder/include"
}

credit_zig() {
	local zig=${CC%% cc *}

	cp "$("$zig" env | sed -n 's/.*lib_dir.* "\(.*\)",$/\1/p')/libc/freebsd/COPYRIGHT" "$shipped/licenses/freebsd"
	echo "FreeBSD's start-up code is that of zig $("$zig" version)." >>"$folder/sources"
}

# fio's configure tells FreeBSD by uname alone.
pose_as_freebsd() {
	mkdir "$folder/fio-tools"
	printf '#!/bin/sh\n[ "$*" = -s ] && echo FreeBSD || %s "$@"\n' "$(command -v uname)" >"$folder/fio-tools/uname"
	chmod +x "$folder/fio-tools/uname"
}

get_libraries() {
	compile_library z "$sources"/zlib/{*.c,zlib.h,zconf.h}
	compile_library bz2 "$sources"/bzip2/{{blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c,bzlib.h}
	compile_library lz4 "$sources"/lz4/lib/{lz4,lz4hc}.[ch]
	compile_library zstd "$sources"/libzstd/lib/{{common,decompress}/*.c,zstd.h,zstd_errors.h}
	build_liblzma
	build_json_c
	credit_zig
	pose_as_freebsd
}
